//! What overlaps, and on which thread it runs.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use frameweave_jobs::{Error, Graph, Group, Job, MAX_WORKERS, Plan, Pool, Workers};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::fixtures::{A, B, Meeting, in_every_mode, plan_of, times, wakeful};

fn guest(number: usize, party: usize) -> Job<Meeting> {
    Job::new(number.to_string(), move |meeting: &Meeting, _| meeting.attend(party))
}

fn run_often(plan: &Plan<Meeting>, workers: usize) {
    let (pool, mut graph) = (Pool::new(workers).unwrap(), wakeful(plan));
    (0..20).for_each(|_| graph.run(pool.workers(), &Meeting::default()).unwrap());
}

/// Jobs that each add 4950 to the data by `par_iter`, every fifth one on the main thread.
fn summing() -> Plan<AtomicUsize> {
    plan_of((0..20).map(|number| {
        let job = Job::new(number.to_string(), |total: &AtomicUsize, _| {
            total.fetch_add((0..100_usize).into_par_iter().sum(), Relaxed);
        });
        if number % 5 == 0 { job.pinned().writes(A) } else { job.reads(A) }
    }))
}

#[test]
fn readers_appenders_and_writers_of_other_keys_fill_every_worker() {
    for count in [2, 3, 8, 16] {
        let guests = || {
            let own = |number| A.numbered(number as u64);
            (0..count).map(move |n| guest(n, count).reads(A).appends(B).writes(own(n)))
        };
        run_often(&plan_of(guests()), count);
        let opener = Job::new("opener", |_: &Meeting, _| ()).writes(A);
        run_often(&plan_of([opener.clone()].into_iter().chain(guests())), count);
        run_often(&plan_of([opener.pinned()].into_iter().chain(guests())), count);
    }
}

#[test]
fn groups_are_no_barriers() {
    let pair = |name| Group::new(name).repeat_while(times(3)).with(guest(0, 4)).with(guest(1, 4));
    run_often(&plan_of([pair("left"), pair("right")]), 4);
    run_often(&plan_of(["early", "late"].map(|name| Group::new(name).with(guest(0, 2)))), 2);
}

#[test]
fn a_main_thread_job_overlaps_the_only_worker() {
    run_often(&plan_of([guest(0, 2).pinned(), guest(1, 2)]), 1);
}

#[test]
fn a_main_thread_job_runs_on_the_caller_and_need_not_be_send() {
    let (caller, calls) = (thread::current().id(), Rc::new(Cell::new(0)));
    let counter = calls.clone();
    let local = Job::on_main_thread("local", move |_: &(), _| {
        assert_eq!(thread::current().id(), caller);
        counter.set(counter.get() + 1);
    });
    let group = Group::new("loop").repeat_while(times(5));
    let plan = plan_of([group.with(Job::new("any", |_, _| ()).writes(A)).with(local.reads(A))]);
    in_every_mode(|workers| wakeful(&plan).run(workers, &()).unwrap());
    assert_eq!(calls.get(), 30);
}

#[test]
fn a_main_thread_job_that_another_thread_drops_is_dropped_at_home_after_the_next_run() {
    let captured = Rc::new(());
    let held = captured.clone();
    let local = Job::on_main_thread("local", move |_: &(), _| drop(held.clone()));
    thread::spawn(move || drop(local)).join().unwrap();
    assert_eq!(Rc::strong_count(&captured), 2);
    Graph::new(&Plan::new()).run(Workers::SERIAL, &()).unwrap();
    assert_eq!(Rc::strong_count(&captured), 1);
}

#[test]
fn a_main_thread_job_made_on_another_thread_fails_and_can_be_dropped() {
    let make = || {
        let held = Rc::new(());
        Job::on_main_thread("foreign", move |_: &(), _| drop(held.clone()))
    };
    let plan = plan_of([thread::spawn(make).join().unwrap()]);
    let error = Graph::new(&plan).run(Workers::SERIAL, &()).unwrap_err().to_string();
    assert!(error.contains("foreign") && error.contains("made on another thread"), "{error}");
}

