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
    /// `lane` and `start` are those of the last call. The times are sums over all calls.
    lane: AtomicU32,
    start: AtomicU64,
    elapsed: AtomicU64,
    serial: AtomicU64,
    wide: AtomicU64,
    longest: AtomicU64,
    waited: AtomicU64,
    absent: AtomicU64,
    helped: AtomicU64,
    /// These two are also those of the last call.
    passes: AtomicU32,
    chunks: AtomicU32,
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
        add(&self.waited, cost.waited);
        add(&self.absent, cost.absent);
        add(&self.helped, cost.helped);
        self.passes.store(cost.passes, Relaxed);
        self.chunks.store(cost.chunks, Relaxed);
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
        let [waited, absent, helped] =
            [&self.waited, &self.absent, &self.helped].map(|sum| sum.load(Relaxed));
        let [passes, chunks] = [&self.passes, &self.chunks].map(|count| count.load(Relaxed));
        Cost { serial, wide, longest, waited, absent, helped, passes, chunks }
    }

    /// The call of a vertex that does not repeat.
    pub(super) fn only_call(&self) -> Option<Call> {
        let (lane, start) = (Lane(self.lane.load(Relaxed)), self.start.load(Relaxed));
        let interval = Interval { lane, start, elapsed: self.elapsed() };
        (self.calls() > 0).then(|| Call { interval, cost: self.cost() })
    }
}
