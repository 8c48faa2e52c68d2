//! Shapes that stress the delivery of events, presses and mail.

use std::time::Duration;

use frameweave::prelude::*;
use frameweave_benches::Result;
use frameweave_samples::FRAME;

use crate::{Case, Counter, Watch};

pub(crate) const CASES: [(&str, usize, Case); 5] = [
    ("Listeners that stop each event", 50_000, |watch, count| stopped(watch, count, false)),
    ("The same, on nodes", 50_000, |watch, count| stopped(watch, count, true)),
    ("Nested clips under a press", 30_000, nested_clips),
    ("Events for a paused reader", 60_000, held_reader),
    ("Edits from the chunks of a job", 100_000, edits),
];

struct Ping;

fn send_pings(scene: &mut Scene, count: usize) -> frameweave::Result<()> {
    (0..count).for_each(|_| scene.send(Ping));
    Ok(())
}

fn stopped(watch: &mut Watch, count: usize, on_nodes: bool) -> Result {
    watch.scene("add each", |scene| {
        (0..count).try_for_each(|_| {
            let priority = if on_nodes { scene.spawn().id().into() } else { Priority::Fixed(0) };
            scene.listen(priority, |ping: &Event<Ping>| ping.stop_propagation()).map(drop)
        })
    })?;
    watch.scene("send a tenth as many events", |scene| send_pings(scene, count / 10))
}

fn nested_clips(watch: &mut Watch, count: usize) -> Result {
    let sprite = Sprite::solid(Color::WHITE, 10.0);
    watch.scene("build, and the first frame", |scene| {
        let mut parent = scene.spawn().id();
        (0..count).try_for_each(|_| {
            parent = scene.spawn_under(parent)?.sprite(sprite).clip(sprite.rect()).id();
            scene.listen(parent, |pointer: &Event<Pointer>| pointer.claim()).map(drop)
        })
    })?;
    let mut touch = |name, phase| {
        watch.step(name, |app| {
            app.send_input(InputEvent::Touch { id: 0, phase, position: Vec2::new(640.0, 360.0) });
            Ok(())
        })
    };
    touch("press, which each claims", PointerPhase::Pressed)?;
    touch("move", PointerPhase::Moved)?;
    touch("release", PointerPhase::Released)?;
    touch("press again", PointerPhase::Pressed)?;
    watch.scene("fire as many timers, while claimed", |scene| {
        (0..count).try_for_each(|_| scene.add_timer(Timer::once(Duration::ZERO), || {}).map(drop))
    })
}

fn held_reader(watch: &mut Watch, count: usize) -> Result {
    let read = |pings: Events<Ping>, mut counter: Write<Counter>| counter.0 += pings.iter().len();
    watch.app.add_job(Phase::Update, "read", read)?;
    watch.app.get_mut::<Director>()?.pause();
    watch.step("send ten in each frame", |app| {
        (0..count / 10).try_for_each(|_| {
            send_pings(&mut app.scene_mut(), 10)?;
            app.step(FRAME).map(drop)
        })
    })?;
    watch.step("resume", |app| app.get_mut::<Director>().map(|mut director| director.resume()))
}

fn edits(watch: &mut Watch, count: usize) -> Result {
    watch.app.add_edit("add", |more: usize, mut counter: Write<Counter>| counter.0 += more)?;
    let send = move |remote: Read<Remote>, workers: Workers| {
        let send_all =
            |_, mut chunk: std::ops::Range<usize>| chunk.try_for_each(|it| remote.send_edit(it));
        workers.reduce(0..count, 64, send_all, frameweave::Result::and).unwrap_or(Ok(()))
    };
    watch.step("send each", |app| app.add_job(Phase::Update, "send", send))?;
    watch.step("apply each", |app| app.get_mut::<Loop>()?.remove("Update/send").map(drop))
}