#[test]
fn par_iter_and_wide_work_in_a_job_get_every_worker() {
    for count in [1, 2, 3, 8] {
        let attend = move |meeting: &Meeting| {
            assert!(thread::current().name().unwrap().starts_with("worker "));
            meeting.attend(count);
        };
        let by_rayon = Job::new("rayon", move |meeting: &Meeting, _| {
            (0..count).into_par_iter().with_max_len(1).for_each(|_| attend(meeting));
        });
        let wide = Job::new("wide", move |meeting: &Meeting, run| {
            run.workers().for_each(0..count, 1, |_, _| attend(meeting));
        });
        run_often(&plan_of([by_rayon.writes(A), wide.writes(A)]), count);
    }
}

#[test]
fn many_jobs_using_par_iter_do_not_deadlock() {
    let mut graph = wakeful(&summing());
    in_every_mode(|workers| {
        let total = AtomicUsize::new(0);
        (0..10).for_each(|_| graph.run(workers, &total).unwrap());
        assert_eq!(total.into_inner(), 10 * 20 * 4950);
    });
}

#[test]
fn callers_may_be_the_pools_own_threads_even_its_only_one() {
    for count in [1, 2, 3] {
        let pool = ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        let total = AtomicUsize::new(0);
        let run = |_| wakeful(&summing()).run(Workers::on(&pool), &total).unwrap();
        pool.install(|| (0..30).into_par_iter().for_each(run));
        assert_eq!(total.into_inner(), 30 * 20 * 4950);
    }
}

#[test]
fn a_job_may_run_another_graph_on_its_own_workers() {
    let plan = plan_of((0..6).map(|number| {
        let mut inner = wakeful(&summing());
        Job::new(number.to_string(), move |total, run| inner.run(run.workers(), total))
    }));
    in_every_mode(|workers| {
        let total = AtomicUsize::new(0);
        wakeful(&plan).run(workers, &total).unwrap();
        assert_eq!(total.into_inner(), 6 * 20 * 4950);
    });
}

#[test]
fn thousands_of_forking_rounds_do_not_overflow_the_stack() {
    let count = |name| Job::new(name, |calls: &AtomicUsize, _| _ = calls.fetch_add(1, Relaxed));
    let round = Group::new("round").with(count("a")).with(count("b")).with(count("c"));
    let mut graph = wakeful(&plan_of([round.repeat_while(times(10_000))]));
    in_every_mode(|workers| {
        let calls = AtomicUsize::new(0);
        graph.run(workers, &calls).unwrap();
        assert_eq!(calls.into_inner(), 30_000);
    });
}

#[test]
fn workers_rest_through_small_runs_and_return_for_large_ones() {
    type Probe = (Duration, Mutex<bool>);
    let job = Job::new("probe", |(length, on_worker): &Probe, _| {
        thread::sleep(*length);
        *on_worker.lock().unwrap() = rayon::current_thread_index().is_some();
    });
    let (pool, mut graph) = (Pool::new(2).unwrap(), Graph::new(&plan_of([job])));
    let mut used_worker = |length| {
        let probe = (length, Mutex::new(false));
        graph.run(pool.workers(), &probe).unwrap();
        probe.1.into_inner().unwrap()
    };
    assert!(used_worker(Duration::ZERO));
    // A busy machine can stretch any one run, but not one in every few.
    assert!((0..10_000).any(|_| !used_worker(Duration::ZERO)));
    used_worker(Duration::from_millis(2));
    assert!(used_worker(Duration::ZERO));
}

