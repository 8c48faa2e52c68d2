//! When timers fire, and how they pause and end.

use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{Log, every_mode, on_update};

const DELTA: Duration = Duration::from_millis(250);

fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

fn note(log: &Log<()>) -> impl FnMut() + Send + use<> {
    let log = log.clone();
    move || log.push(())
}

/// Steps `count` frames. Returns the frame, from 1, of each entry in the log.
fn firings(app: &mut App, log: &Log<()>, count: u32) -> Vec<u32> {
    let frame = |number| {
        app.step(DELTA).unwrap();
        vec![number; log.take().len()]
    };
    (1..=count).flat_map(frame).collect()
}

#[test]
fn timers_fire_after_their_delay_and_then_for_each_whole_interval() {
    let half = Timer::every(seconds(0.5));
    let table = [
        (half.times(3), vec![2, 4, 6]),
        (half.times(3).delay(seconds(1.0)), vec![4, 6, 8]),
        (half.times(1).delay(seconds(0.625)), vec![3]),
        (Timer::once(seconds(0.625)), vec![3]),
        (half.times(1).delay(Duration::ZERO), vec![1]),
        (Timer::once(Duration::ZERO), vec![1]),
        (Timer::every(Duration::ZERO), (1..=10).collect()),
        (Timer::every(seconds(0.0625)), (1..=10).flat_map(|frame| [frame; 4]).collect()),
        (half.times(0), vec![]),
        (Timer::every(Duration::MAX), vec![]),
    ];
    for (timer, frames) in table {
        for mut app in every_mode() {
            let log = Log::new();
            app.add_timer(timer, note(&log)).unwrap();
            assert_eq!(firings(&mut app, &log, 10), frames, "{timer:?}");
        }
    }
}

#[test]
fn timers_run_after_all_buckets_in_the_order_added() {
    struct Last(Log<u32>);
    impl Behaviour for Last {
        const PRIORITY: i32 = i32::MAX;
        fn update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.push(0);
        }
    }
    for mut app in every_mode() {
        let log = Log::new();
        for number in 1..=3 {
            let log = log.clone();
            app.add_timer(Timer::once(DELTA), move || log.push(number)).unwrap();
        }
        app.scene_mut().spawn().behaviour(Last(log.clone()));
        app.step(DELTA).unwrap();
        assert_eq!(log.take(), [0, 1, 2, 3]);
    }
}

#[test]
fn a_timer_added_during_a_frame_counts_from_the_next() {
    for (delay, frame) in [(0.0, 2), (0.5, 3)] {
        for mut app in every_mode() {
            let log = Log::new();
            let mut work = Some(note(&log));
            let add = move |mut scene: Write<Scene>| {
                if let Some(work) = work.take() {
                    scene.add_timer(Timer::once(seconds(delay)), work).unwrap();
                }
            };
            app.add_job(Phase::EarlyUpdate, "add", add).unwrap();
            assert_eq!(firings(&mut app, &log, 4), [frame]);
        }
    }
}

#[test]
fn a_handle_cancels_its_own_timer_once() {
    for mut app in every_mode() {
        let log = Log::new();
        let id = app.add_timer(Timer::every(DELTA), note(&log)).unwrap();
        app.scene_mut().add_timer(Timer::once(DELTA * 4), note(&log)).unwrap();
        assert_eq!(firings(&mut app, &log, 2), [1, 2]);
        assert!(app.scene_mut().cancel_timer(id));
        assert!(!app.scene_mut().cancel_timer(id));
        assert_eq!(firings(&mut app, &log, 3), [2]);
    }
}

#[test]
fn a_timer_that_cancels_itself_while_catching_up_gets_no_further_call() {
    for mut app in every_mode() {
        let log = Log::new();
        let mut note = note(&log);
        let cancel = move |id: Read<TimerId>, commands: Commands| {
            let id = *id;
            note();
            commands.defer(move |scene| assert!(scene.cancel_timer(id)));
        };
        let id = app.add_timer(Timer::every(seconds(0.0625)), cancel).unwrap();
        app.insert(id);
        assert_eq!(firings(&mut app, &log, 3), [1]);
    }
}

