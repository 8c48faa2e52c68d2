//! Stepping: nested calls, failures, threads and ending.

use std::thread;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, on_update, position, run, square};

struct Count(u32);

fn count_frames(app: &mut App) {
    app.insert(Count(0));
    app.add_job(Phase::PreLateUpdate, "count", |mut count: Write<Count>| count.0 += 1).unwrap();
}

fn count(app: &App) -> u32 {
    app.get::<Count>().unwrap().0
}

#[test]
fn a_nested_step_is_refused_and_the_frame_goes_on() {
    for mut app in every_mode() {
        count_frames(&mut app);
        let (handle, refused) = (app.handle(), Log::new());
        let log = refused.clone();
        let nest = move |_: Read<Time>| log.push(handle.step(STEP).is_err());
        app.add_main_thread_job(Phase::Update, "nest", nest).unwrap();
        run(&mut app, 1);
        app.handle().step(STEP).unwrap();
        assert_eq!(refused.take(), [true, true]);
        assert_eq!(count(&app), 2);
    }
}

#[test]
fn a_step_while_the_host_holds_the_scene_is_refused() {
    let mut app = app_on(0);
    let handle = app.handle();
    let scene = app.scene_mut();
    assert!(handle.step(STEP).is_err());
    drop(scene);
    run(&mut app, 1);
}

#[test]
fn a_panic_names_its_job_skips_dependants_and_spares_the_next_frame() {
    for mut app in every_mode() {
        count_frames(&mut app);
        let mut armed = true;
        let bomb = move |_: Write<Count>| assert!(!std::mem::take(&mut armed), "out of cheese");
        app.add_job(Phase::Update, "bomb", bomb).unwrap();
        let error = app.step(STEP).unwrap_err().to_string();
        assert!(error.contains("Update/bomb") && error.contains("out of cheese"), "{error}");
        assert_eq!(count(&app), 0);
        run(&mut app, 1);
        assert_eq!(count(&app), 1);
    }
}

#[test]
fn a_returned_error_is_treated_like_a_panic() {
    for mut app in every_mode() {
        count_frames(&mut app);
        let mut outcomes = [Err("no fuel"), Ok(())].into_iter();
        app.add_job(Phase::Update, "engine", move |_: Write<Count>| outcomes.next().unwrap())
            .unwrap();
        let error = app.step(STEP).unwrap_err().to_string();
        assert!(error.contains("Update/engine") && error.contains("no fuel"), "{error}");
        run(&mut app, 1);
        assert_eq!(count(&app), 1);
    }
}

#[test]
fn the_scene_works_after_a_behaviour_panics() {
    for mut app in every_mode() {
        let mut armed = true;
        let bomb = on_update(move |node, _| {
            assert!(!std::mem::take(&mut armed), "tripped");
            node.set_position(Vec2::X);
        });
        let id = app.scene_mut().spawn().sprite(square()).behaviour(bomb).id();
        assert!(app.step(STEP).unwrap_err().to_string().contains("tripped"));
        run(&mut app, 1);
        assert_eq!((position(&app, id), app.draw_order()), (Vec2::X, vec![id]));
    }
}

#[test]
fn the_scene_works_after_a_deferred_change_panics() {
    for mut app in every_mode() {
        let mut armed = true;
        let job = move |commands: Commands| {
            let armed = std::mem::take(&mut armed);
            commands.defer(move |scene| {
                assert!(!armed, "tripped");
                scene.spawn().sprite(square());
            });
        };
        app.add_job(Phase::Update, "defer", job).unwrap();
        assert!(app.step(STEP).unwrap_err().to_string().contains("tripped"));
        run(&mut app, 2);
        assert_eq!(app.draw_order().len(), 2);
    }
}

#[test]
fn a_second_app_steps_inside_a_job() {
    for mut app in every_mode() {
        app.insert(Count(0));
        let job = |mut total: Write<Count>| {
            for mut inner in every_mode() {
                count_frames(&mut inner);
                run(&mut inner, 2);
                total.0 += count(&inner);
            }
        };
        app.add_job(Phase::Update, "inner", job).unwrap();
        run(&mut app, 2);
        assert_eq!(count(&app), 12);
    }
}

#[test]
fn a_main_thread_job_runs_on_the_thread_that_made_the_app() {
    for mut app in every_mode() {
        let threads = Log::new();
        let log = threads.clone();
        let job = move |_: Read<Time>| log.push(thread::current().id());
        app.add_main_thread_job(Phase::Update, "where", job).unwrap();
        run(&mut app, 3);
        assert_eq!(threads.take(), [thread::current().id(); 3]);
    }
}

#[test]
fn ending_takes_effect_at_the_next_frame() {
    for mut app in every_mode() {
        count_frames(&mut app);
        app.add_job(Phase::Update, "end", |mut director: Write<Director>| director.end()).unwrap();
        app.step(STEP).unwrap();
        assert_eq!([app.step(STEP).unwrap(), app.step(STEP).unwrap()], [Status::Ended; 2]);
        assert_eq!(count(&app), 1);
    }
}

#[test]
fn a_refused_job_is_named_and_leaves_the_loop_as_it_was() {
    struct Absent;
    let mut app = app_on(0);
    count_frames(&mut app);
    let missing = app.add_job(Phase::Update, "needy", |_: Read<Absent>| {}).unwrap_err();
    assert!(missing.to_string().contains("Absent"), "{missing}");
    let taken = app.add_job(Phase::PreLateUpdate, "count", |_: Read<Time>| {}).unwrap_err();
    assert!(taken.to_string().contains("PreLateUpdate/count"), "{taken}");
    let twice = app.add_job(Phase::Update, "twice", |_: Read<Count>, _: Write<Count>| {});
    assert!(twice.unwrap_err().to_string().contains("Count"));
    run(&mut app, 1);
    assert_eq!(count(&app), 1);
}

#[test]
fn the_worker_count_changes_between_frames() {
    let mut app = app_on(0);
    count_frames(&mut app);
    for workers in [3, 1, 8] {
        app.set_workers(workers).unwrap();
        assert!(app.set_workers(0).is_err());
        assert_eq!(app.workers().unwrap(), workers);
        run(&mut app, 1);
    }
    assert_eq!(count(&app), 3);
}
