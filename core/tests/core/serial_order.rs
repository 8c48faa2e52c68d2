//! What jobs hand to the engine through a shared borrow arrives in serial order.

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, on_update, run};

/// Sends even numbers as edits and odd ones as closures. Both end up in one log.
#[derive(Clone)]
struct Sender(Remote, Log<usize>);

impl Sender {
    fn of(app: &mut App) -> Self {
        let log = Log::new();
        let edits = log.clone();
        app.add_edit("number", move |number: usize| edits.push(number)).unwrap();
        Self(app.remote(), log)
    }

    fn send(&self, number: usize) {
        let log = self.1.clone();
        match number % 2 {
            0 => self.0.send_edit(number).unwrap(),
            _ => self.0.post(move || log.push(number)),
        }
    }
}

#[test]
fn mail_from_jobs_behaviours_and_nested_passes_arrives_in_serial_order() -> Result<()> {
    for mut app in [0, 2, 3, 16].map(app_on) {
        let sender = Sender::of(&mut app);
        for number in 0..1000 {
            let sender = sender.clone();
            app.scene_mut().spawn().behaviour(on_update(move |_, _| sender.send(number)));
        }
        for first in (1000..1400).step_by(100) {
            let sender = sender.clone();
            app.add_job(Phase::Update, &first.to_string(), move |workers: Workers| {
                for pass in [first, first + 50] {
                    sender.send(pass);
                    workers.for_each(0..8, 1, |chunk, _| {
                        let outer = pass + 1 + 6 * chunk;
                        sender.send(outer);
                        workers.for_each(0..4, 1, |inner, _| sender.send(outer + 1 + inner));
                        sender.send(outer + 5);
                    });
                    sender.send(pass + 49);
                }
            })?;
        }
        run(&mut app, 1);
        for _ in 0..5 {
            run(&mut app, 1);
            assert_eq!(sender.1.take(), Vec::from_iter(0..1400));
        }
    }
    Ok(())
}

#[test]
fn mail_from_a_repeating_group_and_its_condition_arrives_round_by_round() -> Result<()> {
    for mut app in [0, 4].map(app_on) {
        let sender = Sender::of(&mut app);
        app.insert(0_usize);
        let tester = sender.clone();
        let mut group = Group::new("rounds").repeat_while(move |mut round: Write<usize>| {
            tester.send(*round * 4);
            *round += 1;
            *round <= 5
        });
        for job in 1..4 {
            let sender = sender.clone();
            let send = move |round: Read<usize>| sender.send((*round - 1) * 4 + job);
            group = group.with(Job::new(&job.to_string(), send));
        }
        app.get_mut::<Loop>()?.add(Phase::Update, group)?;
        run(&mut app, 2);
        assert_eq!(sender.1.take(), Vec::from_iter(0..=20));
    }
    Ok(())
}

#[test]
fn mail_that_one_apps_jobs_send_to_another_keeps_the_order_of_their_frames() -> Result<()> {
    let (mut app, mut other) = (app_on(4), app_on(0));
    let sender = Sender::of(&mut other);
    for job in 0..3 {
        let sender = sender.clone();
        let send = move |time: Read<Time>| sender.send((time.frame() as usize - 1) * 4 + job);
        app.add_job(Phase::Update, &job.to_string(), send)?;
    }
    for frame in 0..10 {
        app.step(STEP)?;
        sender.send(frame * 4 + 3);
    }
    run(&mut other, 1);
    assert_eq!(sender.1.take(), Vec::from_iter(0..40));
    Ok(())
}

#[cfg(feature = "gpu")]
#[test]
fn the_debug_lines_past_the_limit_are_those_of_the_later_job() -> Result<()> {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::time::{Duration, Instant};

    let mut app = app_on(2);
    app.render_offscreen(Backend::Auto, UVec2::splat(16))?;
    app.insert(AtomicBool::new(false));
    app.add_job(Phase::Update, "early", |lines: Read<DebugLines>, is_full: Read<AtomicBool>| {
        let start = Instant::now();
        while !is_full.load(Relaxed) && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(1));
        }
        lines.add(Vec3::new(-8.0, -0.5, 0.0), Vec3::new(8.0, -0.5, 0.0), Color::RED);
    })?;
    app.add_job(Phase::Update, "late", |lines: Read<DebugLines>, is_full: Read<AtomicBool>| {
        let far = Vec3::Y * 1000.0;
        (1..DebugLines::MAX).for_each(|_| lines.add(far, far + Vec3::X, Color::BLUE));
        lines.add(Vec3::new(-8.0, 3.5, 0.0), Vec3::new(8.0, 3.5, 0.0), Color::GREEN);
        is_full.store(true, Relaxed);
    })?;
    run(&mut app, 1);
    let image = app.screenshot()?;
    assert_eq!((image.pixel(8, 8), image.pixel(8, 4)), (Color::RED.to_srgb8(), image.pixel(8, 0)));
    Ok(())
}
