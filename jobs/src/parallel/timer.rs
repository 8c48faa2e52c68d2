//! Times the passes in one call of a job, on every thread that runs their chunks.

use std::panic::Location;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};

use super::Workers;
use crate::measure::clock::{self, Nanos};
use crate::measure::profile::{self, Mark, WAIT_COLOR};
use crate::measure::timeline::{Cost, Detail, Interval, Lane, LoggedChunk, RunLog};
use crate::measure::waits::WaitCount;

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
    fn times_serial_chunks(&self) -> bool {
        self.log.detail != Detail::Calls || profile::is_watched()
    }
}

/// Times one pass, and adds that to its call's times when it drops.
pub(super) struct PassTimer<'a> {
    /// Gathers the times of all the pass's chunks.
    pub(super) chunks: ChunkTimer<'a>,
    start: Nanos,
    is_outermost: bool,
    count: usize,
    /// How many chunks there would be with enough threads.
    most: usize,
    /// Takes the time between chunks, and the wait for helpers, out of the job's zone. The self
    /// times of the zones with a job's name then add up to its work.
    _zone: Option<Mark>,
}

impl<'a> PassTimer<'a> {
    /// Times nothing if there is no `call`, or if the pass could never have several chunks.
    #[inline]
    pub(super) fn begin(
        workers: Workers<'a>,
        call: Option<&'a CallTimer<'a>>,
        count: usize,
        most: usize,
    ) -> Self {
        let most = most.max(count);
        let call = call
            .filter(|call| most > 1 && (workers.pool().is_some() || call.times_serial_chunks()));
        let zone = call.map(|_| Mark::enter("share a pass", Location::caller(), WAIT_COLOR));
        let start = call.map(|_| clock::now());
        Self {
            chunks: ChunkTimer { call, workers, times: ChunkTimes::default(), last_end: start },
            is_outermost: call.is_some_and(|call| call.passes.open.fetch_add(1, Acquire) == 0),
            start: start.unwrap_or(0),
            count,
            most,
            _zone: zone,
        }
    }
}

impl Drop for PassTimer<'_> {
    fn drop(&mut self) {
        let Some(CallTimer { passes, .. }) = self.chunks.call else { return };
        let elapsed = clock::between(self.start, self.chunks.last_end.unwrap_or_else(clock::now));
        let ChunkTimes { total, longest } = self.chunks.times;

        if total != elapsed {
            passes.surplus.fetch_add(total as i64 - elapsed as i64, Relaxed);
        }
        if self.is_outermost {
            let longest = match self.count == self.most {
                true => longest,
                false => (u128::from(longest) * self.count as u128 / self.most as u128) as Nanos,
            };
            let add = |sum: &AtomicU64, more| sum.store(sum.load(Relaxed) + more, Relaxed);
            add(&passes.elapsed, elapsed);
            add(&passes.longest, longest);
            add(&passes.count, 1);
            add(&passes.chunks, self.most.min(u32::MAX as usize) as u64);
        }
        passes.open.fetch_sub(1, Release);
    }
}

/// Times the chunks that one thread runs of one pass.
pub(super) struct ChunkTimer<'a> {
    call: Option<&'a CallTimer<'a>>,
    workers: Workers<'a>,
    times: ChunkTimes,
    /// When the last chunk ended, if the thread has done nothing slow since. The next chunk starts
    /// then, which halves the readings of the clock.
    last_end: Option<Nanos>,
}

pub(super) struct StartedChunk {
    zone: Mark,
    start: Nanos,
    waits: WaitCount,
}

