//! Times the passes in one call of a job, on every thread that runs their chunks.

use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};

use super::Workers;
use crate::measure::clock::{self, Nanos};
use crate::measure::profile::{self, Zone};
use crate::measure::timeline::{Cost, Detail, Interval, Lane, LoggedChunk, RunLog};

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
}

impl<'a> PassTimer<'a> {
    /// Times nothing if there is no `call`, or if the pass could never have several chunks.
    pub(super) fn begin(
        workers: Workers<'a>,
        call: Option<&'a CallTimer<'a>>,
        count: usize,
        most: usize,
    ) -> Self {
        let most = most.max(count);
        let call = call
            .filter(|call| most > 1 && (workers.pool().is_some() || call.times_serial_chunks()));
        Self {
            chunks: ChunkTimer { call, workers, times: ChunkTimes::default() },
            is_outermost: call.is_some_and(|call| call.passes.open.fetch_add(1, Relaxed) == 0),
            start: call.map_or(0, |_| clock::now()),
            count,
            most,
        }
    }
}

impl Drop for PassTimer<'_> {
    fn drop(&mut self) {
        let Some(CallTimer { passes, .. }) = self.chunks.call else { return };
        let (elapsed, ChunkTimes { total, longest }) =
            (clock::since(self.start), self.chunks.times);
        passes.open.fetch_sub(1, Relaxed);
        passes.surplus.fetch_add(total as i64 - elapsed as i64, Relaxed);
        if self.is_outermost {
            let longest = u128::from(longest) * self.count as u128 / self.most as u128;
            passes.elapsed.fetch_add(elapsed, Relaxed);
            passes.longest.fetch_add(longest as Nanos, Relaxed);
        }
    }
}

/// Times the chunks that one thread runs of one pass.
pub(super) struct ChunkTimer<'a> {
    call: Option<&'a CallTimer<'a>>,
    workers: Workers<'a>,
    times: ChunkTimes,
}

pub(super) struct StartedChunk {
    _zone: Zone,
    start: Nanos,
}

impl ChunkTimer<'_> {
    pub(super) fn for_another_thread(&self) -> Self {
        Self { times: ChunkTimes::default(), ..*self }
    }

    pub(super) fn begin_chunk(&self) -> Option<StartedChunk> {
        let call = self.call?;
        self.workers.apply_jitter();
        let _zone = Zone::enter("chunk", call.path, call.location, call.color);
        Some(StartedChunk { _zone, start: clock::now() })
    }

    pub(super) fn end_chunk(&mut self, started: Option<StartedChunk>) {
        let Some((call, StartedChunk { _zone, start })) = self.call.zip(started) else { return };
        let elapsed = clock::since(start);
        if call.log.detail == Detail::Chunks {
            let interval = Interval { lane: Lane::current(self.workers.pool()), start, elapsed };
            call.log.add_chunk(LoggedChunk { vertex: call.vertex, interval });
        }
        self.add(ChunkTimes { total: elapsed, longest: elapsed });
    }

    pub(super) fn add(&mut self, more: ChunkTimes) {
        self.times.total += more.total;
        self.times.longest = self.times.longest.max(more.longest);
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
    /// Splits a call that took `elapsed` into its serial and parallel parts.
    #[inline]
    pub(crate) fn cost(&self, elapsed: Nanos) -> Cost {
        let in_passes = self.elapsed.load(Relaxed);
        let wide = in_passes.saturating_add_signed(self.surplus.load(Relaxed));
        let longest = self.longest.load(Relaxed).min(wide);
        Cost { serial: elapsed.saturating_sub(in_passes), wide, longest }
    }
}
