//! Who hears an event, in what order, and when.

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, on_update, run, square};

struct Ping(u32);

fn note<E, T: Copy + Send>(log: &Log<T>, value: T) -> impl FnMut(&Event<E>) + Send + use<E, T> {
    let log = log.clone();
    move |_| log.push(value)
}

fn record(log: &Log<u32>) -> impl FnMut(&Event<Ping>) + Send + use<> {
    let log = log.clone();
    move |ping| log.push(ping.0)
}

fn ping(app: &mut App, values: &[u32]) {
    values.iter().for_each(|&value| app.scene_mut().send(Ping(value)));
    run(app, 1);
}

/// Adds a job that notes each ping it reads.
fn reader(app: &mut App, phase: Phase) -> Log<u32> {
    let log = Log::new();
    let seen = log.clone();
    let read = move |pings: Events<Ping>| pings.iter().for_each(|ping| seen.push(ping.0));
    app.add_job(phase, "read", read).unwrap();
    log
}

#[test]
fn listeners_run_by_negative_priority_then_from_the_topmost_node_then_by_the_rest() {
    for mut app in every_mode() {
        let log = Log::new();
        let mut scene = app.scene_mut();
        let top = scene.spawn().sprite(square()).global_z(1.0).id();
        let parent = scene.spawn().sprite(square()).id();
        let [front, behind] =
            [0, -1].map(|z| scene.spawn_under(parent).unwrap().sprite(square()).local_z(z).id());
        drop(scene);
        for (priority, place) in [(5, 8), (0, 6), (-1, 1), (0, 7), (-9, 0)] {
            app.listen(priority, note::<Ping, _>(&log, place)).unwrap();
        }
        for (node, place) in [(parent, 4), (top, 2), (behind, 5), (front, 3)] {
            app.listen(node, note::<Ping, _>(&log, place)).unwrap();
        }
        app.listen(0, note::<String, _>(&log, 99)).unwrap();
        ping(&mut app, &[0]);
        assert_eq!(log.take(), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(app.draw_order(), [behind, parent, front, top]);
        app.scene_mut().edit(top).unwrap().global_z(-1.0);
        ping(&mut app, &[0]);
        assert_eq!(log.take(), [0, 1, 3, 4, 5, 2, 6, 7, 8]);
    }
}

#[test]
fn stopping_propagation_ends_that_one_dispatch() {
    for mut app in every_mode() {
        let log = Log::new();
        let stop = |ping: &Event<Ping>, commands: Commands| {
            if ping.0 == 1 {
                commands.send(Ping(2));
                ping.stop_propagation();
            }
        };
        app.listen(0, stop).unwrap();
        app.listen(1, record(&log)).unwrap();
        ping(&mut app, &[0, 1, 3]);
        assert_eq!(log.take(), [0, 2, 3]);
    }
}

#[test]
fn a_listener_added_during_a_dispatch_starts_after_the_outermost() {
    for mut app in every_mode() {
        let log = Log::new();
        let inner = log.clone();
        let add = move |ping: &Event<Ping>, mut scene: Write<Scene>| {
            if ping.0 == 1 {
                scene.listen(1, record(&inner)).unwrap();
                scene.send(Ping(2));
            }
        };
        app.listen(0, add).unwrap();
        ping(&mut app, &[1, 3]);
        assert_eq!(log.take(), [3]);
    }
}

#[test]
fn a_listener_with_new_access_starts_with_the_next_frame() {
    for mut app in every_mode() {
        app.insert(0_u32);
        let add = |event: &Event<BeforeUpdate>, mut scene: Write<Scene>| {
            scene.remove_listener(event.listener());
            scene.listen(0, |_: &Event<AfterUpdate>, mut count: Write<u32>| *count += 1).map(drop)
        };
        app.listen(0, add).unwrap();
        run(&mut app, 3);
        assert_eq!(*app.get::<u32>().unwrap(), 2);
    }
}

#[test]
fn a_removed_listener_is_silent_at_once() {
    for mut app in every_mode() {
        let (log, node) = (Log::new(), app.scene_mut().spawn().id());
        let later = app.listen(1, record(&log)).unwrap();
        app.listen(node, record(&log)).unwrap();
        app.listen(2, note::<Ping, _>(&log, 9)).unwrap();
        let remove = move |_: &Event<Ping>, commands: Commands| {
            commands.defer(move |scene| assert!(scene.remove_listener(later)));
            commands.despawn(node);
        };
        app.listen(-1, remove).unwrap();
        ping(&mut app, &[1]);
        assert_eq!(log.take(), [9]);
    }
}

#[test]
fn a_listener_may_remove_itself_and_send_the_same_event_again() {
    for mut app in every_mode() {
        let log = Log::new();
        let again = |ping: &Event<Ping>, mut scene: Write<Scene>| {
            assert!(scene.remove_listener(ping.listener()));
            scene.send(Ping(ping.0 + 1));
        };
        app.listen(0, again).unwrap();
        app.listen(1, record(&log)).unwrap();
        ping(&mut app, &[1, 7]);
        assert_eq!(log.take(), [1, 2, 7]);
    }
}

#[test]
fn readers_get_the_events_of_parallel_chunks_and_jobs_in_serial_order() {
    for mut app in every_mode() {
        for value in 0..5000 {
            let send = on_update(move |_, frame| frame.commands().send(Ping(value)));
            app.scene_mut().spawn().behaviour(send);
        }
        for value in 5000..5008 {
            let send = move |commands: Commands| commands.send(Ping(value));
            app.add_job(Phase::Update, &format!("send {value}"), send).unwrap();
        }
        let (heard, read) = (Log::new(), reader(&mut app, Phase::PreLateUpdate));
        app.listen(0, record(&heard)).unwrap();
        for _ in 0..2 {
            run(&mut app, 1);
            assert!(heard.take().into_iter().eq(0..5008));
            assert!(read.take().into_iter().eq(0..5008));
        }
    }
}

#[test]
fn readers_at_both_rates_see_each_event_once() {
    for sender in [Phase::FixedUpdate, Phase::Update, Phase::PostLateUpdate] {
        for (delta, mut app) in [STEP / 5, STEP * 3]
            .into_iter()
            .flat_map(|delta| every_mode().map(move |app| (delta, app)))
        {
            let readers = [Phase::EarlyUpdate, Phase::FixedUpdate, Phase::PreLateUpdate];
            let logs = readers.map(|phase| reader(&mut app, phase));
            let mut values = 0..6;
            let send = move |commands: Commands| {
                if let Some(value) = values.next() {
                    commands.send(Ping(value));
                }
            };
            app.add_job(sender, "send", send).unwrap();
            for _ in 0..40 {
                app.step(delta).unwrap();
            }
            assert_eq!(
                logs.map(|log| log.take()),
                [[0, 1, 2, 3, 4, 5]; 3],
                "{sender:?}, {delta:?}"
            );
        }
    }
}

#[test]
fn the_four_frame_events_fire_once_a_frame_in_order() {
    for mut app in every_mode() {
        let log = Log::new();
        app.listen(0, note::<AfterDraw, _>(&log, 4)).unwrap();
        app.listen(0, note::<AfterVisit, _>(&log, 3)).unwrap();
        app.listen(0, note::<AfterUpdate, _>(&log, 2)).unwrap();
        app.listen(0, note::<BeforeUpdate, _>(&log, 0)).unwrap();
        let update = log.clone();
        app.scene_mut().spawn().behaviour(on_update(move |_, _| update.push(1)));
        for steps in [0, 1, 3] {
            app.step(STEP * steps).unwrap();
            assert_eq!(log.take(), [0, 1, 2, 3, 4]);
        }
        app.get_mut::<Director>().unwrap().pause();
        run(&mut app, 1);
        assert_eq!(log.take(), [3, 4]);
    }
}

#[test]
fn a_failing_listener_fails_the_frame_but_silences_no_other() {
    for mut app in every_mode() {
        let log = Log::new();
        app.listen(0, |ping: &Event<Ping>| assert!(ping.0 != 1, "bad ping")).unwrap();
        app.listen(1, record(&log)).unwrap();
        app.scene_mut().send(Ping(1));
        let error = app.step(STEP).unwrap_err().to_string();
        assert!(error.contains("events.rs") && error.contains("bad ping"), "{error}");
        ping(&mut app, &[2]);
        assert_eq!(log.take(), [1, 2]);
    }
}

#[test]
fn endless_events_fail_the_frame_and_the_app_goes_on() {
    for mut app in [0, 4].map(app_on) {
        app.listen(0, |_: &Event<Ping>, mut scene: Write<Scene>| scene.send(Ping(0))).unwrap();
        app.scene_mut().send(Ping(0));
        let error = app.step(STEP).unwrap_err().to_string();
        assert!(error.contains("over 1000000 others"), "{error}");
        run(&mut app, 1);
    }
}
