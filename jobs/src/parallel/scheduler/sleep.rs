//! How idle workers sleep and are woken. `tests/loom.rs` checks this very file.
//!
//! **No work is missed.** One side adds work, fences, and reads `wakeable`. The other raises
//! `wakeable`, fences, and looks for work. Whichever fence comes second sees the other side's
//! write, so either the first wakes a worker or the second stays awake.
//!
//! **Rayon's work is found too.** Rayon cannot wake a worker that sleeps here. So while any worker
//! is awake, and may be in a `par_iter`, one sleeper is the *poller*: it wakes on a timer to look.
//! Whoever leaves the sleepers without a poller notifies one of them to take that over. Once all
//! workers sleep, no timer runs.
//!
//! **A limit loses no work.** A thread whose index is not below the limit *stands by*: it stops
//! counting as a worker, and waits apart from the sleepers. It may have just been woken for work,
//! so it first wakes another in its place. The limit is at least 1, so there always is another.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use super::sync::{AtomicUsize, Condvar, Mutex, MutexGuard, fence};

pub(super) struct Sleep {
    /// A copy of `asleep + absent`, so that waking takes no lock when every worker is awake.
    wakeable: AtomicUsize,
    counts: Mutex<Counts>,
    changed: Condvar,
    /// Written under the lock. A thread that reads an old value without the lock only helps once
    /// more, or asks again in `stand_by`.
    limit: AtomicUsize,
    /// Wakes the threads that stand by.
    limit_raised: Condvar,
}

#[derive(Default)]
struct Counts {
    /// Threads in the scheduler's loop, awake or asleep.
    workers: usize,
    /// Sleeping workers that have not been told to wake.
    asleep: usize,
    /// Wake-ups that no sleeper has taken yet. Any sleeper may take one.
    wake_ups: usize,
    /// Threads of a host's pool that are neither in the loop nor invited to it.
    absent: usize,
    has_poller: bool,
}

/// How the poller looks for rayon's work.
#[derive(Clone, Copy)]
pub(super) struct Polling {
    pub(super) interval: Duration,
    /// Whether a sleeper that takes over looks at once. The last poller has probably found work.
    pub(super) is_eager: bool,
}

/// Why a sleep ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Woken {
    ForWork,
    ToPoll,
    /// The thread no longer counts as a worker, and must leave the loop.
    ToLeave,
}

impl Sleep {
    pub(super) fn new() -> Self {
        Self {
            wakeable: AtomicUsize::new(0),
            counts: Mutex::default(),
            changed: Condvar::new(),
            limit: AtomicUsize::new(usize::MAX),
            limit_raised: Condvar::new(),
        }
    }

    /// Counts the calling thread as a worker that is awake.
    pub(super) fn enter(&self) {
        let mut counts = self.lock();
        counts.workers += 1;
        self.unlock(counts);
    }

    /// Counts threads that [`wake`](Self::wake) is to have invited.
    pub(super) fn add_absent(&self, count: usize) {
        let mut counts = self.lock();
        counts.absent += count;
        self.wakeable.store(counts.asleep + counts.absent, Relaxed);
    }

    /// Wakes up to `count` workers, for work that the caller has just added. Returns the number of
    /// absent threads, which the caller must invite.
    pub(super) fn wake(&self, count: usize) -> usize {
        // Pairs with the fence in `sleep`: see the top of this file.
        fence(SeqCst);
        if self.wakeable.load(Relaxed) == 0 {
            return 0;
        }
        let mut counts = self.lock();
        let (woken, absent) = (count.min(counts.asleep), std::mem::take(&mut counts.absent));
        counts.asleep -= woken;
        counts.wake_ups += woken;
        self.wakeable.store(counts.asleep, Relaxed);
        drop(counts);
        (0..woken).for_each(|_| self.changed.notify_one());
        absent
    }

