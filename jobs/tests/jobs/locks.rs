//! Jobs that share a lock. Each program here is right in serial mode, and must not hang on workers.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use frameweave_jobs::{Job, Plan, Pool, Workers};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::fixtures::{A, Meeting, plan_of, wakeful};

const RUNS: usize = 100;

type Tally = Mutex<usize>;

/// The runs that have ended, in any test here. A slow machine still makes this rise.
static PROGRESS: AtomicUsize = AtomicUsize::new(0);

fn run_often<C: Sync>(plan: &Plan<C>, workers: Workers<'_>, data: &C) {
    let mut graph = wakeful(plan);
    for _ in 0..RUNS {
        graph.run(workers, data).unwrap();
        PROGRESS.fetch_add(1, Relaxed);
    }
}

/// Fails the test, rather than hang it, if a minute passes in which neither it nor any run ends.
fn watched(test: impl FnOnce() + Send + 'static) {
    let (alive, ended) = mpsc::channel::<()>();
    let thread = thread::spawn(move || {
        let _alive = alive;
        test();
    });
    let mut progress = PROGRESS.load(Relaxed);
    while ended.recv_timeout(Duration::from_secs(60)) == Err(RecvTimeoutError::Timeout) {
        let before = std::mem::replace(&mut progress, PROGRESS.load(Relaxed));
        assert!(progress > before, "a deadlock");
    }
    thread.join().unwrap();
}

fn hosts_pool(count: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(count).build().unwrap()
}

