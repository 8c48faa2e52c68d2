//! The loop that workers run, and the one way to give them work.
//!
//! A pass or a run of a graph is [`SharedWork`]. Its owner publishes it on a list, does its own
//! part, and waits for the helpers to leave. An idle worker helps with whatever on the list needs
//! it, spins briefly when nothing does, and then sleeps.
//!
//! Only the loop takes work from the list, and only when the thread has nothing else under way.
//! That is what keeps a job from starting on top of another one, whose locks it might need.
//!
//! The threads are rayon's, and an idle worker also runs rayon's tasks, so a job's `par_iter` gets
//! help. The threads of a [`Pool`](crate::Pool) never leave the loop. Those of a host's pool go
//! back to rayon rather than sleep, as `host` describes.

mod host;
mod sleep;
mod work_list;

/// What the protocols are built from. The loom test builds them from loom's types instead.
pub(super) mod sync {
    pub(crate) use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize, fence};
    pub(crate) use std::sync::{Condvar, Mutex, MutexGuard};
    use std::time::{Duration, Instant};

    /// About what it costs to sleep and be woken, and longer than most gaps between passes.
    const SPIN: Duration = Duration::from_micros(50);

    /// Tests `condition` until it holds, and returns false if that takes too long. Each round
    /// yields, so that with more threads than cores the time goes to those that have work.
    pub(crate) fn spin_until(mut condition: impl FnMut() -> bool) -> bool {
        let mut start = None;
        while !condition() {
            if start.get_or_insert_with(Instant::now).elapsed() > SPIN {
                return false;
            }
            std::thread::yield_now();
        }
        true
    }
}

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, Yield};

use super::other_threads::RayonTime;
use sleep::{Polling, Sleep, Woken};
use work_list::{Flag, WorkList};

/// The most runs and passes that a pool helps with at once. Further ones run on their callers.
const MOST_PUBLISHED: u32 = 64;

/// A thread wakes at most this many others, and they wake more, so that no one thread pays for all.
const WAKE_FAN_OUT: usize = 2;

/// Polling costs CPU time, so it is slow until a pool has been seen to have rayon tasks.
const SLOW_POLLING: Polling = Polling { interval: Duration::from_millis(1), is_eager: false };
const FAST_POLLING: Polling = Polling { interval: Duration::from_micros(30), is_eager: true };

/// How often a thread that stands by looks for a `rayon::broadcast`, which waits for every thread.
const STANDBY_POLLING: Duration = Duration::from_millis(100);

/// How long work waits for a host's threads before they are invited again.
const REPEAT_INVITATION: Duration = Duration::from_millis(1);

/// Work that any number of threads can take part in.
pub(crate) trait SharedWork: Sync {
    /// How many more threads it could use now.
    fn demand(&self) -> usize;

    /// Works on it until there is nothing more for this thread to take.
    fn help(&self, published: Published<'_>);
}

/// The state that the workers of one pool share.
pub(crate) struct Scheduler {
    list: WorkList,
    sleep: Sleep,
    is_on_host_pool: bool,
    /// Rises to ask the workers to leave the loop: when a `Pool` drops, or a run on a host's pool
    /// ends. `Relaxed`, since sleepers read it under a lock that `dismiss` takes afterwards.
    dismissals: AtomicU64,
    /// Only a hint, and so `Relaxed`.
    has_had_rayon_tasks: AtomicBool,
    pub(super) rayon_time: RayonTime,
}

impl Scheduler {
    /// A scheduler for a pool whose threads all call [`work`](Self::work) as they start.
    pub(crate) fn new() -> Self {
        Self {
            list: WorkList::new(MOST_PUBLISHED),
            sleep: Sleep::new(),
            is_on_host_pool: false,
            dismissals: AtomicU64::new(0),
            has_had_rayon_tasks: AtomicBool::new(false),
            rayon_time: RayonTime::default(),
        }
    }

    /// The loop of a `Pool`'s thread `index`, which returns only after [`dismiss`](Self::dismiss).
    pub(crate) fn work(&self, index: usize) {
        let _busy = Busy::begin();
        let is_dismissed = || self.dismissals.load(Relaxed) > 0;
        let is_spare = || index >= self.sleep.limit();
        let work_once = || self.list.help().is_some() || self.run_rayon_task();
        self.sleep.enter();
        loop {
            while !is_spare() && sync::spin_until(|| is_spare() || work_once()) {}
            if is_spare() {
                let (has_work, poll) = (|| self.list.needs_help(), || _ = rayon::yield_local());
                if self.sleep.stand_by(index, has_work, is_dismissed, STANDBY_POLLING, poll) {
                    continue;
                }
                return;
            }
            loop {
                let is_fast = self.has_had_rayon_tasks.load(Relaxed);
                let polling = if is_fast { FAST_POLLING } else { SLOW_POLLING };
                match self.sleep.sleep(|| self.list.needs_help(), is_dismissed, polling) {
                    Woken::ToLeave => return,
                    Woken::ToPoll if !is_spare() && !work_once() => {}
                    Woken::ToPoll | Woken::ForWork => break,
                }
            }
        }
    }

