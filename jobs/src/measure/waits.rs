//! Counts the time that each thread spends inside [`profile::wait`](super::profile::wait).
//!
//! A call or a chunk notes the count as it starts, and takes the rise off its work as it ends.

use std::cell::Cell;

use super::absence::Reading;
use super::clock::{self, Nanos};

thread_local! {
    static WAITED: Cell<Nanos> = const { Cell::new(0) };
}

/// A reading of this thread's count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WaitCount(Nanos);

impl WaitCount {
    #[inline]
    pub(crate) fn read() -> Self {
        Self(WAITED.get())
    }

    /// The time waited since the reading.
    #[inline]
    pub(crate) fn rise(self) -> Nanos {
        WAITED.get().saturating_sub(self.0)
    }

    /// As [`rise`](Self::rise), and hides that time from earlier readings. A chunk's wait would
    /// otherwise come off the serial part of its call too.
    #[inline]
    pub(crate) fn take_rise(self) -> Nanos {
        WAITED.replace(self.0).saturating_sub(self.0)
    }
}

/// A wait under way, which is counted when it drops.
pub(super) struct Wait {
    before: WaitCount,
    start: Nanos,
}

impl Wait {
    #[inline]
    pub(super) fn begin() -> Self {
        Self { before: WaitCount::read(), start: clock::now() }
    }
}

impl Drop for Wait {
    /// Replaces what any waits inside this one have added, so that no time counts twice.
    #[inline]
    fn drop(&mut self) {
        WAITED.set(self.before.0.saturating_add(clock::since(self.start)));
    }
}

/// Code that both works and blocks, such as a driver's. When this drops, the time in which the
/// thread did not run is counted as a wait.
pub(super) struct Blocking {
    before: WaitCount,
    start: Option<Reading>,
}

impl Blocking {
    pub(super) fn begin() -> Self {
        Self { before: WaitCount::read(), start: Reading::at(clock::now()) }
    }
}

impl Drop for Blocking {
    /// Waits that were marked meanwhile are part of the absence.
    fn drop(&mut self) {
        let absence = self.start.map_or(0, |start| start.absence_until(clock::now()));
        WAITED.set(self.before.0.saturating_add(absence.max(self.before.rise())));
    }
}
