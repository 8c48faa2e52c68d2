//! The clock behind every timing, which is read for each job and so has to be quick.

use std::sync::LazyLock;
use std::time::Duration;

/// A length of time, or a reading of the clock.
pub(crate) type Nanos = u64;

/// The processor's counter where that is steady, and otherwise the system's clock.
static CLOCK: LazyLock<quanta::Clock> = LazyLock::new(quanta::Clock::new);

/// Longer times are cut to this, some 20 hours, so that adding them up cannot overflow.
const LONGEST: Nanos = 1 << 46;

/// The clock's reading, which means something only beside another from about the same time.
///
/// The counter can jump, as when a machine resets it on waking. No reading is kept as an origin,
/// so a jump spoils only the times that span it.
#[inline]
pub(crate) fn now() -> Nanos {
    #[cfg(test)]
    if let Some(now) = planted::NOW.get() {
        return now;
    }
    CLOCK.delta_as_nanos(0, CLOCK.raw())
}

/// The time between two readings. It is 0 if the clock went back, or two cores disagree slightly.
#[inline]
pub(crate) fn between(start: Nanos, end: Nanos) -> Nanos {
    end.saturating_sub(start).min(LONGEST)
}

#[inline]
pub(crate) fn since(start: Nanos) -> Nanos {
    between(start, now())
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// A test thread's own clock, which moves only when it is told to.
#[cfg(test)]
pub(crate) mod planted {
    use std::cell::Cell;

    thread_local! {
        pub(super) static NOW: Cell<Option<super::Nanos>> = const { Cell::new(None) };
        static SLEPT: Cell<super::Nanos> = const { Cell::new(0) };
    }

    /// Makes this thread's clock jump to a reading.
    pub(crate) fn jump_to(reading: super::Nanos) {
        NOW.set(Some(reading));
    }

    /// Moves this thread's clock forward. From the first call on, the thread ignores real time.
    pub(crate) fn spend(milliseconds: u64) {
        NOW.set(Some(NOW.get().unwrap_or(0) + milliseconds * 1_000_000));
    }

    /// As [`spend`], for time in which the thread does not run.
    pub(crate) fn sleep(milliseconds: u64) {
        spend(milliseconds);
        SLEPT.set(SLEPT.get() + milliseconds * 1_000_000);
    }

    /// The time for which this thread has run, if its clock is planted.
    pub(crate) fn processor_time() -> Option<super::Nanos> {
        Some(NOW.get()?.saturating_sub(SLEPT.get()))
    }
}
