//! A vertex's times in the last run.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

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
    /// Whether `rest` has been written in this run.
    has_rest: AtomicBool,
    rest: Box<Rest>,
}

/// The parts of a cost that most calls lack. They lie apart, so that such calls touch less memory.
#[derive(Debug, Default)]
struct Rest {
    wide: AtomicU64,
    longest: AtomicU64,
    waited: AtomicU64,
    absent: AtomicU64,
    helped: AtomicU64,
    /// These two are those of the last call.
    passes: AtomicU32,
    chunks: AtomicU32,
}

impl Meter {
    #[inline]
    pub(super) fn clear(&mut self) {
        (self.calls, self.elapsed, self.serial) = Default::default();
        if std::mem::take(self.has_rest.get_mut()) {
            *self.rest = Rest::default();
        }
    }

    #[inline]
    pub(super) fn add(&self, Call { interval, cost }: Call) {
        let add = |sum: &AtomicU64, more| sum.store(sum.load(Relaxed) + more, Relaxed);
        self.calls.store(self.calls() + 1, Relaxed);
        self.lane.store(interval.lane.0, Relaxed);
        self.start.store(interval.start, Relaxed);
        add(&self.elapsed, interval.elapsed);
        add(&self.serial, cost.serial);
        if cost.passes > 0 || (cost.wide | cost.waited | cost.absent | cost.helped) > 0 {
            self.has_rest.store(true, Relaxed);
            add(&self.rest.wide, cost.wide);
            add(&self.rest.longest, cost.longest);
            add(&self.rest.waited, cost.waited);
            add(&self.rest.absent, cost.absent);
            add(&self.rest.helped, cost.helped);
            self.rest.passes.store(cost.passes, Relaxed);
            self.rest.chunks.store(cost.chunks, Relaxed);
        }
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
        let serial = self.serial.load(Relaxed);
        if !self.has_rest.load(Relaxed) {
            return Cost { serial, ..Cost::default() };
        }
        let Rest { wide, longest, waited, absent, helped, passes, chunks } = &*self.rest;
        let [wide, longest, waited, absent, helped] =
            [wide, longest, waited, absent, helped].map(|sum| sum.load(Relaxed));
        let [passes, chunks] = [passes, chunks].map(|count| count.load(Relaxed));
        Cost { serial, wide, longest, waited, absent, helped, passes, chunks }
    }

    /// The call of a vertex that does not repeat.
    pub(super) fn only_call(&self) -> Option<Call> {
        let (lane, start) = (Lane(self.lane.load(Relaxed)), self.start.load(Relaxed));
        let interval = Interval { lane, start, elapsed: self.elapsed() };
        (self.calls() > 0).then(|| Call { interval, cost: self.cost() })
    }
}