    /// Lets only the first `limit` threads work, which must be at least 1.
    pub(crate) fn set_limit(&self, limit: usize) {
        if limit != self.sleep.limit() {
            self.sleep.set_limit(limit);
        }
    }

    /// Has every worker leave the loop once it is idle.
    pub(crate) fn dismiss(&self) {
        self.dismissals.fetch_add(1, Relaxed);
        self.sleep.notify_all();
    }

    fn run_rayon_task(&self) -> bool {
        let has_run = self.rayon_time.count(|| rayon::yield_now() == Some(Yield::Executed));
        if has_run && !self.has_had_rayon_tasks.load(Relaxed) {
            self.has_had_rayon_tasks.store(true, Relaxed);
        }
        has_run
    }
}

impl fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scheduler").finish_non_exhaustive()
    }
}

/// A rayon pool, with its scheduler if the pool is one of ours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads<'a> {
    pub(crate) pool: &'a ThreadPool,
    pub(crate) scheduler: Option<&'a Arc<Scheduler>>,
}

impl Threads<'_> {
    /// How many of the pool's threads may take part now.
    pub(crate) fn active(self) -> usize {
        self.pool.current_num_threads().min(self.limit())
    }

    /// Whether the pool has been given a limit, so that [`active`](Self::active) may change.
    pub(crate) fn is_limited(self) -> bool {
        self.limit() != usize::MAX
    }

    fn limit(self) -> usize {
        self.scheduler.map_or(usize::MAX, |scheduler| scheduler.sleep.limit())
    }

    /// Whether the calling thread has to take part in work that it publishes. A thread of the pool
    /// may be its only one, and a thread inside a job may hold a lock that every worker waits for.
    pub(crate) fn need_caller(self) -> bool {
        is_busy() || self.pool.current_thread_index().is_some()
    }

    /// Lets the workers help with `work` while the caller runs `own_part`, and then waits for them
    /// to leave it. Returns false, having done nothing, if too much is published already.
    pub(crate) fn share(self, work: &dyn SharedWork, own_part: &dyn Fn(Published<'_>)) -> bool {
        let of_host;
        let scheduler = match self.scheduler {
            Some(own) => own,
            None => {
                of_host = host::scheduler_of(self.pool);
                &of_host
            }
        };
        let pool = self.pool;
        // The result is false for a thread of another pool, which `host` explains.
        let help = |flag: Flag<'_>| {
            let is_ours = pool.current_thread_index().is_some();
            if is_ours {
                let published = Published { scheduler, pool, flag };
                published.wake(work.demand().saturating_sub(1), false);
                work.help(published);
                flag.lower();
                published.announce(work.demand());
            }
            is_ours
        };
        let busy = Busy::begin();
        let is_done = scheduler.list.publish(&help, |flag| {
            own_part(Published { scheduler, pool, flag });
        });
        if scheduler.is_on_host_pool && !busy.was_busy {
            scheduler.dismiss();
        }
        is_done
    }
}

/// Work that is on the list, as the threads that take part in it see it.
#[derive(Clone, Copy)]
pub(crate) struct Published<'a> {
    scheduler: &'a Arc<Scheduler>,
    pool: &'a ThreadPool,
    flag: Flag<'a>,
}

impl Published<'_> {
    /// Says that the work can use `count` more threads. Call it before doing anything slow.
    pub(crate) fn announce(self, count: usize) {
        if count > 0 {
            self.flag.raise();
            self.wake(count, false);
        }
    }

    /// Parks the owner until it is unparked, or for a short time. On a host's pool, this also
    /// repeats an invitation that a busy thread had to turn down.
    pub(crate) fn park(self) {
        if self.scheduler.is_on_host_pool {
            let start = Instant::now();
            thread::park_timeout(REPEAT_INVITATION);
            if self.scheduler.list.needs_help() {
                self.wake(1, start.elapsed() >= REPEAT_INVITATION);
            }
        } else {
            thread::park_timeout(Duration::from_secs(1));
        }
    }

    fn wake(self, count: usize, is_repeat: bool) {
        if count > 0 {
            let absent = self.scheduler.sleep.wake(count.min(WAKE_FAN_OUT));
            if absent > 0 {
                host::invite(self.scheduler, self.pool, absent, is_repeat);
            }
        }
    }
}

thread_local! {
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is in the loop, in a run or in a pass, and so must not enter the loop.
fn is_busy() -> bool {
    IS_BUSY.get()
}

/// Marks the calling thread as busy until it drops.
pub(crate) struct Busy {
    was_busy: bool,
}

impl Busy {
    pub(crate) fn begin() -> Self {
        Self { was_busy: IS_BUSY.replace(true) }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        IS_BUSY.set(self.was_busy);
    }
}
