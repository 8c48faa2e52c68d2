//! Snapshots in memory. `model/snapshots.rs` tries them at random.

mod refusals;
mod rollback;
mod saves;
pub(crate) mod village;

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use crate::apps::{Log, STEP, app_on, every_mode, position, run, scratch_path, square};

/// Moves its node this far along x in each step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Speed(f32);

impl Behaviour for Speed {
    fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.set_position(node.position() + Vec2::X * self.0);
    }
}

fn with_runner(mut app: App) -> (App, NodeId) {
    app.register_behaviour::<Speed>("speed").unwrap();
    let runner = app.scene_mut().spawn().sprite(square()).behaviour(Speed(2.0)).id();
    (app, runner)
}

fn recent_steps(app: &App) -> Vec<u64> {
    app.recent_snapshots().iter().map(|snapshot| snapshot.step()).collect()
}

#[test]
fn ids_from_then_are_valid_again_and_later_ones_are_handed_out_again() {
    for (mut app, runner) in every_mode().map(with_runner) {
        run(&mut app, 3);
        let snapshot = app.snapshot().unwrap();
        let replace = |app: &mut App| {
            app.scene_mut().despawn(runner).unwrap();
            run(app, 1);
            app.scene_mut().spawn().id()
        };
        let later = replace(&mut app);
        app.restore(&snapshot).unwrap();
        assert!(!app.scene().contains(later));
        assert_eq!((position(&app, runner).x, app.get::<Time>().unwrap().step()), (6.0, 3));
        assert_eq!(replace(&mut app), later);
    }
}

#[test]
fn cosmetic_nodes_stay_unless_their_parent_goes() {
    let (mut app, runner) = with_runner(app_on(0));
    let snapshot = app.snapshot().unwrap();
    let later = app.scene_mut().spawn().id();
    let sparks = [None, Some(runner), Some(later)].map(|parent| {
        let spark = app.scene_mut().spawn_cosmetic().id();
        app.scene_mut().set_parent(spark, parent).unwrap();
        spark
    });
    app.restore(&snapshot).unwrap();
    assert_eq!(sparks.map(|spark| app.scene().contains(spark)), [true, true, false]);
}

#[test]
fn a_paused_app_draws_what_was_restored() {
    for (mut app, runner) in every_mode().map(with_runner) {
        let snapshot = app.snapshot().unwrap();
        app.scene_mut().edit(runner).unwrap().at(Vec2::splat(1e4));
        run(&mut app, 1);
        assert_eq!(app.get::<Stats>().unwrap().visible, 0);
        app.get_mut::<Director>().unwrap().pause();
        app.restore(&snapshot).unwrap();
        run(&mut app, 1);
        assert_eq!((app.get::<Stats>().unwrap().visible, position(&app, runner).x), (1, 0.0));
    }
}

#[cfg(feature = "gpu")]
#[test]
fn the_picture_after_a_restore_is_the_picture_from_then() {
    for is_pipelined in [false, true] {
        let mut app = village::found(app_on(2), 5);
        app.render_offscreen(Backend::Auto, UVec2::splat(128)).unwrap();
        app.set_pipelined(is_pipelined);
        let picture = |app: &mut App| {
            run(app, 2);
            app.screenshot().unwrap()
        };
        run(&mut app, 60);
        let (snapshot, then) = (app.snapshot().unwrap(), picture(&mut app));
        run(&mut app, 30);
        assert!(picture(&mut app) != then);
        app.restore(&snapshot).unwrap();
        assert!(picture(&mut app) == then);
    }
}

#[test]
fn the_ring_keeps_the_last_steps_and_drops_a_future_only_at_the_next_step() {
    let (mut app, runner) = with_runner(app_on(0));
    app.keep_snapshots(4).unwrap();
    run(&mut app, 3);
    app.run_fixed_steps(3).unwrap();
    assert_eq!(recent_steps(&app), [3, 4, 5, 6]);
    for (index, x) in [(0, 6.0), (3, 12.0), (1, 8.0)] {
        app.restore(&app.recent_snapshots()[index]).unwrap();
        assert_eq!(position(&app, runner).x, x);
    }
    run(&mut app, 1);
    assert_eq!(recent_steps(&app), [3, 4, 5]);
    app.keep_snapshots(0).unwrap();
    assert!(recent_steps(&app).is_empty() && app.keep_snapshots(4097).is_err());
}

#[test]
fn a_snapshot_copies_only_what_has_changed() {
    #[derive(Serialize, Deserialize)]
    struct Counted;
    static COPIES: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
    impl Clone for Counted {
        fn clone(&self) -> Self {
            COPIES.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            Self
        }
    }
    impl Behaviour for Counted {}

    let (mut app, _) = with_runner(app_on(2));
    app.register_behaviour::<Counted>("counted").unwrap();
    app.register_resource::<Counted>("counted").unwrap();
    app.scene_mut().spawn_many(1000, |_, node| node.behaviour(Counted)).unwrap();
    app.insert(Counted);
    run(&mut app, 2);
    app.keep_snapshots(8).unwrap();
    run(&mut app, 5);
    app.restore(&app.recent_snapshots()[0]).unwrap();
    assert_eq!(COPIES.load(std::sync::atomic::Ordering::Relaxed), 1001);
}

#[test]
fn a_step_knows_that_it_is_a_rerun_and_frames_hear_of_it_once() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Sound(u64);
    let (mut app, reruns, heard) = (app_on(0), Log::new(), Log::new());
    app.register_event::<Sound>("sound").unwrap();
    let (log, ear) = (reruns.clone(), heard.clone());
    let play = move |time: Read<Time>, commands: Commands| {
        log.push((time.step(), time.is_rerun()));
        commands.send(Sound(time.step()));
    };
    app.get_mut::<Loop>()
        .unwrap()
        .add(Phase::FixedUpdate, Job::new("play", play).stateless())
        .unwrap();
    let listen = move |sounds: Events<Sound>| sounds.iter().for_each(|it| ear.push(it.0));
    app.add_job(Phase::Update, "listen", listen).unwrap();

    let snapshot = app.snapshot().unwrap();
    run(&mut app, 2);
    app.restore(&snapshot).unwrap();
    app.run_fixed_steps(3).unwrap();
    app.step(STEP / 2).unwrap();
    assert_eq!(reruns.take(), [(1, false), (2, false), (1, true), (2, true), (3, false)]);
    assert_eq!(heard.take(), [1, 2, 3]);
}

#[test]
fn a_recording_holds_rewinds_and_the_hosts_steps() {
    let file = scratch_path();
    let mut app = village::found(app_on(0), 3);
    app.record(&file, &()).unwrap();
    app.keep_snapshots(9).unwrap();
    for back in 0..6 {
        run(&mut app, 7);
        app.restore(&app.recent_snapshots()[back]).unwrap();
        app.run_fixed_steps(2).unwrap();
    }
    app.stop_recording();

    let mut replay = village::found(app_on(3), 3);
    replay.replay(Recording::open(&file).unwrap()).unwrap();
    while replay.step(STEP).unwrap() != Status::Ended {}
    assert_eq!(village::describe(&replay), village::describe(&app));
}
