//! Events for a reader that does not run in every frame.

use std::sync::Arc;
use std::time::Duration;

use frameweave::JobFn;
use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, direct, every_mode, run};
use crate::warnings::on_warning;

struct Ping(u32);

type Change = fn(&mut App);

fn note(log: &Log<u32>) -> impl JobFn<(Events<'static, Ping>,)> + Fn(Events<Ping>) + Send + use<> {
    let log = log.clone();
    move |pings: Events<Ping>| pings.iter().for_each(|ping| log.push(ping.0))
}

/// Sends each value before a frame of its own.
fn send(app: &mut App, values: std::ops::Range<u32>) {
    for value in values {
        app.scene_mut().send(Ping(value));
        run(app, 1);
    }
}

fn scale(app: &mut App, scale: f64) {
    app.get_mut::<Time>().unwrap().set_scale(scale).unwrap();
}

fn step_length(app: &mut App, seconds: f64) {
    app.get_mut::<Time>().unwrap().set_fixed_step(seconds).unwrap();
}

/// Gives the scene a reader of every kind.
fn readers(app: &mut App) -> [(&'static str, Log<u32>); 8] {
    let phases = [
        Phase::Initialization,
        Phase::FixedUpdate,
        Phase::Update,
        Phase::PreLateUpdate,
        Phase::PostLateUpdate,
    ];
    let names = ["first", "step", "update", "late", "last", "timer", "listener", "condition"];
    let logs = names.map(|name| (name, Log::new()));
    for (phase, (_, log)) in phases.into_iter().zip(&logs) {
        app.scene_mut().add_job(phase, Job::new("read", note(log)));
    }
    app.scene_mut().add_timer(Timer::every(STEP), note(&logs[5].1)).unwrap();
    let (heard, tested) = (note(&logs[6].1), note(&logs[7].1));
    let listener = move |_: &Event<BeforeUpdate>, pings: Events<Ping>| heard(pings);
    app.scene_mut().listen(0, listener).unwrap();
    let group = Group::new("test").run_if(move |pings: Events<Ping>| {
        tested(pings);
        false
    });
    app.get_mut::<Loop>().unwrap().add(Phase::FixedUpdate, group).unwrap();
    logs
}

#[track_caller]
fn assert_each_read(logs: &[(&str, Log<u32>)], count: u32, case: &str) {
    for (name, log) in logs {
        assert_eq!(log.take(), Vec::from_iter(0..count), "{name}, {case}");
    }
}

#[test]
fn a_reader_that_the_engine_holds_back_gets_each_event_once() {
    let holds: [(&str, Change, Change); 5] = [
        ("pause", |it| direct(it, Director::pause), |it| direct(it, Director::resume)),
        ("scale 0", |it| scale(it, 0.0), |it| scale(it, 1.0)),
        (
            "not playing",
            |it| direct(it, |director| director.set_playing(false)),
            |it| direct(it, |director| director.set_playing(true)),
        ),
        ("covered", |it| direct(it, |it| it.push(|_| {})), |it| direct(it, Director::pop)),
        (
            "covered and paused",
            |it| direct(it, |it| (it.push(|_| {}), it.pause()).1),
            |it| direct(it, |it| (it.pop(), it.resume()).1),
        ),
    ];
    for (case, hold, let_go) in holds {
        // With no frame before the hold, no reader has ever run.
        for (before, mut app) in
            [0, 3].into_iter().flat_map(|it| every_mode().map(move |app| (it, app)))
        {
            let logs = readers(&mut app);
            send(&mut app, 0..before);
            hold(&mut app);
            send(&mut app, before..10);
            let_go(&mut app);
            send(&mut app, 10..12);
            run(&mut app, 2);
            assert_each_read(&logs, 12, case);
        }
    }
}

#[test]
fn events_wait_for_a_step_however_far_off_it_is() {
    let holds: [Change; 2] = [|it| scale(it, 1e-12), |it| step_length(it, 3600.0)];
    for hold in holds {
        let (mut app, log) = (app_on(0), Log::new());
        app.add_job(Phase::FixedUpdate, "read", note(&log)).unwrap();
        hold(&mut app);
        send(&mut app, 0..300);
        for _ in 0..3 {
            app.step(Duration::ZERO).unwrap();
        }
        scale(&mut app, 1.0);
        step_length(&mut app, 0.02);
        run(&mut app, 3);
        assert_eq!(log.take(), Vec::from_iter(0..300));
    }
}

#[test]
fn events_wait_for_the_jobs_that_a_batch_of_steps_leaves_out() {
    for mut app in every_mode() {
        let logs = readers(&mut app);
        for value in 0..10 {
            app.scene_mut().send(Ping(value));
            app.run_fixed_steps(1).unwrap();
        }
        run(&mut app, 2);
        assert_each_read(&logs, 10, "batch");
    }
}

#[test]
fn events_wait_for_the_jobs_that_a_failure_skips() {
    for mut app in every_mode() {
        let fail =
            |time: Read<Time>, _: Write<Scene>| if time.frame() <= 6 { Err("no") } else { Ok(()) };
        app.add_job(Phase::EarlyUpdate, "fail", fail).unwrap();
        let logs = readers(&mut app);
        for value in 0..6 {
            app.scene_mut().send(Ping(value));
            app.step(STEP).unwrap_err();
        }
        run(&mut app, 2);
        assert_each_read(&logs, 6, "failure");
    }
}

#[test]
fn events_expire_for_a_reader_that_the_user_skips_even_while_they_wait_for_another() -> Result<()> {
    for mut app in every_mode() {
        let [held, disabled, skipped] = [(); 3].map(|()| Log::new());
        app.insert(false);
        app.add_job(Phase::Update, "held", note(&held))?;
        app.add_job(Phase::Update, "disabled", note(&disabled))?;
        let group = Group::new("if").run_if(|on: Read<bool>| *on);
        app.get_mut::<Loop>()?
            .add(Phase::PreUpdate, group.with(Job::new("read", note(&skipped))))?;
        app.get_mut::<Loop>()?.set_enabled("Update/disabled", false)?;
        direct(&mut app, Director::pause);
        send(&mut app, 0..6);
        direct(&mut app, Director::resume);
        app.get_mut::<Loop>()?.set_enabled("Update/disabled", true)?;
        app.insert(true);
        let new = Log::new();
        app.add_job(Phase::Update, "new", note(&new))?;
        run(&mut app, 2);
        assert_eq!(held.take(), [0, 1, 2, 3, 4, 5]);
        assert_eq!([disabled, skipped, new].map(|log| log.take()), [[5]; 3]);
    }
    Ok(())
}

#[test]
fn events_do_not_pile_up_when_no_step_comes_to_read_them() -> Result<()> {
    let disable: Change =
        |it| it.get_mut::<Loop>().unwrap().set_enabled("FixedUpdate", false).unwrap();
    let remove: Change = |it| drop(it.get_mut::<Loop>().unwrap().remove("FixedUpdate").unwrap());
    let slow: Change = |it| {
        it.get_mut::<Loop>().unwrap().remove("FixedUpdate/read").unwrap();
        scale(it, 1e-6);
    };
    for (change, most) in [(disable, 2), (remove, 2), (slow, 130)] {
        let (mut app, token) = (app_on(0), Arc::new(()));
        app.add_job(Phase::FixedUpdate, "read", |_: Events<Arc<()>>| {})?;
        run(&mut app, 1);
        change(&mut app);
        for _ in 0..500 {
            app.scene_mut().send(token.clone());
            run(&mut app, 1);
            assert!(Arc::strong_count(&token) - 1 <= most);
        }
    }
    Ok(())
}

#[test]
fn past_the_limit_a_reader_gets_the_newest_events_and_one_warning_names_it() -> Result<()> {
    const LIMIT: u32 = 65_536;
    let (mut app, log, warnings) = (app_on(0), Log::new(), Log::new());
    app.add_job(Phase::FixedUpdate, "patient", note(&log))?;
    direct(&mut app, Director::pause);
    let noted = warnings.clone();
    let listener = move |message: &str| {
        if message.contains("`FixedUpdate/patient`") {
            noted.push(message.to_owned());
        }
    };
    on_warning(listener, || {
        (0..LIMIT).for_each(|value| app.scene_mut().send(Ping(value)));
        run(&mut app, 100);
        assert!(warnings.take().is_empty());
        send(&mut app, LIMIT..LIMIT + 10);
    });
    direct(&mut app, Director::resume);
    run(&mut app, 2);
    assert!(log.take().into_iter().eq(10..LIMIT + 10));
    let warnings = warnings.take();
    assert!(warnings.len() == 1 && warnings[0].contains("Ping"), "{warnings:?}");
    Ok(())
}

#[test]
fn a_new_scenes_listeners_start_at_the_switch_if_they_need_nothing_new() {
    for (old_scene_hides, expected) in [(false, &[101, 102][..]), (true, &[])] {
        let (mut app, log) = (app_on(0), Log::new());
        app.insert(100_u32);
        app.listen(0, |_: &Event<AfterVisit>, _: Read<u32>, commands: Commands| {
            commands.send(Ping(2));
        })
        .unwrap();
        if old_scene_hides {
            app.scene_mut().insert(200_u32);
        }
        let heard = log.clone();
        let hear = move |ping: &Event<Ping>, base: Read<u32>| heard.push(*base + ping.0);
        direct(&mut app, |it| {
            it.replace(|scene| scene.listen(0, hear).map(|_| scene.send(Ping(1))));
        });
        run(&mut app, 1);
        assert_eq!(log.take(), expected);
        // The ended scene's resource lasts until the next frame, and the listener must not get it.
        run(&mut app, 1);
        assert_eq!(log.take(), if old_scene_hides { &[101, 102][..] } else { &[102] });
    }
}

#[test]
fn a_new_scene_hears_what_it_sends_while_it_is_built_and_entered() {
    fn level(log: &Log<u32>) -> impl FnOnce(&mut Scene) + Send + use<> {
        let log = log.clone();
        move |scene| {
            scene.insert(100_u32);
            let hear = move |ping: &Event<Ping>, base: Read<u32>| log.push(*base + ping.0);
            scene.listen(0, hear).unwrap();
            scene.send(Ping(1));
            scene.on_enter(|scene| scene.send(Ping(2)));
        }
    }
    let arrivals: [fn(&mut App, &Log<u32>); 5] = [
        |app, log| level(log)(&mut app.scene_mut()),
        |app, log| direct(app, |it| it.push(level(log))),
        |app, log| direct(app, |it| it.replace(level(log))),
        |app, log| direct(app, |it| it.restart(level(log))),
        |app, log| {
            direct(app, |it| (it.push(level(log)), it.push(|_| {})).1);
            run(app, 3);
            direct(app, Director::pop);
        },
    ];
    for (row, arrive) in arrivals.into_iter().enumerate() {
        for mut app in every_mode() {
            let log = Log::new();
            let by_app = log.clone();
            app.listen(1, move |ping: &Event<Ping>| by_app.push(ping.0)).unwrap();
            arrive(&mut app, &log);
            run(&mut app, 4);
            assert_eq!(log.take(), [101, 1, 102, 2], "row {row}");
        }
    }
}

#[test]
fn events_wait_for_a_job_that_was_added_in_the_step_that_covered_its_scene() {
    struct Count(u64);

    for has_frames in [true, false] {
        let (mut app, log) = (App::new(), Log::new());
        let seen = log.clone();
        let play = move |time: Read<Time>, mut scene: Write<Scene>, mut all: Write<Director>| {
            scene.send(Count(time.step()));
            if time.step() == 1 {
                let seen = seen.clone();
                let read = move |all: Events<Count>| all.iter().for_each(|it| seen.push(it.0));
                scene.add_job(Phase::FixedUpdate, Job::new("read", read));
                all.push(|_| {});
            } else if time.step() == 4 {
                all.pop();
            }
        };
        app.add_job(Phase::FixedUpdate, "play", play).unwrap();
        for _ in 0..5 {
            if has_frames {
                run(&mut app, 1);
            } else {
                app.run_fixed_steps(1).unwrap();
                app.step(Duration::ZERO).unwrap();
            }
        }
        assert_eq!(log.take(), [1, 2, 3, 4], "with frames: {has_frames}");
    }
}
