//! The count of fixed steps, and the timers that go by it.

use std::time::Duration;

use frameweave::JobFn;
use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, run};

/// Runs `game` under `run_fixed_steps` and at several frame rates, in serial mode and on workers.
/// What it logs in the first `steps` steps must be `expected` each time.
#[track_caller]
pub(crate) fn assert_at_any_rate<T: PartialEq + std::fmt::Debug>(
    steps: u32,
    game: impl Fn(&mut App) -> Log<T>,
    expected: &[T],
) {
    for (workers, millis) in [(0, 0), (0, 3), (0, 20), (0, 50), (0, 300), (3, 0), (3, 70)] {
        let mut app = app_on(workers);
        let log = game(&mut app);
        if millis == 0 {
            app.run_fixed_steps(steps.into()).unwrap();
        }
        while step(&app) < steps.into() {
            let left = (STEP * steps).saturating_sub(app.get::<Time>().unwrap().elapsed());
            app.step(left.min(Duration::from_millis(millis))).unwrap();
        }
        assert_eq!(log.take(), expected, "{workers} workers, frames of {millis} ms");
    }
}

/// Calls `work` with the scene in step number `step`.
pub(crate) fn in_step(app: &mut App, step: u64, mut work: impl FnMut(&mut Scene) + Send + 'static) {
    let job = move |time: Read<Time>, mut scene: Write<Scene>| {
        if time.step() == step {
            work(&mut scene);
        }
    };
    app.add_job(Phase::FixedUpdate, &format!("step {step}"), job).unwrap();
}

fn step(app: &App) -> u64 {
    app.get::<Time>().unwrap().step()
}

fn note_step(log: &Log<u64>) -> impl JobFn<(Read<'static, Time>,)> + Send + use<> {
    let log = log.clone();
    move |time: Read<Time>| log.push(time.step())
}

#[test]
fn steps_count_from_one_and_again_after_a_restart() {
    let game = |app: &mut App| {
        let log = Log::new();
        app.add_job(Phase::FixedUpdate, "note", note_step(&log)).unwrap();
        log
    };
    assert_at_any_rate(5, game, &[1, 2, 3, 4, 5]);

    let mut app = app_on(0);
    assert_eq!(step(&app), 0);
    run(&mut app, 4);
    app.get_mut::<Director>().unwrap().restart(|_| {});
    run(&mut app, 1);
    assert_eq!(step(&app), 1);
}

#[test]
fn a_timer_added_in_step_k_first_fires_n_steps_later() {
    let cases: [(Timer, &[u64]); 8] = [
        (Timer::every_steps(4), &[6, 10, 14]),
        (Timer::after_steps(1), &[3]),
        (Timer::every_steps(5).delay_steps(1), &[3, 8, 13]),
        (Timer::every_steps(2).times(3), &[4, 6, 8]),
        (Timer::every_steps(0).times(3), &[3, 4, 5]),
        (Timer::every_steps(6).delay_steps(0), &[3, 9]),
        (Timer::every_steps(1).times(0), &[]),
        (Timer::every_steps(u64::MAX).delay_steps(2), &[4]),
    ];
    for (timer, expected) in cases {
        for needs_new_graph in [false, true] {
            let game = |app: &mut App| {
                let log = Log::new();
                if !needs_new_graph {
                    app.listen(0, |_: &Event<()>, _: Read<Time>| {}).unwrap();
                }
                let shared = log.clone();
                in_step(app, 2, move |scene| {
                    _ = scene.add_timer(timer, note_step(&shared)).unwrap()
                });
                log
            };
            assert_at_any_rate(14, game, expected);
        }
    }
}

#[test]
fn a_timer_added_between_steps_counts_from_the_last_one() {
    let (mut app, log) = (app_on(0), Log::new());
    app.step(STEP * 5 / 2).unwrap();
    app.add_timer(Timer::after_steps(3), note_step(&log)).unwrap();
    app.step(STEP * 10).unwrap();
    assert_eq!(log.take(), [5]);
}

#[test]
fn timers_fire_after_the_steps_commands_the_apps_first_and_each_as_added() {
    let game = |app: &mut App| {
        let log = Log::new();
        let note = |name: &'static str| {
            let log = log.clone();
            move |scene: Read<Scene>, commands: Commands| {
                log.push((name, scene.len()));
                commands.spawn(|node| node);
            }
        };
        app.scene_mut().add_timer(Timer::after_steps(2), note("scene, first")).unwrap();
        app.scene_mut().add_timer(Timer::every_steps(2), note("scene, second")).unwrap();
        app.add_timer(Timer::after_steps(2), note("app")).unwrap();
        app.add_job(Phase::FixedUpdate, "spawn", |it: Commands| it.spawn(|node| node)).unwrap();
        log
    };
    assert_at_any_rate(3, game, &[("app", 2), ("scene, first", 3), ("scene, second", 4)]);
}

