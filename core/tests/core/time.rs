//! Deltas and fixed steps.

use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{Log, app_on, every_mode, run, square};

fn deltas_in(app: &mut App, phase: Phase) -> Log<f32> {
    let deltas = Log::new();
    let log = deltas.clone();
    app.add_job(phase, "deltas", move |time: Read<Time>| log.push(time.delta())).unwrap();
    deltas
}

/// Steps through exactly `seconds` at `fps`.
fn play(app: &mut App, seconds: u32, fps: u32) {
    let at = |frame| Duration::from_secs(1) * frame / fps;
    for frame in 0..seconds * fps {
        app.step(at(frame + 1) - at(frame)).unwrap();
    }
}

#[test]
fn a_second_holds_fifty_fixed_steps_at_any_frame_rate() {
    for fps in [7, 60, 144] {
        for mut app in every_mode() {
            let steps = deltas_in(&mut app, Phase::FixedUpdate);
            play(&mut app, 1, fps);
            assert_eq!(steps.take(), [0.02; 50]);
            assert_eq!(app.get::<Time>().unwrap().elapsed(), Duration::from_secs(1));
        }
    }
}

#[test]
fn a_hitch_is_capped() {
    for mut app in every_mode() {
        app.step(Duration::from_millis(107)).unwrap();
        let steps = deltas_in(&mut app, Phase::FixedUpdate);
        let frames = deltas_in(&mut app, Phase::Update);
        app.step(Duration::from_millis(1016)).unwrap();
        assert!((frames.take()[0] - 0.333).abs() < 0.001);
        assert_eq!(app.get::<Time>().unwrap().elapsed().as_millis(), 440);
        assert!((16..=17).contains(&steps.take().len()));
        app.step(Duration::MAX).unwrap();
        assert!((16..=17).contains(&steps.take().len()));
    }
}

#[test]
fn a_hundred_fixed_steps_leave_one_state_at_any_frame_rate() {
    struct Chase(NodeId);
    impl Behaviour for Chase {
        fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
            let target = frame.world(self.0).unwrap().translation.truncate() + 3.0;
            node.set_position(node.position().lerp(target, frame.time().delta()));
            let id = node.id();
            if self.0 != id && node.position().x < 0.5 {
                frame.commands().spawn(move |new| new.sprite(square()).behaviour(Rest(id)));
            }
        }
    }
    /// Jumps to where its node stands, which shows when transforms settle.
    struct Rest(NodeId);
    impl Behaviour for Rest {
        fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
            node.set_position(frame.world(self.0).unwrap().translation.truncate());
        }
    }
    let hash = |workers, fps| {
        let mut app = app_on(workers);
        let leader = app.scene_mut().spawn().sprite(square()).id();
        app.scene_mut().edit(leader).unwrap().behaviour(Chase(leader));
        app.scene_mut().spawn().sprite(square()).behaviour(Chase(leader));
        run(&mut app, 1);
        play(&mut app, 2, fps);
        app.state_hash()
    };
    assert_eq!([hash(0, 144), hash(4, 30), hash(4, 144)], [hash(0, 30); 3]);
}
