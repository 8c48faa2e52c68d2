//! The executor's own synchronisation, under every interleaving and weak ordering that loom knows.

#![allow(dead_code, reason = "the modules also have what only the real scheduler needs")]

#[path = "../src/run/countdown.rs"]
mod countdown;
#[path = "../src/parallel/pass/cursors.rs"]
mod cursors;
#[path = "../src/parallel/scheduler/sleep.rs"]
mod sleep;
#[path = "../src/parallel/scheduler/work_list.rs"]
mod work_list;

/// What those modules are built from, in loom's types.
mod sync {
    pub(crate) use loom::sync::atomic::{
        AtomicBool, AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, fence,
    };
    pub(crate) use loom::sync::{Condvar, Mutex, MutexGuard};

    /// One round is enough, since loom tries it at every moment.
    pub(crate) fn spin_until(mut condition: impl FnMut() -> bool) -> bool {
        condition()
    }
}

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use countdown::Countdown;
use cursors::Cursor;
use loom::cell::Cell;
use loom::thread;
use sleep::{Polling, Sleep, Woken};
use sync::{AtomicBool, AtomicU32};
use work_list::{Flag, WorkList};

/// Loom's timed waits never time out, so no poll can hide a lost wake-up.
const POLLING: Polling = Polling { interval: Duration::MAX, is_eager: false };

/// As `loom::model`, for a test that is too large for every interleaving.
fn with_few_preemptions(test: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(2);
    builder.check(test);
}

/// Plain memory: loom fails the test if two threads use it with no order between them.
struct Unguarded(Cell<u32>);

// SAFETY: loom runs one thread at a time, and reports any access that would be a race.
#[allow(unsafe_code)]
unsafe impl Sync for Unguarded {}

impl Unguarded {
    fn new() -> Self {
        Self(Cell::new(0))
    }

    fn add_one(&self) -> u32 {
        self.0.replace(self.0.get() + 1) + 1
    }
}

fn countdown(expected: usize) -> Countdown {
    let mut countdown = Countdown::new();
    assert!(countdown.expects_none());
    (0..expected).for_each(|_| countdown.expect_one_more());
    countdown
}

/// Runs `work` on `count` threads, and returns what each one did.
fn side_by_side<T: 'static>(count: u32, work: impl Fn(u32) -> T + 'static) -> Vec<T> {
    let work = std::rc::Rc::new(work);
    let spawn = |number| {
        let work = work.clone();
        thread::spawn(move || work(number))
    };
    let others: Vec<_> = (1..count).map(spawn).collect();
    [work(0)].into_iter().chain(others.into_iter().map(|other| other.join().unwrap())).collect()
}

#[test]
fn one_arrival_is_last_and_sees_what_the_others_wrote() {
    loom::model(|| {
        let (countdown, written) = (countdown(3), [0; 3].map(AtomicU32::new));
        let seen = side_by_side(3, move |number| {
            written[number as usize].store(1, Relaxed);
            countdown.arrive().then(|| written.iter().map(|cell| cell.load(Relaxed)).sum::<u32>())
        });
        assert_eq!(seen.into_iter().flatten().collect::<Vec<_>>(), [3]);
    });
}

#[test]
fn a_failure_reaches_the_last_arrival_and_not_the_next_round() {
    loom::model(|| {
        let countdown = Arc::new(countdown(2));
        for fails in [true, false] {
            let countdown = countdown.clone();
            let seen = side_by_side(2, move |number| {
                if fails && number == 1 {
                    countdown.mark_failed();
                }
                countdown.arrive().then(|| countdown.take_failed())
            });
            assert_eq!(seen.into_iter().flatten().collect::<Vec<_>>(), [fails]);
        }
    });
}

#[test]
fn each_block_runs_once_and_before_its_owner_goes_on() {
    with_few_preemptions(|| {
        let list = Arc::new(WorkList::new(1));
        let helpers = [(); 2].map(|()| {
            let list = list.clone();
            thread::spawn(move || list.help())
        });
        let (cursors, blocks) = ([0..1, 1..2].map(Cursor::new), [(); 2].map(|()| Unguarded::new()));
        let run = |first| cursors::claim_all(&cursors, first, |block| _ = blocks[block].add_one());
        let help = |_: Flag<'_>| {
            run(1);
            true
        };
        assert!(list.publish(&help, |flag| {
            flag.raise();
            run(0);
        }));
        assert_eq!(blocks.each_ref().map(Unguarded::add_one), [2, 2]);
        helpers.into_iter().for_each(|helper| _ = helper.join().unwrap());
    });
}

