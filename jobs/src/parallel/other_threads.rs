//! Looks for signs that a call has other threads work for it outside passes, as `par_iter` does.
//!
//! Rayon does not say whose task a thread runs, so such work cannot be timed. There are two signs
//! of it. On a worker, other workers run rayon's tasks meanwhile. On the main thread, the work goes
//! to rayon's global pool, and the thread stops running.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Workers;
use crate::measure::absence::Reading;
use crate::measure::clock::{self, Nanos};
use crate::measure::timeline::Cost;

/// The time that a pool's idle workers have spent on rayon's tasks. `Relaxed`, as it guards no data.
#[derive(Default)]
pub(super) struct RayonTime(AtomicU64);

impl RayonTime {
    /// Calls `try_task`, and counts its time if it says that it has run one.
    pub(super) fn count(&self, try_task: impl FnOnce() -> bool) -> bool {
        let start = clock::now();
        let has_run = try_task();
        if has_run {
            self.0.fetch_add(clock::since(start), Relaxed);
        }
        has_run
    }
}

/// Both signs, as they stood at the start of a call.
pub(crate) struct OtherThreads<'a> {
    reading: Option<Reading>,
    rayon_time: Option<(&'a RayonTime, Nanos)>,
    has_pool: bool,
}

impl<'a> OtherThreads<'a> {
    pub(crate) fn watch(workers: Workers<'a>, start: Nanos) -> Self {
        let own_pool = workers.threads().filter(|it| it.pool.current_thread_index().is_some());
        let rayon_time = own_pool.and_then(|threads| Some(&threads.scheduler?.rayon_time));
        Self {
            reading: Reading::at(start),
            rayon_time: rayon_time.map(|time| (time, time.0.load(Relaxed))),
            has_pool: workers.pool().is_some(),
        }
    }

    /// Notes in `cost` what has happened until `end`, in a call that spent `in_passes` in passes.
    pub(crate) fn account(self, end: Nanos, in_passes: Nanos, cost: &mut Cost) {
        // The owner of a shared pass may sleep until its helpers are done.
        let explained = cost.waited + if self.has_pool { in_passes } else { 0 };
        cost.absent = self.reading.map_or(0, |it| it.absence_until(end).saturating_sub(explained));
        cost.helped =
            self.rayon_time.map_or(0, |(it, before)| clock::between(before, it.0.load(Relaxed)));
    }
}
