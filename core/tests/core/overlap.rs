//! The frame is a graph: each test passes only if two parts of it run at the same moment.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{app_on, run, square};
use crate::warnings::on_non_finite;

/// Turns a hang into a failure; a passing test never waits this out.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
struct Rendezvous(Arc<(Mutex<u32>, Condvar)>);

impl Rendezvous {
    fn meet(&self) {
        let (arrived, changed) = &*self.0;
        let mut arrived = arrived.lock().unwrap();
        *arrived += 1;
        changed.notify_all();
        let wait = changed.wait_timeout_while(arrived, PATIENCE, |arrived| *arrived < 2).unwrap().1;
        assert!(!wait.timed_out(), "the other side never came");
    }

    fn assert_met(&self) {
        assert_eq!(*self.0.0.lock().unwrap(), 2);
    }
}

#[test]
fn disjoint_buckets_overlap() {
    struct Mover(Rendezvous);
    impl Behaviour for Mover {
        const TOUCHES: Columns = Columns::TRANSFORM;
        fn update(&mut self, node: &mut NodeMut, _: &Frame) {
            self.0.meet();
            node.set_position(Vec2::X);
        }
    }
    struct Painter(Rendezvous);
    impl Behaviour for Painter {
        const PRIORITY: i32 = 10;
        const TOUCHES: Columns = Columns::APPEARANCE;
        fn update(&mut self, node: &mut NodeMut, _: &Frame) {
            self.0.meet();
            node.set_tint(Color::RED);
        }
    }
    let (mut app, place) = (app_on(2), Rendezvous::default());
    app.scene_mut().spawn().behaviour(Mover(place.clone())).behaviour(Painter(place.clone()));
    run(&mut app, 1);
    place.assert_met();
}

#[test]
fn jobs_that_defer_changes_overlap() {
    let (mut app, place) = (app_on(2), Rendezvous::default());
    for name in ["first", "second"] {
        let place = place.clone();
        let job = move |commands: Commands| {
            commands.spawn(|_| {});
            place.meet();
        };
        app.add_job(Phase::Update, name, job).unwrap();
    }
    run(&mut app, 1);
    place.assert_met();
    assert_eq!(app.scene().len(), 2);
}

#[test]
fn a_job_overlaps_the_visit() {
    let (mut app, place) = (app_on(2), Rendezvous::default());
    let (job, visit) = (place.clone(), place.clone());
    app.add_job(Phase::PostLateUpdate, "beside", move |_: Read<Time>| job.meet()).unwrap();
    // The visit warns about this node, which is the one place where it calls a user's code.
    app.scene_mut().spawn().sprite(square()).at(Vec2::NAN);
    on_non_finite(move || visit.meet(), || run(&mut app, 1));
    place.assert_met();
}
