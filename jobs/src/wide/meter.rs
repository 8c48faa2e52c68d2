//! The time that a job takes, on its own thread and on its helpers'.

use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};
use std::time::Duration;

/// All `Relaxed`: it is read once the run has ended.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    calls: AtomicU32,
    elapsed_ns: AtomicU64,
    /// What wide work took on all threads, less what it took on the clock.
    surplus_ns: AtomicI64,
}

/// The job that wide work is timed and profiled for.
#[derive(Debug)]
pub(crate) struct Account<'a> {
    pub(crate) path: &'a str,
    pub(crate) location: &'static Location<'static>,
    pub(crate) meter: &'a Meter,
}

impl Meter {
    /// Calls of one job never overlap, so this needs no atomic addition.
    #[inline]
    pub(crate) fn add_call(&self, elapsed: Duration) {
        self.calls.store(self.calls() + 1, Relaxed);
        self.elapsed_ns.store(self.elapsed_ns.load(Relaxed) + elapsed.as_nanos() as u64, Relaxed);
    }

    pub(super) fn add_wide(&self, busy: Duration, elapsed: Duration) {
        self.surplus_ns.fetch_add(busy.as_nanos() as i64 - elapsed.as_nanos() as i64, Relaxed);
    }

    #[inline]
    pub(crate) fn calls(&self) -> u32 {
        self.calls.load(Relaxed)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.elapsed_ns.load(Relaxed))
    }

    #[inline]
    pub(crate) fn work(&self) -> Duration {
        let surplus = self.surplus_ns.load(Relaxed);
        Duration::from_nanos(self.elapsed_ns.load(Relaxed).saturating_add_signed(surplus))
    }
}
