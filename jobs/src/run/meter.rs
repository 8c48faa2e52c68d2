//! A vertex's times in the last run.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::measure::clock::Nanos;
use crate::measure::timeline::{Call, Cost, Interval, Lane};

/// Every access is `Relaxed`: calls of one vertex never overlap, and the meter is read only after
/// the run has ended.
#[derive(Debug, Default)]
pub(super) struct Meter {
    calls: AtomicU32,
    /// `lane` and `start` are those of the last call. The other fields are sums over all calls.
    lane: AtomicU32,
    start: AtomicU64,
    elapsed: AtomicU64,
    serial: AtomicU64,
    wide: AtomicU64,
    longest: AtomicU64,
}

impl Meter {
    #[inline]
    pub(super) fn add(&self, Call { interval, cost }: Call) {
        let add = |sum: &AtomicU64, more| sum.store(sum.load(Relaxed) + more, Relaxed);
        self.calls.store(self.calls() + 1, Relaxed);
        self.lane.store(interval.lane.0, Relaxed);
        self.start.store(interval.start, Relaxed);
        add(&self.elapsed, interval.elapsed);
        add(&self.serial, cost.serial);
        add(&self.wide, cost.wide);
        add(&self.longest, cost.longest);
    }

    #[inline]
    pub(super) fn calls(&self) -> u32 {
        self.calls.load(Relaxed)
    }

    pub(super) fn elapsed(&self) -> Nanos {
        self.elapsed.load(Relaxed)
    }

    #[inline]
    pub(super) fn cost(&self) -> Cost {
        let [serial, wide, longest] =
            [&self.serial, &self.wide, &self.longest].map(|sum| sum.load(Relaxed));
        Cost { serial, wide, longest }
    }

    /// The call of a vertex that does not repeat.
    pub(super) fn only_call(&self) -> Option<Call> {
        let (lane, start) = (Lane(self.lane.load(Relaxed)), self.start.load(Relaxed));
        let interval = Interval { lane, start, elapsed: self.elapsed() };
        (self.calls() > 0).then(|| Call { interval, cost: self.cost() })
    }
}
