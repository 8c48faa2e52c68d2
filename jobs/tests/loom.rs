//! The executor's own synchronisation, under every interleaving and weak ordering that loom knows.

#[path = "../src/run/protocol.rs"]
mod protocol;

/// What `protocol` is built from, in loom's types.
mod sync {
    use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

    pub(crate) use loom::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, fence};

    /// A set of small numbers in one word. It orders no more than a push before its pop, so that
    /// it cannot hide a missing fence as a lock would.
    pub(crate) struct ArrayQueue<T>(AtomicU32, std::marker::PhantomData<T>);

    impl ArrayQueue<u32> {
        pub(crate) fn new(_capacity: usize) -> Self {
            Self(AtomicU32::new(0), std::marker::PhantomData)
        }

        pub(crate) fn push(&self, item: u32) -> Result<(), u32> {
            if self.0.fetch_or(1 << item, Release) & 1 << item == 0 { Ok(()) } else { Err(item) }
        }

        pub(crate) fn pop(&self) -> Option<u32> {
            let without_lowest = |set: u32| Some(set & set.checked_sub(1)?);
            self.0.fetch_update(Acquire, Relaxed, without_lowest).ok().map(u32::trailing_zeros)
        }

        pub(crate) fn is_empty(&self) -> bool {
            self.0.load(Relaxed) == 0
        }
    }
}

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use loom::thread;
use protocol::{Countdown, ReadyQueue};
use sync::AtomicU32;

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

/// A pool task's whole life. Returns the vertices that it took.
fn drain(queue: &ReadyQueue, limit: usize) -> Vec<u32> {
    std::iter::from_fn(|| queue.next_or_leave(limit)).collect()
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
fn work_queued_as_the_last_task_leaves_is_not_stranded() {
    loom::model(|| {
        let queue = ReadyQueue::new(2);
        queue.push(0);
        assert!(queue.recruit(1));
        assert_eq!(queue.pop(), Some(0));
        let taken = side_by_side(2, move |number| {
            let is_task = number == 1 || {
                queue.push(1);
                queue.recruit(1)
            };
            if is_task { drain(&queue, 1) } else { Vec::new() }
        });
        assert_eq!(taken.concat(), [1]);
    });
}

#[test]
fn racing_producers_get_each_vertex_run_once_and_every_place_back() {
    for limit in [1, 2] {
        loom::model(move || {
            let queue = Arc::new(ReadyQueue::new(2));
            let shared = queue.clone();
            let produce = move |number| {
                shared.push(number);
                if shared.recruit(limit) { drain(&shared, limit) } else { Vec::new() }
            };
            let mut taken = side_by_side(2, produce).concat();
            taken.sort_unstable();
            assert_eq!(taken, [0, 1]);

            queue.push(0);
            assert_eq!((0..3).filter(|_| queue.recruit(limit)).count(), limit);
        });
    }
}

#[test]
fn racing_recruiters_stay_within_the_limit() {
    loom::model(|| {
        let queue = ReadyQueue::new(1);
        queue.push(0);
        let recruited = side_by_side(3, move |_| usize::from(queue.recruit(2)));
        assert_eq!(recruited.iter().sum::<usize>(), 2);
    });
}