#[test]
fn a_timer_pauses_and_ends_with_its_node() {
    let game = |app: &mut App| {
        let (log, node) = (Log::new(), app.scene_mut().spawn().id());
        app.add_timer(Timer::every_steps(3).on_node(node), note_step(&log)).unwrap();
        // Steps 4 and 5 count, and then 10.
        in_step(app, 5, move |scene| _ = scene.edit(node).unwrap().paused(true));
        in_step(app, 9, move |scene| _ = scene.edit(node).unwrap().paused(false));
        in_step(app, 16, move |scene| scene.despawn(node).unwrap());
        log
    };
    assert_at_any_rate(20, game, &[3, 10, 13]);
}

#[test]
fn cancelling_ends_only_the_timer_that_is_named() {
    let (mut app, log) = (app_on(0), Log::new());
    let in_time = app.add_timer(Timer::every(STEP), || Err("cancelled")).unwrap();
    let in_steps = app.add_timer(Timer::every_steps(1), note_step(&log)).unwrap();
    assert!(app.scene_mut().cancel_timer(in_time));
    assert!(!app.scene_mut().cancel_timer(in_time));
    run(&mut app, 2);
    assert!(app.scene_mut().cancel_timer(in_steps));
    run(&mut app, 2);
    assert_eq!(log.take(), [1, 2]);
}

#[test]
fn a_covered_scenes_timers_wait_while_the_apps_go_on() {
    let (mut app, of_app, of_scene) = (app_on(0), Log::new(), Log::new());
    app.add_timer(Timer::every_steps(3), note_step(&of_app)).unwrap();
    app.scene_mut().add_timer(Timer::every_steps(3), note_step(&of_scene)).unwrap();
    app.get_mut::<Director>().unwrap().push(|_| {});
    run(&mut app, 4);
    app.get_mut::<Director>().unwrap().pop();
    run(&mut app, 1);
    let covered_for = step(&app);
    app.get_mut::<Director>().unwrap().pause();
    run(&mut app, 5);
    app.get_mut::<Director>().unwrap().resume();
    while step(&app) < 9 {
        run(&mut app, 1);
    }
    assert_eq!((of_app.take(), of_scene.take()), (vec![3, 6, 9], vec![covered_for + 3]));
}

#[test]
fn firings_missed_in_failed_steps_come_as_one_and_the_rhythm_stays() {
    let (mut app, log) = (app_on(0), Log::new());
    app.add_timer(Timer::every_steps(3), note_step(&log)).unwrap();
    let fail = |time: Read<Time>, _: Commands| {
        if (3..=9).contains(&time.step()) { Err("out of order") } else { Ok(()) }
    };
    app.add_job(Phase::FixedUpdate, "fail", fail).unwrap();
    let failures = (0..15).filter(|_| app.run_fixed_steps(1).is_err()).count();
    assert_eq!((failures, log.take()), (7, vec![10, 12, 15]));
}

#[test]
fn a_timer_reads_every_event_since_the_step_that_added_it() {
    struct Tick(u64);
    let game = |app: &mut App| {
        let log = Log::new();
        let send = |time: Read<Time>, commands: Commands| commands.send(Tick(time.step()));
        app.add_job(Phase::FixedUpdate, "send", send).unwrap();
        // The first of these needs a new graph, and the second does not.
        for added_in in [2, 5] {
            let log = log.clone();
            in_step(app, added_in, move |scene| {
                let log = log.clone();
                let read = move |ticks: Events<Tick>| {
                    log.push(Vec::from_iter(ticks.iter().map(|tick| tick.0)));
                };
                scene.add_timer(Timer::every_steps(40), read).unwrap();
            });
        }
        log
    };
    assert_at_any_rate(90, game, &[2..=42, 5..=45, 43..=82, 46..=85].map(Vec::from_iter));
}

#[test]
fn a_timer_gets_a_resource_that_its_scene_inserts_with_it() {
    struct Bonus(u64);
    let game = |app: &mut App| {
        let log = Log::new();
        let shared = log.clone();
        in_step(app, 2, move |scene| {
            let log = shared.clone();
            scene.insert(Bonus(100));
            let note = move |bonus: Read<Bonus>, time: Read<Time>| log.push(bonus.0 + time.step());
            scene.add_timer(Timer::after_steps(1), note).unwrap();
        });
        log
    };
    assert_at_any_rate(6, game, &[103]);
}

#[test]
fn timers_start_even_if_every_frame_asks_for_a_new_graph() {
    let (mut app, log) = (app_on(0), Log::new());
    app.add_job(Phase::EarlyUpdate, "insert", |mut it: Write<Scene>| it.insert(0_u8)).unwrap();
    run(&mut app, 20);
    let added_after = step(&app);
    app.add_timer(Timer::after_steps(2), note_step(&log)).unwrap();
    run(&mut app, 5);
    assert_eq!(log.take(), [added_after + 2]);
}

#[test]
fn mixing_time_and_steps_is_refused() {
    for timer in [Timer::every_steps(2).delay(STEP), Timer::once(STEP).delay_steps(2)] {
        let error = App::new().add_timer(timer, || {}).unwrap_err();
        assert!(matches!(error, Error::MixedTimer), "{error}");
    }
}
