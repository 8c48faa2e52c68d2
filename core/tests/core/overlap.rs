//! The frame is a graph: each test passes only if two parts of it run at the same moment.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{app_on, run, square};
use crate::warnings::on_non_finite;

/// Turns a hang into a failure; a passing test never waits this out.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
pub(crate) struct Rendezvous(Arc<(Mutex<u32>, Condvar)>);

impl Rendezvous {
    pub(crate) fn meet(&self) {
        let (arrived, changed) = &*self.0;
        let mut arrived = arrived.lock().unwrap();
        *arrived += 1;
        changed.notify_all();
        let wait = changed.wait_timeout_while(arrived, PATIENCE, |arrived| *arrived < 2).unwrap().1;
        assert!(!wait.timed_out(), "the other side never came");
    }

    pub(crate) fn assert_met(&self) {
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
            commands.spawn(|node| node);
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

#[test]
fn an_update_job_on_its_own_resource_overlaps_the_visit_despite_listeners() {
    let (mut app, place) = (app_on(2), Rendezvous::default());
    let visit = place.clone();
    app.insert(place.clone());
    app.insert(0_u32);
    app.add_job(Phase::Update, "own", |place: Write<Rendezvous>| place.meet()).unwrap();
    let node = app.scene_mut().spawn().sprite(square()).at(Vec2::NAN).id();
    app.listen(node, |_: &Event<AfterUpdate>, mut calls: Write<u32>| *calls += 1).unwrap();
    app.listen(0, |_: &Event<BeforeUpdate>, _: Write<Scene>| {}).unwrap();
    app.add_timer(Timer::every(Duration::ZERO), |mut calls: Write<u32>| *calls += 1).unwrap();
    on_non_finite(move || visit.meet(), || run(&mut app, 1));
    place.assert_met();
    assert_eq!(*app.get::<u32>().unwrap(), 2);
}

#[test]
fn a_buckets_chunks_overlap() {
    struct Waiter(Option<Rendezvous>);
    impl Behaviour for Waiter {
        fn update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.iter().for_each(Rendezvous::meet);
        }
    }
    let (mut app, place) = (app_on(2), Rendezvous::default());
    for index in 0..=20_000 {
        app.scene_mut().spawn().behaviour(Waiter((index % 20_000 == 0).then(|| place.clone())));
    }
    run(&mut app, 1);
    place.assert_met();
}
