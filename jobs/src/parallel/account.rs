//! The time that one call of a job spends in wide passes, on its own thread and on its helpers'.

use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};

use crate::measure::clock::{self, Nanos};
use crate::measure::timeline::{Cost, Detail, Log};

/// The call that wide work is timed and profiled for.
#[derive(Debug)]
pub(crate) struct Account<'a> {
    pub(crate) vertex: u32,
    pub(crate) path: &'a str,
    pub(crate) location: &'static Location<'static>,
    pub(crate) color: u32,
    pub(crate) log: &'a Log,
    pub(crate) passes: Passes,
}

impl Account<'_> {
    /// Without a pool, a job's work is its time on the clock, and only its span needs the chunks.
    pub(super) fn times_serial_chunks(&self) -> bool {
        self.log.detail != Detail::Calls || crate::measure::profile::is_watched()
    }
}

/// The chunks of one pass.
#[derive(Clone, Copy)]
pub(super) struct Chunks {
    pub(super) total: Nanos,
    pub(super) longest: Nanos,
}

impl Chunks {
    pub(super) fn and(self, other: Self) -> Self {
        Self { total: self.total + other.total, longest: self.longest.max(other.longest) }
    }
}

/// All `Relaxed`: it is read once the call has ended.
#[derive(Debug, Default)]
pub(crate) struct Passes {
    /// Passes under way. One that starts inside another is part of a chunk of that one.
    open: AtomicU32,
    /// What the outermost passes took on the clock.
    elapsed: AtomicU64,
    /// The longest chunk of each outermost pass.
    longest: AtomicU64,
    /// What all passes took on all threads, less what they took on the clock.
    surplus: AtomicI64,
}

impl Passes {
    pub(super) fn time<R>(&self, pass: impl FnOnce() -> (R, Chunks)) -> R {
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

    /// Divides up a call that took `elapsed` on the clock.
    #[inline]
    pub(crate) fn cost(&self, elapsed: Nanos) -> Cost {
        let in_passes = self.elapsed.load(Relaxed);
        let wide = in_passes.saturating_add_signed(self.surplus.load(Relaxed));
        let longest = self.longest.load(Relaxed).min(wide);
        Cost { serial: elapsed.saturating_sub(in_passes), wide, longest }
    }
}