impl ChunkTimer<'_> {
    pub(super) fn for_another_thread(&self) -> Self {
        Self { times: ChunkTimes::default(), last_end: None, ..*self }
    }

    #[inline]
    pub(super) fn begin_chunk(&self) -> Option<StartedChunk> {
        let call = self.call?;
        let has_jitter = self.workers.apply_jitter();
        let zone = Mark::enter(call.path, call.location, call.color);
        let last_end = self.last_end.filter(|_| !has_jitter && !zone.is_sent());
        let start = last_end.unwrap_or_else(clock::now);
        Some(StartedChunk { zone, start, waits: WaitCount::read() })
    }

    #[inline]
    pub(super) fn end_chunk(&mut self, started: Option<StartedChunk>) {
        let Some((call, StartedChunk { zone, start, waits })) = self.call.zip(started) else {
            return;
        };
        let end = clock::now();
        let is_logged = call.log.detail == Detail::Chunks;
        let is_quick = !is_logged && !zone.is_sent();
        zone.end();
        let (elapsed, waited) = (clock::between(start, end), waits.take_rise());
        if is_logged {
            let interval = Interval { lane: Lane::current(self.workers.pool()), start, elapsed };
            call.log.add_chunk(LoggedChunk { vertex: call.vertex, interval });
        }
        if waited > 0 {
            call.passes.waited.fetch_add(waited, Relaxed);
        }
        let work = elapsed.saturating_sub(waited);
        self.add(ChunkTimes { total: work, longest: work });
        self.last_end = is_quick.then_some(end);
    }

    #[inline]
    pub(super) fn add(&mut self, more: ChunkTimes) {
        self.times.total += more.total;
        self.times.longest = self.times.longest.max(more.longest);
        self.last_end = None;
    }

    pub(super) fn times(&self) -> ChunkTimes {
        self.times
    }
}

/// The sum and the maximum of the times of one pass's chunks.
#[derive(Clone, Copy, Default)]
pub(super) struct ChunkTimes {
    pub(super) total: Nanos,
    pub(super) longest: Nanos,
}

/// Work that one call has done for another.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    total: Nanos,
    /// Its part of the longest chunk, or `None` if chunks are not being timed.
    longest: Option<Nanos>,
}

/// The times of all passes in one call. The sums are `Relaxed`, since they are read only after the
/// call has ended.
#[derive(Debug, Default)]
pub(crate) struct PassTimes {
    /// Passes under way. One that starts inside another is part of a chunk of that one.
    ///
    /// Only an outermost pass writes the next four sums. Its Release as it closes pairs with the
    /// Acquire of the next one to open, which may be on another thread.
    open: AtomicU32,
    /// The elapsed time of the outermost passes.
    elapsed: AtomicU64,
    /// The longest chunk of each outermost pass, added up.
    longest: AtomicU64,
    /// The number of outermost passes, and of their chunks.
    count: AtomicU64,
    chunks: AtomicU64,
    /// The waits inside chunks.
    waited: AtomicU64,
    /// The time in all chunks, minus the elapsed time of all passes.
    surplus: AtomicI64,
    /// The shares taken, minus those given, while chunks are not being timed.
    untimed_shares: AtomicI64,
}

impl PassTimes {
    /// The elapsed time of the outermost passes.
    #[inline]
    pub(crate) fn elapsed(&self) -> Nanos {
        self.elapsed.load(Relaxed)
    }

    pub(super) fn give(&self, total: Nanos, longest: Nanos) -> Share {
        if self.count.load(Relaxed) == 0 {
            self.untimed_shares.fetch_sub(total as i64, Relaxed);
            return Share { total, longest: None };
        }
        self.surplus.fetch_sub(total as i64, Relaxed);
        self.longest.store(self.longest.load(Relaxed).saturating_sub(longest), Relaxed);
        Share { total, longest: Some(longest) }
    }

    pub(super) fn take(&self, Share { total, longest }: Share) {
        let sum = if longest.is_some() { &self.surplus } else { &self.untimed_shares };
        sum.fetch_add(total as i64, Relaxed);
        self.longest.fetch_add(longest.unwrap_or(0), Relaxed);
    }

    /// Splits a call that took `elapsed` into its serial and parallel parts. Outside its chunks it
    /// has `waited`.
    #[inline]
    pub(crate) fn cost(&self, elapsed: Nanos, waited: Nanos) -> Cost {
        if self.count.load(Relaxed) == 0 && self.surplus.load(Relaxed) == 0 {
            let waited = waited.min(elapsed);
            let serial =
                (elapsed - waited).saturating_add_signed(self.untimed_shares.load(Relaxed));
            return Cost { serial, waited, ..Cost::default() };
        }
        let in_passes = self.elapsed.load(Relaxed);
        let wide = in_passes.saturating_add_signed(self.surplus.load(Relaxed));
        let count = |sum: &AtomicU64| sum.load(Relaxed).try_into().unwrap_or(u32::MAX);
        Cost {
            serial: elapsed.saturating_sub(in_passes).saturating_sub(waited),
            wide,
            longest: self.longest.load(Relaxed).min(wide),
            waited: waited.min(elapsed) + self.waited.load(Relaxed),
            passes: count(&self.count),
            chunks: count(&self.chunks),
            ..Cost::default()
        }
    }
}
