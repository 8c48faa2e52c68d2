//! Panics and errors end a run in order, and leave the graph fit for the next.

use std::panic::panic_any;
use std::sync::Arc;
use std::thread;

use frameweave_jobs::{
    Condition, Entry, Error, Graph, Group, Job, MAX_REPEATS, Plan, Workers, contain_panic,
};

use crate::fixtures::{A, B, CalledJobs, in_every_mode, logging, plan_of, times, wakeful};

/// Runs `culprit`, which writes `A`, before jobs that do and do not wait for it.
fn assert_contained(culprit: impl Into<Entry<CalledJobs>>, message: &str) {
    let rest = Group::new("rest")
        .with(logging("waits").reads(A).writes(B))
        .with(logging("waits in turn").reads(B).pinned())
        .with(logging("clean up").writes(B).clean_up())
        .with(logging("waits past the clean-up").reads(B))
        .with(logging("unrelated"));
    let mut graph = wakeful(&plan_of([culprit.into(), rest.into()]));
    in_every_mode(|workers| {
        let log = CalledJobs::default();
        assert_eq!(graph.run(workers, &log).unwrap_err().to_string(), message);
        let mut ran = log.into_inner().unwrap();
        ran.sort_unstable();
        assert_eq!(ran, ["clean up", "unrelated"]);
    });
}

fn panicking() -> Job<CalledJobs> {
    Job::new::<()>("bad", |_, _| panic!("boom {}", A)).writes(A)
}

#[test]
fn a_panic_names_its_job_and_skips_only_what_waits_for_it() {
    assert_contained(panicking(), "job `bad` panicked: boom a");
    assert_contained(panicking().pinned(), "job `bad` panicked: boom a");
}

#[test]
fn a_returned_error_is_treated_as_a_panic_is() {
    assert_contained(Job::new("bad", |_, _| Err("no")).writes(A), "job `bad` failed: no");
}

#[test]
fn a_panic_in_a_chunk_fails_its_job() {
    let job = Job::new("wide", |_, run| {
        run.workers().for_each(0..64, 1, |first, _| assert!(first != 40, "chunk"));
    });
    assert_contained(job.writes(A), "job `wide` panicked: chunk");
}

#[test]
fn a_failure_ends_a_repeating_group() {
    let group = Group::new("loop").repeat_while(Condition::new(|_| true)).with(panicking());
    assert_contained(group, "job `loop/bad` panicked: boom a");
}

#[test]
fn a_failing_condition_skips_its_group() {
    for rule in [Group::run_if, Group::repeat_while] {
        let group = Group::new("group").with(logging("member").writes(A));
        let test = Condition::fallible(|_, _| Err("no".into()));
        assert_contained(rule(group, test), "job `group` failed: no");
    }
}

#[test]
fn a_repeat_may_reach_the_limit_and_an_endless_one_fails() {
    let idle = Group::new("loop").with(Job::new("idle", |_, _| ()).writes(A));
    let full = plan_of([idle.clone().repeat_while(times(MAX_REPEATS))]);
    wakeful(&full).run(Workers::SERIAL, &CalledJobs::default()).unwrap();
    let message = Error::EndlessRepeat { group: "loop".into() }.to_string();
    assert_contained(idle.repeat_while(Condition::new(|_| true)), &message);
}

#[test]
fn the_run_after_a_panic_is_whole() {
    in_every_mode(|workers| {
        let mut calls = 0;
        let once = Job::new("once", move |_, _| {
            calls += 1;
            assert!(calls > 1);
        });
        let mut graph = wakeful(&plan_of([once.writes(A), logging("next").reads(A)]));
        let log = CalledJobs::default();
        assert!(matches!(graph.run(workers, &log), Err(Error::Panicked { .. })));
        graph.run(workers, &log).unwrap();
        assert_eq!(*log.lock().unwrap(), ["next"]);
    });
}

/// Panics as it drops.
#[derive(Debug, thiserror::Error)]
#[error("a bomb")]
struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("again");
    }
}

#[test]
fn a_payload_that_panics_as_it_drops_is_contained() {
    assert_eq!(contain_panic::<()>(|| panic_any(Bomb)).unwrap_err(), "(the panic carried no text)");
}

#[test]
fn the_earliest_chunks_panic_is_reported_and_later_payloads_may_panic_as_they_drop() {
    let job = Job::new("wide", |_, run| {
        run.workers().for_each(0..2000, 1, |first, _| match first {
            ..900 => {}
            900 => panic!("first"),
            _ => panic_any(Bomb),
        });
    });
    assert_contained(job.writes(A), "job `wide` panicked: first");
}

#[test]
fn a_panic_in_a_reduction_drops_every_result_and_is_the_one_that_serial_mode_meets() {
    in_every_mode(|workers| {
        let alive = Arc::new(());
        let map = |first, _| {
            assert!(first != 40, "map");
            (first, alive.clone())
        };
        let combine = |left, (right, _): (usize, _)| {
            assert!(right != 32 + 4, "combine");
            left
        };
        let panic = contain_panic(|| workers.reduce(0..64, 1, map, combine)).unwrap_err();
        assert_eq!((&*panic, Arc::strong_count(&alive)), ("combine", 1));
    });
}

#[test]
fn an_error_that_is_not_reported_may_panic_as_it_drops() {
    let later = |name| Job::new(name, |_, _| Err(Bomb));
    let group =
        Group::new("all").with(panicking()).with(later("one")).with(later("other").pinned());
    assert_contained(group, "job `all/bad` panicked: boom a");
}

fn holding(bomb: Bomb) -> impl FnMut(&(), &frameweave_jobs::Run<'_>) {
    move |(), _| _ = std::hint::black_box(&bomb)
}

#[test]
fn closures_that_all_panic_as_they_drop_make_one_panic() {
    let bomb = Bomb;
    let test = Condition::new(move |()| !bomb.to_string().is_empty());
    let group = Group::new("group").run_if(test).with(Job::new("any", holding(Bomb)));
    let plan = plan_of([group.with(Job::on_main_thread("local", holding(Bomb)))]);
    let graph = Graph::new(&plan);
    drop(plan);
    assert_eq!(contain_panic(|| drop(graph)).unwrap_err(), "again");
}

#[test]
fn a_closure_that_panics_when_it_is_dropped_at_home_fails_one_run() {
    let drop_elsewhere = || {
        let jobs = ["first", "second"].map(|name| Job::on_main_thread(name, holding(Bomb)));
        thread::spawn(move || drop(jobs)).join().unwrap();
    };
    drop_elsewhere();
    let mut graph = Graph::new(&Plan::new());
    let error = graph.run(Workers::SERIAL, &()).unwrap_err();
    assert_eq!(error.to_string(), "job `first` panicked: again");
    graph.run(Workers::SERIAL, &()).unwrap();
    // This thread ends with the closures still waiting to be dropped.
    thread::spawn(drop_elsewhere).join().unwrap();
}

#[test]
fn a_panic_in_the_paths_to_remove_leaves_the_plan_as_it_was() {
    let mut plan = plan_of([logging("a"), logging("b")]);
    let paths = ["a", "b"].into_iter().inspect(|&path| assert_eq!(path, "a"));
    assert!(contain_panic(|| plan.remove_all(paths)).is_err());
    assert_eq!(plan.walk().count(), 2);
}