#[test]
fn dropping_a_pool_ends_its_threads() {
    static ENDED: AtomicUsize = AtomicUsize::new(0);
    struct Witness;
    impl Drop for Witness {
        fn drop(&mut self) {
            ENDED.fetch_add(1, Relaxed);
        }
    }
    thread_local!(static WITNESS: Witness = const { Witness });

    let (pool, meeting) = (Pool::new(4).unwrap(), Meeting::default());
    pool.workers().for_each(0..4, 1, |_, _| WITNESS.with(|_| meeting.attend(4)));
    drop(pool);
    assert_eq!(ENDED.load(Relaxed), 4);
}

#[test]
fn a_worker_count_out_of_range_is_refused() {
    for asked in [0, MAX_WORKERS + 1, usize::MAX] {
        assert!(matches!(Pool::new(asked), Err(Error::WorkerCount { count }) if count == asked));
    }
}

/// Recurses until it has used `bytes` of stack.
fn use_stack(bytes: usize) {
    fn descend(top: usize, bytes: usize) {
        let frame = black_box([0_u8; 512]);
        if top.abs_diff(frame.as_ptr().addr()) < bytes {
            descend(top, bytes);
        }
        black_box(&frame);
    }
    descend((&raw const bytes).addr(), bytes);
}

#[test]
fn a_job_has_8_mib_of_stack_or_as_much_as_was_set() {
    let mut graph = wakeful(&plan_of([Job::new("deep", |bytes: &usize, _| use_stack(*bytes))]));
    graph.run(Pool::new(2).unwrap().workers(), &(8 << 20)).unwrap();
    graph.run(Pool::with_stack_size(2, 20 << 20).unwrap().workers(), &(20 << 20)).unwrap();
}

#[test]
fn a_stack_size_out_of_range_is_refused() {
    for asked in [0, (1 << 20) - 1, (1 << 30) + 1, usize::MAX] {
        let refused = Pool::with_stack_size(1, asked);
        assert!(matches!(refused, Err(Error::StackSize { bytes }) if bytes == asked));
    }
}

#[test]
fn exactly_the_threads_below_the_limit_take_part() {
    let pool = Pool::new(8).unwrap();
    for limit in [3, 8, 1, 2, 1, 5] {
        pool.set_limit(limit);
        let meetings = (0..limit).map(|number| guest(number, limit));
        wakeful(&plan_of(meetings)).run(pool.workers(), &Meeting::default()).unwrap();

        // A thread that was awake as the limit fell may help once more, so it can spoil one run.
        let highest = |highest: &AtomicUsize, run: &frameweave_jobs::Run<'_>| {
            let note = || _ = highest.fetch_max(rayon::current_thread_index().unwrap(), Relaxed);
            assert_eq!(run.workers().count(), 8);
            run.workers().for_each(0..64, 1, |_, _| note());
            (0..64).into_par_iter().for_each(|_| note());
        };
        let jobs = (0..16).map(|number| Job::new(number.to_string(), highest));
        let mut graph = wakeful(&plan_of(jobs));
        let spoilt = (0..30).filter(|_| {
            let highest = AtomicUsize::new(0);
            graph.run(pool.workers(), &highest).unwrap();
            highest.into_inner() >= limit
        });
        assert!(spoilt.count() <= 8 - limit);
    }
}

#[test]
fn a_limit_that_changes_before_every_run_loses_no_work() {
    let (pool, mut graph, total) =
        (Pool::new(6).unwrap(), wakeful(&summing()), AtomicUsize::new(0));
    for run in 0..200 {
        pool.set_limit(run * 5 % 8);
        graph.run(pool.workers(), &total).unwrap();
    }
    assert_eq!(total.into_inner(), 200 * 20 * 4950);
}

#[test]
fn a_broadcast_reaches_the_threads_past_the_limit() {
    let pool = Pool::new(4).unwrap();
    pool.set_limit(1);
    let job =
        Job::new("all", |_: &(), _| assert_eq!(rayon::broadcast(|it| it.index()), [0, 1, 2, 3]));
    let mut graph = wakeful(&plan_of([job]));
    (0..3).for_each(|_| graph.run(pool.workers(), &()).unwrap());
}
