//! Changes that wait for a point in the frame.

use frameweave::prelude::*;

use crate::apps::{Log, app_on, every_mode, on_update, position, run, square};

#[test]
fn jobs_changes_apply_in_serial_order() {
    for mut app in every_mode() {
        let applied = Log::new();
        for job in 0..8 {
            let log = applied.clone();
            let defer = move |commands: Commands| {
                for change in 0..2 {
                    let log = log.clone();
                    commands.defer(move |_| log.push(2 * job + change));
                }
            };
            let phase = if job < 4 { Phase::PreUpdate } else { Phase::Update };
            app.add_job(phase, &format!("job {job}"), defer).unwrap();
        }
        for _ in 0..10 {
            run(&mut app, 1);
            assert_eq!(applied.take(), Vec::from_iter(0..16));
        }
    }
}

#[test]
fn a_wide_bucket_gives_the_same_ids_and_order_on_any_workers() {
    let history = |workers| {
        let mut app = app_on(workers);
        for index in 0..10_000 {
            let mut random = Random::new(7, index);
            let breed = on_update(move |node, frame| match random.below(20) {
                0 => frame.commands().despawn(node.id()),
                1 => frame.commands().spawn_under(node.id(), |new| new.sprite(square())),
                2 => frame.commands().spawn(|new| new.sprite(square())),
                _ => node.rotate_z(0.1),
            });
            app.scene_mut().spawn().sprite(square()).behaviour(breed);
        }
        Vec::from_iter((0..5).map(|_| {
            run(&mut app, 1);
            (app.state_hash(), app.draw_order())
        }))
    };
    let serial = history(0);
    assert_ne!(serial[0].0, serial[1].0);
    for workers in [1, 2, 3, 8] {
        assert!(history(workers) == serial, "{workers} workers differ from serial mode");
    }
}

#[test]
fn a_new_node_is_drawn_at_once_and_its_behaviour_starts_with_the_next_frame() {
    struct Calls(Log<()>);
    impl Behaviour for Calls {
        fn update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.push(());
        }
        fn late_update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.push(());
        }
    }
    for mut app in every_mode() {
        let calls = Log::new();
        let log = calls.clone();
        let spawn = move |commands: Commands| {
            let calls = Calls(log.clone());
            commands.spawn(|new| new.sprite(square()).at(Vec2::Y).behaviour(calls));
        };
        app.add_job(Phase::Update, "spawn", spawn).unwrap();
        // The first frame meets a new type of behaviour, and the others a known one.
        for earlier in 0..3 {
            run(&mut app, 1);
            assert_eq!(calls.take().len(), 2 * earlier);
            assert_eq!(position(&app, app.draw_order()[earlier]), Vec2::Y);
        }
    }
}

#[test]
fn a_despawned_node_gets_no_further_call() {
    struct Mayfly(Log<&'static str>);
    impl Behaviour for Mayfly {
        fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
            self.0.push("update");
            frame.commands().despawn(node.id());
        }
        fn late_update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.push("late");
        }
    }
    for mut app in every_mode() {
        let log = Log::new();
        app.scene_mut().spawn().sprite(square()).behaviour(Mayfly(log.clone()));
        run(&mut app, 2);
        assert_eq!((log.take(), app.draw_order()), (vec!["update"], vec![]));
    }
}

#[test]
fn changes_to_a_node_that_has_gone_are_dropped() {
    for mut app in every_mode() {
        let id = app.scene_mut().spawn().id();
        let job = move |commands: Commands| {
            commands.despawn(id);
            commands.spawn(|node| node);
            commands.despawn(id);
            commands.spawn_under(id, |node| node);
        };
        app.add_job(Phase::Update, "twice", job).unwrap();
        run(&mut app, 2);
        assert_eq!(app.scene().len(), 2);
    }
}

#[test]
fn a_deferred_edit_reaches_a_living_node_and_skips_a_despawned_one() {
    for mut app in every_mode() {
        let [kept, gone] = [(); 2].map(|()| app.scene_mut().spawn().id());
        let edited = Log::new();
        let log = edited.clone();
        let defer = move |commands: Commands| {
            commands.despawn(gone);
            for node in [kept, gone] {
                let log = log.clone();
                commands.edit(node, move |node| {
                    log.push(node.id());
                    node.at(Vec2::X)
                });
            }
        };
        app.add_job(Phase::Update, "edit", defer).unwrap();
        // In the second frame, the despawned node's id is stale.
        run(&mut app, 2);
        assert_eq!(edited.take(), [kept, kept]);
        assert_eq!(app.scene().world(kept).unwrap().translation.x, 1.0);
    }
}