#[test]
fn a_late_helper_never_touches_withdrawn_work_even_when_the_slot_is_reused() {
    with_few_preemptions(|| {
        let (list, data) = (Arc::new(WorkList::new(1)), [(); 2].map(|()| Unguarded::new()));
        let helper = {
            let list = list.clone();
            thread::spawn(move || list.help())
        };
        for data in &data {
            data.add_one();
            let help = |flag: Flag<'_>| {
                flag.raise();
                data.add_one() == 2
            };
            assert!(list.publish(&help, |flag| flag.raise()));
            data.add_one();
            assert!(!list.needs_help());
        }
        assert_ne!(helper.join().unwrap(), Some(false));
    });
}

#[test]
fn a_slot_has_one_owner_at_a_time() {
    loom::model(|| {
        let (list, data) = (WorkList::new(1), Unguarded::new());
        let publish = move |_| list.publish(&|_| true, |_| _ = data.add_one());
        assert!(side_by_side(2, publish).contains(&true));
    });
}

/// The owner queues `jobs` one by one, and waits until sleepy workers have run them all. Loom fails
/// the test if that wait never ends. The owner first sets the `limit`, if there is one.
fn queue_for_sleepy_workers(workers: usize, jobs: u32, limit: Option<usize>) {
    let scheduler = Arc::new((WorkList::new(1), Sleep::new(), AtomicBool::new(false)));
    let start_worker = |index| {
        let scheduler = scheduler.clone();
        thread::spawn(move || {
            let (list, sleep, is_over) = &*scheduler;
            sleep.enter();
            let (has_work, must_leave) = (|| list.needs_help(), || is_over.load(Relaxed));
            while sleep.sleep(has_work, must_leave, POLLING) != Woken::ToLeave {
                if limit.is_some()
                    && index >= sleep.limit()
                    && !sleep.stand_by(index, has_work, must_leave, Duration::MAX, || ())
                {
                    break;
                }
                if list.help().is_none() {
                    thread::yield_now();
                }
            }
        })
    };
    let threads: Vec<_> = (0..workers).map(start_worker).collect();

    let (list, sleep, is_over) = &*scheduler;
    // The queue orders nothing, so that it cannot hide a missing fence as a lock would.
    let (queued, done, owner) = (AtomicU32::new(0), AtomicU32::new(0), loom::sync::Notify::new());
    let announce = |flag: Flag<'_>| {
        flag.raise();
        sleep.wake(1);
    };
    let help = |flag: Flag<'_>| {
        while queued.fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1)).is_ok() {
            if done.fetch_add(1, Relaxed) + 1 == jobs {
                owner.notify();
            }
        }
        flag.lower();
        if queued.load(Relaxed) > 0 {
            announce(flag);
        }
        true
    };
    list.publish(&help, |flag| {
        limit.into_iter().for_each(|limit| sleep.set_limit(limit));
        for _ in 0..jobs {
            queued.fetch_add(1, Relaxed);
            announce(flag);
        }
        while done.load(Relaxed) < jobs {
            owner.wait();
        }
    });
    is_over.store(true, Relaxed);
    sleep.notify_all();
    threads.into_iter().for_each(|thread| thread.join().unwrap());
}

#[test]
fn a_job_queued_as_the_only_worker_gives_up_or_falls_asleep_is_not_stranded() {
    with_few_preemptions(|| queue_for_sleepy_workers(1, 2, None));
}

#[test]
fn a_wake_up_is_not_lost_between_the_poller_and_another_sleeper() {
    with_few_preemptions(|| queue_for_sleepy_workers(2, 1, None));
}

#[test]
fn a_wake_up_that_goes_to_a_thread_past_the_limit_is_passed_on() {
    with_few_preemptions(|| queue_for_sleepy_workers(2, 1, Some(1)));
}

#[test]
fn a_thread_that_stands_by_never_misses_a_raised_limit() {
    loom::model(|| {
        let sleep = Sleep::new();
        sleep.set_limit(1);
        sleep.enter();
        side_by_side(2, move |number| match number {
            0 => sleep.set_limit(2),
            _ => assert!(sleep.stand_by(1, || false, || false, Duration::MAX, || ())),
        });
    });
}

#[test]
fn a_hosts_thread_that_leaves_as_work_is_added_either_stays_or_is_invited_again() {
    loom::model(|| {
        let (sleep, has_work) = (Sleep::new(), AtomicBool::new(false));
        sleep.enter();
        let is_served = side_by_side(2, move |number| match number {
            0 => sleep.sleep(|| has_work.load(Relaxed), || true, POLLING) == Woken::ForWork,
            _ => {
                has_work.store(true, Relaxed);
                sleep.wake(1) == 1
            }
        });
        assert_eq!(is_served.iter().filter(|&&served| served).count(), 1);
    });
}