    /// Has every sleeper, and every thread that stands by, ask its `must_leave` again.
    pub(super) fn notify_all(&self) {
        drop(self.lock());
        self.changed.notify_all();
        self.limit_raised.notify_all();
    }

    /// How many threads may work: `usize::MAX` until it is set.
    pub(super) fn limit(&self) -> usize {
        self.limit.load(Relaxed)
    }

    /// Lets only the threads with an index below `limit` work, which must be at least 1.
    pub(super) fn set_limit(&self, limit: usize) {
        let mut counts = self.lock();
        if self.limit.swap(limit, Relaxed) < limit {
            drop(counts);
            self.limit_raised.notify_all();
        } else {
            // All sleepers wake now, or later wake-ups would go round those that are to stand by.
            counts.wake_ups += std::mem::take(&mut counts.asleep);
            self.unlock(counts);
            self.changed.notify_all();
        }
    }

    /// Waits until `index` is below the limit, and calls `poll` after each `interval` until then.
    /// Returns false if the thread `must_leave` the loop instead.
    pub(super) fn stand_by(
        &self,
        index: usize,
        has_work: impl FnOnce() -> bool,
        must_leave: impl Fn() -> bool,
        interval: Duration,
        poll: impl Fn(),
    ) -> bool {
        let mut counts = self.lock();
        counts.workers -= 1;
        self.unlock(counts);
        // Whoever woke this thread had added its work before it took the lock.
        if has_work() {
            self.wake(1);
        }
        let mut counts = self.lock();
        while index >= self.limit() {
            if must_leave() {
                return false;
            }
            let waited = self.limit_raised.wait_timeout(counts, interval);
            let timeout;
            (counts, timeout) = waited.unwrap_or_else(PoisonError::into_inner);
            if timeout.timed_out() {
                drop(counts);
                poll();
                counts = self.lock();
            }
        }
        counts.workers += 1;
        self.unlock(counts);
        true
    }

    /// Sleeps, unless `has_work`. A thread that `must_leave` does so rather than sleep.
    pub(super) fn sleep(
        &self,
        has_work: impl FnOnce() -> bool,
        must_leave: impl Fn() -> bool,
        polling: Polling,
    ) -> Woken {
        let mut counts = self.lock();
        counts.asleep += 1;
        self.wakeable.store(counts.asleep + counts.absent, Relaxed);
        // Pairs with the fence in `wake`: see the top of this file.
        fence(SeqCst);
        if has_work() {
            counts.asleep -= 1;
            self.unlock(counts);
            return Woken::ForWork;
        }

        let mut is_poll_due = false;
        let woken = loop {
            let is_any_awake = counts.asleep < counts.workers;
            if counts.wake_ups > 0 {
                counts.wake_ups -= 1;
                break Woken::ForWork;
            } else if must_leave() {
                counts.asleep -= 1;
                counts.workers -= 1;
                counts.absent += 1;
                break Woken::ToLeave;
            } else if counts.has_poller || !is_any_awake {
                counts = self.changed.wait(counts).unwrap_or_else(PoisonError::into_inner);
                is_poll_due = polling.is_eager;
            } else if is_poll_due {
                counts.asleep -= 1;
                break Woken::ToPoll;
            } else {
                counts.has_poller = true;
                let waited = self.changed.wait_timeout(counts, polling.interval);
                let timeout;
                (counts, timeout) = waited.unwrap_or_else(PoisonError::into_inner);
                counts.has_poller = false;
                is_poll_due = timeout.timed_out();
            }
        };
        self.unlock(counts);
        woken
    }

    fn lock(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notifies a sleeper if one has to become the poller.
    fn unlock(&self, counts: MutexGuard<'_, Counts>) {
        self.wakeable.store(counts.asleep + counts.absent, Relaxed);
        let must_notify = counts.asleep > 0 && !counts.has_poller;
        drop(counts);
        if must_notify {
            self.changed.notify_one();
        }
    }
}
