//! The clock behind every timing, which is read for each job and so has to be quick.

use std::sync::LazyLock;
use std::time::Duration;

/// A length of time, or a moment counted from the clock's first use.
pub(crate) type Nanos = u64;

/// The clock and its first reading. It uses the processor's counter where that is steady, and
/// otherwise the system's clock.
static CLOCK: LazyLock<(quanta::Clock, u64)> = LazyLock::new(|| {
    let clock = quanta::Clock::new();
    let origin = clock.raw();
    (clock, origin)
});

/// The current time. Two cores may disagree slightly, so subtract readings with saturation.
#[inline]
pub(crate) fn now() -> Nanos {
    #[cfg(test)]
    if let Some(now) = planted::NOW.get() {
        return now;
    }
    let (clock, origin) = &*CLOCK;
    clock.delta_as_nanos(*origin, clock.raw())
}

#[inline]
pub(crate) fn since(start: Nanos) -> Nanos {
    now().saturating_sub(start)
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
    }

    /// Moves this thread's clock forward. From the first call on, the thread ignores real time.
    pub(crate) fn spend(milliseconds: u64) {
        NOW.set(Some(NOW.get().unwrap_or(0) + milliseconds * 1_000_000));
    }
}
