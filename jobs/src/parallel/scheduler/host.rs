//! Borrows the threads of a host's rayon pool, which have other work between runs.
//!
//! Whoever adds work invites the absent threads with one rayon task, which splits until each has
//! its own. They help until a run ends or they have been idle briefly, and then go back to rayon.
//! They must not sleep in our loop: a thread may have stolen its invitation while it waited in the
//! middle of a `par_iter`, which cannot end until that thread returns.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;

use super::sleep::Woken;
use super::{Busy, SLOW_POLLING, Scheduler, is_busy, sync};

/// Unused schedulers are dropped once there are this many, since their pools may be gone.
const MOST_KEPT: usize = 8;

/// How long a busy thread waits for a free one to wake and steal an invitation from it.
const HAND_OVER: Duration = Duration::from_micros(100);

/// A pool's address and size. A pool that takes another's address inherits its scheduler, and any
/// thread of the old pool that is still there leaves when it sees the new pool's work.
type PoolId = (usize, usize);

/// All graphs on a pool share one scheduler, so that none keeps the threads from another.
static SCHEDULERS: Mutex<Vec<(PoolId, Arc<Scheduler>)>> = Mutex::new(Vec::new());

pub(super) fn scheduler_of(pool: &ThreadPool) -> Arc<Scheduler> {
    let id = (std::ptr::from_ref(pool).addr(), pool.current_num_threads());
    let mut schedulers = SCHEDULERS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, known)) = schedulers.iter().find(|(other, _)| *other == id) {
        return Arc::clone(known);
    }
    if schedulers.len() >= MOST_KEPT {
        schedulers.retain(|(_, scheduler)| Arc::strong_count(scheduler) > 1);
    }
    let scheduler = Arc::new(Scheduler { is_on_host_pool: true, ..Scheduler::new() });
    scheduler.sleep.add_absent(pool.current_num_threads());
    schedulers.push((id, Arc::clone(&scheduler)));
    scheduler
}

/// Asks `count` threads to enter the loop. `is_repeat` says that work has been waiting for them.
pub(super) fn invite(scheduler: &Arc<Scheduler>, pool: &ThreadPool, count: usize, is_repeat: bool) {
    let scheduler = Arc::clone(scheduler);
    pool.spawn(move || {
        if is_repeat && is_busy() {
            // Rayon may offer every new task to this same thread, while a free one sleeps on.
            rayon::spawn(move || answer(&scheduler, count));
            thread::sleep(HAND_OVER);
        } else {
            answer(&scheduler, count);
        }
    });
}

fn answer(scheduler: &Scheduler, count: usize) {
    if is_busy() {
        // This thread stole the invitation while it waited inside a job. The threads count as
        // absent again, so the next announcement or `Published::park` repeats the invitation.
        scheduler.sleep.add_absent(count);
    } else if count == 1 {
        visit(scheduler);
    } else {
        rayon::join(|| answer(scheduler, count / 2), || answer(scheduler, count - count / 2));
    }
}

/// The loop of a host's thread.
fn visit(scheduler: &Scheduler) {
    let Scheduler { list, sleep, dismissals, .. } = scheduler;
    let (_busy, dismissals_before) = (Busy::begin(), dismissals.load(Relaxed));
    sleep.enter();
    loop {
        let mut helped = None;
        sync::spin_until(|| {
            helped = list.help();
            helped.is_some() || dismissals.load(Relaxed) != dismissals_before
        });
        let has_work = || helped.is_none() && list.needs_help();
        if helped != Some(true) && sleep.sleep(has_work, || true, SLOW_POLLING) == Woken::ToLeave {
            return;
        }
    }
}
