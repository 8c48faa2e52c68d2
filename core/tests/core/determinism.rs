//! A whole program gives the same frames on any number of workers.

use std::collections::HashSet;
use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{app_on, square};

struct Bounced(NodeId);

/// Depends on the order of all that is mixed into it.
struct Trace(u64);

impl Trace {
    fn mix(&mut self, value: f32) {
        self.0 = self.0.wrapping_mul(31).wrapping_add(value.to_bits().into());
    }
}

struct Ball(Vec2);

impl Behaviour for Ball {
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.set_position(node.position() + self.0 * frame.time().delta());
        if node.position().length() > 40.0 {
            self.0 = -self.0;
            frame.commands().send(Bounced(node.id()));
        }
    }

    fn update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.set_global_z(node.position().y);
    }
}

fn throw(node: NodeEdit, seed: u64, index: u64) -> NodeEdit {
    let mut random = Random::new(seed, index);
    let speed = Vec2::new(random.range(-300.0..300.0), random.range(-300.0..300.0));
    node.sprite(square()).interpolated(index.is_multiple_of(2)).behaviour(Ball(speed))
}

fn level(scene: &mut Scene, seed: u64) {
    (0..2500).for_each(|index| _ = throw(scene.spawn(), seed, index));
    let spawn = |trace: Read<Trace>, commands: Commands| {
        let seed = trace.0;
        commands.spawn(move |node| throw(node, seed, 0));
    };
    scene.add_timer(Timer::every(Duration::from_millis(7)), spawn).unwrap();
    let bounce = |event: &Event<Bounced>,
                  mut trace: Write<Trace>,
                  worlds: WorldTransforms,
                  commands: Commands| {
        trace.mix(worlds.get(event.0).map_or(0.0, |world| world.translation.x));
        if trace.0.is_multiple_of(3) {
            commands.despawn(event.0);
        }
    };
    scene.listen(0, bounce).unwrap();
}

/// Each frame's hash, trace and number of scenes.
fn frames(workers: usize) -> Vec<(u64, u64, usize)> {
    let mut app = app_on(workers);
    app.insert(Trace(0));
    level(&mut app.scene_mut(), 1);
    let count =
        |events: Events<Bounced>, mut trace: Write<Trace>| trace.mix(events.iter().len() as f32);
    app.add_job(Phase::FixedUpdate, "count", count).unwrap();
    app.add_job(Phase::PreLateUpdate, "count", count).unwrap();
    let mut turn = 0;
    let switch = move |mut director: Write<Director>, trace: Read<Trace>| {
        let seed = trace.0;
        turn += 1;
        match turn {
            1 => director.push_transparent(move |scene| level(scene, seed)),
            2 => director.replace(move |scene| level(scene, seed)),
            _ => director.pop(),
        }
    };
    app.add_timer(Timer::every(Duration::from_millis(250)).times(3), switch).unwrap();
    let frame = |millis| {
        assert_eq!(app.step(Duration::from_millis(millis)).unwrap(), Status::Running);
        (app.state_hash(), app.get::<Trace>().unwrap().0, app.get::<Director>().unwrap().depth())
    };
    [5, 16, 61, 20].into_iter().cycle().take(40).map(frame).collect()
}

#[test]
fn timers_events_fixed_steps_and_scene_switches_give_the_same_frames_on_any_workers() {
    let serial = frames(0);
    assert_eq!([0, 20, 39].map(|frame| serial[frame].2), [1, 2, 1]);
    assert!(serial.iter().map(|frame| frame.0).collect::<HashSet<_>>().len() > 30);
    assert_ne!(serial[39].1, 0);
    for workers in [1, 2, 3, 8, 16] {
        assert_eq!(frames(workers), serial, "{workers} workers");
    }
}