#[test]
fn a_replacement_started_in_the_last_firing_survives() {
    for mut app in every_mode() {
        let log = Log::new();
        let inner = log.clone();
        let replace = move |mut scene: Write<Scene>| {
            scene.add_timer(Timer::every(DELTA).times(2), note(&inner)).map(drop)
        };
        let first = app.add_timer(Timer::once(DELTA), replace).unwrap();
        assert_eq!(firings(&mut app, &log, 2), [2]);
        assert!(!app.scene_mut().cancel_timer(first));
        assert_eq!(firings(&mut app, &log, 3), [1]);
    }
}

#[test]
fn waiting_timers_add_nothing_to_the_graph() {
    for mut app in every_mode() {
        let log = Log::new();
        app.add_timer(Timer::every(DELTA), note(&log)).unwrap();
        let graph = app.graph_dot().unwrap();
        for _ in 0..10_000 {
            app.add_timer(Timer::once(seconds(3600.0)), note(&log)).unwrap();
        }
        assert_eq!(app.graph_dot().unwrap(), graph);
        assert_eq!(firings(&mut app, &log, 2), [1, 2]);
    }
}

#[test]
fn a_paused_timer_keeps_the_time_it_had_left() {
    for mut app in every_mode() {
        let (log, node) = (Log::new(), app.scene_mut().spawn().id());
        app.add_timer(Timer::every(seconds(0.75)).on_node(node), note(&log)).unwrap();
        for (paused, frames, fired) in
            [(false, 1, vec![]), (true, 5, vec![]), (false, 5, vec![2, 5])]
        {
            app.scene_mut().edit(node).unwrap().paused(paused);
            assert_eq!(firings(&mut app, &log, frames), fired);
        }
    }
}

#[test]
fn behaviours_timers_and_listeners_pause_and_end_with_their_node() {
    for mut app in every_mode() {
        let log = Log::new();
        let [mut update, timer, mut hear] = [&log; 3].map(note);
        let node = app.scene_mut().spawn().behaviour(on_update(move |_, _| update())).id();
        let timer = app.add_timer(Timer::every(DELTA).on_node(node), timer).unwrap();
        let listener = app.listen(node, move |_: &Event<AfterUpdate>| hear()).unwrap();
        for (paused, calls) in [(true, 0), (false, 6), (true, 0), (false, 6)] {
            app.scene_mut().edit(node).unwrap().paused(paused);
            assert_eq!(firings(&mut app, &log, 2).len(), calls);
        }
        app.scene_mut().despawn(node).unwrap();
        for _ in 0..2 {
            // One of these takes over the slot.
            app.scene_mut().spawn();
            assert_eq!(firings(&mut app, &log, 1), [0; 0]);
        }
        assert!(!app.scene_mut().cancel_timer(timer));
        assert!(!app.scene_mut().remove_listener(listener));
        let refused = app.add_timer(Timer::once(DELTA).on_node(node), || {});
        assert!(matches!(refused, Err(Error::StaleNode { .. })));
        let refused = app.listen(node, |_: &Event<AfterUpdate>| {});
        assert!(matches!(refused, Err(Error::StaleNode { .. })));
    }
}

#[test]
fn a_timer_that_cannot_catch_up_fails_the_frame() {
    for mut app in every_mode() {
        let log = Log::new();
        let id = app.add_timer(Timer::every(Duration::from_nanos(1)), note(&log)).unwrap();
        let error = app.step(DELTA).unwrap_err().to_string();
        assert!(error.contains("1ns was due over 10000 times"), "{error}");
        assert_eq!(log.take().len(), 10_000);
        assert!(app.scene_mut().cancel_timer(id));
        assert_eq!(firings(&mut app, &log, 1), [0; 0]);
    }
}
