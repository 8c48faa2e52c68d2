//! Times the passes in one call of a job, on every thread that runs their chunks.

use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};

use crate::measure::clock::{self, Nanos};
use crate::measure::timeline::{Cost, Detail, RunLog};

/// Collects the times of one call's passes, and names the call for the log and for Tracy.
#[derive(Debug)]
pub(crate) struct CallTimer<'a> {
    pub(crate) vertex: u32,
    pub(crate) path: &'a str,
    pub(crate) location: &'static Location<'static>,
    pub(crate) color: u32,
    pub(crate) log: &'a RunLog,
    pub(crate) passes: PassTimes,
}

impl CallTimer<'_> {
    /// Whether to time chunks when there is no pool. A job's work is then simply its elapsed
    /// time, and the chunks are needed only to find its span.
    pub(super) fn times_serial_chunks(&self) -> bool {
        self.log.detail != Detail::Calls || crate::measure::profile::is_watched()
    }
}

/// The sum and the maximum of the times of one pass's chunks.
#[derive(Clone, Copy)]
pub(super) struct ChunkTimes {
    pub(super) total: Nanos,
    pub(super) longest: Nanos,
}

impl ChunkTimes {
    pub(super) fn and(self, other: Self) -> Self {
        Self { total: self.total + other.total, longest: self.longest.max(other.longest) }
    }
}

/// The times of all passes in one call. Every access is `Relaxed`, since the sums are read only
/// after the call has ended.
#[derive(Debug, Default)]
pub(crate) struct PassTimes {
    /// Passes under way. One that starts inside another is part of a chunk of that one.
    open: AtomicU32,
    /// The elapsed time of the outermost passes.
    elapsed: AtomicU64,
    /// The longest chunk of each outermost pass, added up.
    longest: AtomicU64,
    /// The time in all chunks, minus the elapsed time of all passes.
    surplus: AtomicI64,
}

impl PassTimes {
    pub(super) fn time<R>(&self, pass: impl FnOnce() -> (R, ChunkTimes)) -> R {
        let is_outermost = self.open.fetch_add(1, Relaxed) == 0;
        let start = clock::now();
        let (result, chunks) = pass();
        let elapsed = clock::since(start);
        self.open.fetch_sub(1, Relaxed);
        self.surplus.fetch_add(chunks.total as i64 - elapsed as i64, Relaxed);
        if is_outermost {
            self.elapsed.fetch_add(elapsed, Relaxed);
            self.longest.fetch_add(chunks.longest, Relaxed);
        }
        result
    }

    /// Splits a call that took `elapsed` into its serial and parallel parts.
    #[inline]
    pub(crate) fn cost(&self, elapsed: Nanos) -> Cost {
        let in_passes = self.elapsed.load(Relaxed);
        let wide = in_passes.saturating_add_signed(self.surplus.load(Relaxed));
        let longest = self.longest.load(Relaxed).min(wide);
        Cost { serial: elapsed.saturating_sub(in_passes), wide, longest }
    }
}