fn on_own_pools(check: impl Fn(Workers<'_>) + Send + 'static) {
    watched(move || [1, 2, 4, 16].into_iter().for_each(|n| check(Pool::new(n).unwrap().workers())));
}

fn on_all_pools(check: fn(Workers<'_>)) {
    on_own_pools(check);
    watched(move || [1, 2, 4, 16].into_iter().for_each(|n| check(Workers::on(&hosts_pool(n)))));
}

/// A few microseconds of work.
fn toil() {
    black_box((0..2000).fold(black_box(1.5_f32), |x, _| (x + 1.0).sqrt()));
}

fn count(tally: &Tally) {
    *tally.lock().unwrap_or_else(PoisonError::into_inner) += 1;
}

/// A job that counts once, and holds the lock over `work`.
fn holder(work: impl Fn(Workers<'_>) + Send + 'static) -> Job<Tally> {
    Job::new("holder", move |tally: &Tally, run| {
        let mut held = tally.lock().unwrap();
        work(run.workers());
        *held += 1;
    })
}

fn pass(workers: Workers<'_>) {
    workers.for_each(0..24, 1, |_, _| toil());
}

fn par_iter(_: Workers<'_>) {
    (0..24).into_par_iter().for_each(|_| toil());
}

/// `holder`, and four jobs like `other`. Two of those become ready while `holder` is under way.
fn beside(holder: Job<Tally>, other: fn(&Tally, Workers<'_>)) -> Plan<Tally> {
    let other = |name| Job::new(name, move |tally: &Tally, run| other(tally, run.workers()));
    let delay = Job::new("delay", |_: &Tally, _| (0..3).for_each(|_| toil())).writes(A);
    plan_of([holder, delay, other("a"), other("b"), other("c").reads(A), other("d").reads(A)])
}

fn assert_counts(plan: &Plan<Tally>, workers: Workers<'_>, each_run: usize) {
    let tally = Tally::default();
    run_often(plan, workers, &tally);
    assert_eq!(tally.into_inner().unwrap(), each_run * RUNS);
}

fn count_once(tally: &Tally, _: Workers<'_>) {
    count(tally);
}

fn count_in_chunks(tally: &Tally, workers: Workers<'_>) {
    workers.for_each(0..3, 1, |_, _| count(tally));
}

#[test]
fn a_lock_held_over_a_pass_may_be_taken_by_other_jobs_and_their_chunks() {
    on_all_pools(|workers| {
        assert_counts(&beside(holder(pass), count_once), workers, 5);
        assert_counts(&beside(holder(pass), count_in_chunks), workers, 13);
    });
}

#[test]
fn a_lock_held_over_a_pass_may_be_taken_in_another_jobs_par_iter() {
    let in_par_iter: fn(&Tally, Workers<'_>) =
        |tally, _| (0..3).into_par_iter().for_each(|_| count(tally));
    on_own_pools(move |workers| assert_counts(&beside(holder(pass), in_par_iter), workers, 13));
}

#[test]
fn a_lock_held_over_par_iter_may_be_taken_by_other_jobs_and_their_chunks() {
    on_own_pools(|workers| {
        assert_counts(&beside(holder(par_iter), count_once), workers, 5);
        assert_counts(&beside(holder(par_iter), count_in_chunks), workers, 13);
    });
}

#[test]
fn a_main_thread_job_ends_its_pass_while_every_worker_waits_for_its_lock() {
    on_all_pools(|workers| assert_counts(&beside(holder(pass).pinned(), count_once), workers, 5));
}

#[test]
fn a_chunk_may_hold_a_lock_over_a_nested_pass() {
    on_all_pools(|workers| {
        let nested = Job::new("nested", |tally: &Tally, run| {
            let workers = run.workers();
            workers.for_each(0..4, 1, |_, _| {
                let mut held = tally.lock().unwrap();
                workers.for_each(0..4, 1, |_, _| toil());
                *held += 1;
            });
        });
        assert_counts(&beside(nested, count_once), workers, 8);
    });
}

#[test]
fn a_lock_may_be_held_over_a_graph_that_a_job_runs() {
    on_all_pools(|workers| {
        for is_pinned in [false, true] {
            let wide = |name| Job::new(name, |(): &(), run| pass(run.workers()));
            let inner = Mutex::new(wakeful(&plan_of([wide("one"), wide("other")])));
            let outer = holder(move |workers| inner.lock().unwrap().run(workers, &()).unwrap());
            let outer = if is_pinned { outer.pinned() } else { outer };
            assert_counts(&beside(outer, count_once), workers, 5);
        }
    });
}

#[test]
fn graphs_that_share_a_pool_may_share_a_lock() {
    on_all_pools(|workers| {
        let tally = Tally::default();
        let run = || run_often(&beside(holder(pass), count_in_chunks), workers, &tally);
        thread::scope(|scope| (0..2).for_each(|_| _ = scope.spawn(run)));
        assert_eq!(tally.into_inner().unwrap(), 2 * 13 * RUNS);
    });
}

#[test]
fn a_pass_outside_any_job_ends_though_every_worker_waits_for_its_callers_lock() {
    watched(|| {
        let (pool, tally, meeting) = (Pool::new(2).unwrap(), Tally::default(), Meeting::default());
        let held = tally.lock().unwrap();
        thread::scope(|scope| {
            scope.spawn(|| {
                pool.workers().for_each(0..2, 1, |_, _| {
                    meeting.attend(3);
                    count(&tally);
                });
            });
            meeting.attend(3);
            assert_eq!(pool.workers().reduce(0..9, 1, |first, _| first, |a, b| a + b), Some(36));
            drop(held);
        });
    });
}

#[test]
fn no_job_starts_on_a_thread_that_waits_in_another_jobs_par_iter() {
    thread_local!(static IS_IN_JOB: Cell<bool> = const { Cell::new(false) });
    on_all_pools(|workers| {
        let job = |number: u64| {
            let job = Job::new(number.to_string(), |calls: &AtomicUsize, run| {
                assert!(!IS_IN_JOB.replace(true), "one job started inside another");
                par_iter(run.workers());
                IS_IN_JOB.set(false);
                calls.fetch_add(1, Relaxed);
            });
            let job = job.writes(A.numbered(number % 3));
            if number == 1 { job.pinned() } else { job }
        };
        let calls = AtomicUsize::new(0);
        run_often(&plan_of((0..6).map(job)), workers, &calls);
        assert_eq!(calls.into_inner(), 6 * RUNS);
    });
}

/// One job's thread waits in `join` until a second graph's job has run. That thread is likely to
/// be offered the job first, and has to pass it on to the pool's third thread.
#[test]
fn a_job_that_a_waiting_thread_turns_down_goes_to_a_free_one() {
    let check = |workers: Workers<'_>| {
        let meetings: [Meeting; 3] = Default::default();
        let waiting = Job::new("waiting", |[stolen, waits, ran]: &[Meeting; 3], _| {
            let stolen_half = || {
                stolen.attend(2);
                waits.attend(2);
                ran.attend(2);
            };
            rayon::join(|| stolen.attend(2), stolen_half);
        });
        let late = Job::new("late", |[_, _, ran]: &[Meeting; 3], _| ran.attend(2));
        thread::scope(|scope| {
            scope.spawn(|| wakeful(&plan_of([waiting])).run(workers, &meetings).unwrap());
            meetings[1].attend(2);
            // A run that ends sends a host's idle threads back to rayon.
            wakeful(&Plan::new()).run(workers, &()).unwrap();
            thread::sleep(Duration::from_millis(2));
            wakeful(&plan_of([late])).run(workers, &meetings).unwrap();
        });
    };
    watched(move || {
        let (own, hosts) = (Pool::new(3).unwrap(), hosts_pool(3));
        (0..20).for_each(|_| [own.workers(), Workers::on(&hosts)].into_iter().for_each(check));
    });
}
