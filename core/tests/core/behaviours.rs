//! When behaviours run, and what they see.

use frameweave::prelude::*;

use crate::apps::{Log, STEP, every_mode, on_update, position, run};

struct Ranked<const PRIORITY: i32, const TAG: i32 = 0>(Log<i32>);

impl<const PRIORITY: i32, const TAG: i32> Behaviour for Ranked<PRIORITY, TAG> {
    const PRIORITY: i32 = PRIORITY;
    fn update(&mut self, _: &mut NodeMut, _: &Frame) {
        self.0.push(PRIORITY + TAG);
    }
}

#[test]
fn lower_priorities_run_first() {
    for mut app in every_mode() {
        let log = Log::new();
        app.scene_mut()
            .spawn()
            .behaviour(Ranked::<50>(log.clone()))
            .behaviour(Ranked::<0>(log.clone()))
            .behaviour(Ranked::<-10>(log.clone()))
            .behaviour(Ranked::<10>(log.clone()))
            .behaviour(Ranked::<20>(log.clone()))
            .behaviour(Ranked::<-5>(log.clone()));
        run(&mut app, 1);
        assert_eq!(log.take(), [-10, -5, 0, 10, 20, 50]);
    }
}

#[test]
fn equal_priorities_run_in_the_order_registered() {
    for mut app in every_mode() {
        let log = Log::new();
        app.scene_mut()
            .spawn()
            .behaviour(Ranked::<0, 2>(log.clone()))
            .behaviour(Ranked::<0, 3>(log.clone()));
        run(&mut app, 1);
        app.scene_mut()
            .spawn()
            .behaviour(Ranked::<0, 1>(log.clone()))
            .behaviour(Ranked::<-1>(log.clone()));
        run(&mut app, 1);
        assert_eq!(log.take(), [2, 3, -1, 2, 3, 1]);
    }
}

#[test]
fn a_node_holds_one_behaviour_of_each_type() {
    for mut app in every_mode() {
        let (old, new) = (Log::new(), Log::new());
        app.scene_mut()
            .spawn()
            .behaviour(Ranked::<1>(old.clone()))
            .behaviour(Ranked::<1>(new.clone()));
        run(&mut app, 1);
        assert_eq!((old.take(), new.take()), (vec![], vec![1]));
    }
}

#[test]
fn fixed_steps_come_before_update_and_late_update_after() {
    struct Stages(Log<&'static str>);
    impl Behaviour for Stages {
        fn fixed_update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.push("fixed");
        }
        fn update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.push("update");
        }
        fn late_update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.push("late");
        }
    }
    for mut app in every_mode() {
        let log = Log::new();
        app.scene_mut().spawn().behaviour(Stages(log.clone()));
        app.step(2 * STEP).unwrap();
        assert_eq!(log.take(), ["fixed", "fixed", "update", "late"]);
    }
}

#[test]
fn a_declared_resource_is_read_after_its_writer() {
    struct Wind(f32);
    struct Leaf;
    impl Behaviour for Leaf {
        fn reads(reads: &mut Reads) {
            reads.add::<Wind>();
        }
        fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
            node.set_position(Vec2::X * frame.get::<Wind>().0);
        }
    }
    for mut app in every_mode() {
        app.insert(Wind(0.0));
        app.add_job(Phase::PreUpdate, "blow", |mut wind: Write<Wind>| wind.0 += 1.0).unwrap();
        let id = app.scene_mut().spawn().behaviour(Leaf).id();
        run(&mut app, 3);
        assert_eq!(position(&app, id).x, 3.0);
    }
}

#[test]
fn undeclared_access_fails_the_frame() {
    struct Secret;
    struct Trespasser;
    impl Behaviour for Trespasser {
        const TOUCHES: Columns = Columns::APPEARANCE;
        fn update(&mut self, node: &mut NodeMut, _: &Frame) {
            node.set_position(Vec2::X);
        }
    }
    for (mut reader, mut writer) in every_mode().zip(every_mode()) {
        reader.insert(Secret);
        reader.scene_mut().spawn().behaviour(on_update(|_, frame| _ = frame.get::<Secret>()));
        assert!(reader.step(STEP).unwrap_err().to_string().contains("Secret"));
        writer.scene_mut().spawn().behaviour(Trespasser);
        assert!(writer.step(STEP).unwrap_err().to_string().contains("Trespasser"));
    }
}

#[test]
fn other_nodes_are_seen_as_of_the_last_transform_update() {
    for mut app in every_mode() {
        let walk = on_update(|node, _| node.set_position(node.position() + Vec2::X));
        let leader = app.scene_mut().spawn().behaviour(walk).id();
        let follow = on_update(move |node, frame| {
            node.set_position(frame.world(leader).unwrap().translation.truncate());
        });
        let follower = app.scene_mut().spawn().behaviour(follow).id();
        run(&mut app, 5);
        assert_eq!([position(&app, leader).x, position(&app, follower).x], [5.0, 4.0]);
    }
}

#[test]
fn a_method_that_calls_an_unwritten_one_keeps_running() {
    struct Forwards(Log<()>);
    impl Behaviour for Forwards {
        fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
            self.0.push(());
            self.late_update(node, frame);
        }
    }
    for mut app in every_mode() {
        let calls = Log::new();
        app.scene_mut().spawn().behaviour(Forwards(calls.clone()));
        run(&mut app, 3);
        assert_eq!(calls.take().len(), 3);
    }
}
