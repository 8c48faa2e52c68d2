//! Finds the part of a call in which its thread did not run.
//!
//! The thread was then blocked, as by a `par_iter` on rayon's global pool, or the system had given
//! its core to another. That is the elapsed time less the thread's processor time. Reading the
//! latter is a system call, so short calls share one reading, and are never found absent.

use std::cell::Cell;

use super::clock::{self, Nanos};

/// A reading serves for this long, so an absence is right to within this.
pub(crate) const RESOLUTION: Nanos = 50_000;

thread_local! {
    static LATEST: Cell<Option<Reading>> = const { Cell::new(None) };
}

/// Both clocks of this thread at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    clock: Nanos,
    processor: Nanos,
}

impl Reading {
    /// A reading from `now` or just before. `None` if the system has no fine processor clock.
    pub(crate) fn at(now: Nanos) -> Option<Self> {
        let is_fresh = |it: &Self| now.checked_sub(it.clock).is_some_and(|age| age < RESOLUTION);
        LATEST.get().filter(is_fresh).or_else(|| {
            LATEST.set(processor_time().map(|processor| Self { clock: now, processor }));
            LATEST.get()
        })
    }

    /// For how long this thread has not run between the reading and `now`.
    pub(crate) fn absence_until(self, now: Nanos) -> Nanos {
        Self::at(now).map_or(0, |end| {
            let running = clock::between(self.processor, end.processor);
            clock::between(self.clock, end.clock).saturating_sub(running)
        })
    }
}

#[cfg(unix)]
fn processor_time() -> Option<Nanos> {
    use std::sync::LazyLock;

    fn read() -> Option<Nanos> {
        Some(cpu_time::ThreadTime::try_now().ok()?.as_duration().as_nanos() as Nanos)
    }

    /// Some sandboxes count processor time in ticks of 10 ms, by which every call would be absent.
    static IS_FINE: LazyLock<bool> = LazyLock::new(|| {
        (0..3).all(|_| {
            let first = read();
            (0..100).any(|_| read() != first)
        })
    });

    #[cfg(test)]
    if let Some(planted) = clock::planted::processor_time() {
        return Some(planted);
    }
    IS_FINE.then(read)?
}

/// Windows counts processor time in ticks of 16 ms.
#[cfg(not(unix))]
fn processor_time() -> Option<Nanos> {
    #[cfg(test)]
    return clock::planted::processor_time();
    #[cfg(not(test))]
    None
}
