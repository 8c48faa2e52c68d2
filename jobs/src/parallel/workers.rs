//! Runs a pass: a loop cut into fixed chunks, on any number of threads.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use rayon::ThreadPool;

use super::timer::ChunkTimes;
use super::{CallTimer, Split};
use crate::Random;
use crate::measure::clock::{self, Nanos};
use crate::measure::profile::Zone;
use crate::measure::timeline::{Detail, Interval, Lane, LoggedChunk};

/// The threads that share some work: a rayon pool, or only the caller.
///
/// Chunk boundaries and the order of reductions depend on lengths alone, so results are the same
/// on any pool and with none. Nothing here allocates.
///
/// ```
/// # use frameweave_jobs::Workers;
/// # let workers = Workers::SERIAL;
/// let (mut positions, speeds) = (vec![0.0; 5000], vec![2.0; 5000]);
/// workers.for_each((&mut positions[..], &speeds[..]), 1024, |first, (positions, speeds)| {
///     for (offset, (position, speed)) in positions.iter_mut().zip(speeds).enumerate() {
///         *position = speed * (first + offset) as f32;
///     }
/// });
/// assert_eq!(positions[4000], 8000.0);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Workers<'a> {
    pool: Option<&'a ThreadPool>,
    /// A run expected to be small leaves the pool asleep, unless it is still going at this time.
    asleep_until: Option<Nanos>,
    jitter: Option<Duration>,
    timer: Option<&'a CallTimer<'a>>,
}

impl<'a> Workers<'a> {
    /// Everything runs on the calling thread, in serial order.
    pub const SERIAL: Self = Self { pool: None, asleep_until: None, jitter: None, timer: None };

    /// Work runs on a host's own pool.
    pub fn on(pool: &'a ThreadPool) -> Self {
        Self { pool: Some(pool), ..Self::SERIAL }
    }

    /// The number of threads: 1 for [`SERIAL`](Self::SERIAL).
    pub fn count(self) -> usize {
        self.pool.map_or(1, ThreadPool::current_num_threads)
    }

    /// Calls `work` on each chunk of `chunk_len` items, with the index of its first item.
    /// A `chunk_len` of 0 counts as 1.
    pub fn for_each<S: Split>(self, items: S, chunk_len: usize, work: impl Fn(usize, S) + Sync) {
        self.reduce(items, chunk_len, work, |(), ()| ());
    }

    /// Maps each chunk as [`for_each`](Self::for_each) does, then combines neighbouring results,
    /// the earlier one on the left, in a fixed tree. `None` if there are no items.
    pub fn reduce<S: Split, R: Send>(
        self,
        items: S,
        chunk_len: usize,
        map: impl Fn(usize, S) -> R + Sync,
        combine: impl Fn(R, R) -> R + Sync,
    ) -> Option<R> {
        self.pass(items, chunk_len.max(1), 0, map, combine)
    }

    /// As [`for_each`](Self::for_each) with one item to a chunk, for work that was cut into one
    /// share for each thread. More threads would cut it into up to `most` shares, so the longest
    /// chunk is timed as if they had.
    pub(super) fn for_each_share<S: Split>(
        self,
        shares: S,
        most: usize,
        work: impl Fn(usize, S) + Sync,
    ) {
        self.pass(shares, 1, most, work, |(), ()| ());
    }

    fn pass<S: Split, R: Send>(
        self,
        items: S,
        chunk_len: usize,
        most_chunks: usize,
        map: impl Fn(usize, S) -> R + Sync,
        combine: impl Fn(R, R) -> R + Sync,
    ) -> Option<R> {
        let count = items.count().div_ceil(chunk_len);
        if count == 0 {
            return None;
        }
        let most_chunks = most_chunks.max(count);
        let is_timed = |timer: &&CallTimer<'_>| {
            most_chunks > 1 && (self.pool.is_some() || timer.times_serial_chunks())
        };
        let Some(timer) = self.timer.filter(is_timed) else {
            return Some(self.divide(0, items, chunk_len, &map, &combine));
        };
        let timed = |first, chunk| self.time_chunk(timer, || map(first, chunk));
        let add = |a: (R, ChunkTimes), b: (R, ChunkTimes)| (combine(a.0, b.0), a.1.and(b.1));
        Some(timer.passes.time(|| {
            let (result, mut chunks) = self.divide(0, items, chunk_len, &timed, &add);
            if most_chunks > count {
                chunks.longest = chunks.longest * count as Nanos / most_chunks as Nanos;
            }
            (result, chunks)
        }))
    }

    fn time_chunk<R>(self, timer: &CallTimer<'_>, work: impl FnOnce() -> R) -> (R, ChunkTimes) {
        self.apply_jitter();
        let _zone = Zone::enter("chunk", timer.path, timer.location, timer.color);
        let start = clock::now();
        let result = work();
        let elapsed = clock::since(start);
        if timer.log.detail == Detail::Chunks {
            let interval = Interval { lane: Lane::current(self.pool), start, elapsed };
            timer.log.add_chunk(LoggedChunk { vertex: timer.vertex, interval });
        }
        (result, ChunkTimes { total: elapsed, longest: elapsed })
    }

    fn divide<S: Split, R: Send>(
        self,
        first: usize,
        items: S,
        chunk_len: usize,
        map: &(impl Fn(usize, S) -> R + Sync),
        combine: &(impl Fn(R, R) -> R + Sync),
    ) -> R {
        let chunks = items.count().div_ceil(chunk_len);
        if chunks <= 1 {
            return map(first, items);
        }
        let middle = chunks / 2 * chunk_len;
        let (left, right) = items.split(middle);
        let half =
            |workers: Self, first, half| workers.divide(first, half, chunk_len, map, combine);
        let (left, right) = match self.awake_pool() {
            Some(pool) => {
                let awake = Self { asleep_until: None, ..self };
                pool.join(|| half(awake, first, left), || half(awake, first + middle, right))
            }
            None => (half(self, first, left), half(self, first + middle, right)),
        };
        combine(left, right)
    }

    /// The number of threads that a pass would use now.
    pub(super) fn awake(self) -> usize {
        self.awake_pool().map_or(1, ThreadPool::current_num_threads)
    }

    fn awake_pool(self) -> Option<&'a ThreadPool> {
        self.pool.filter(|_| self.asleep_until.is_none_or(|until| clock::now() > until))
    }

    pub(crate) fn pool(self) -> Option<&'a ThreadPool> {
        self.pool
    }

    pub(crate) fn asleep_until(self, until: Nanos) -> Self {
        Self { asleep_until: Some(until), ..self }
    }

    pub(crate) fn with_jitter(self, jitter: Option<Duration>) -> Self {
        Self { jitter, ..self }
    }

    pub(crate) fn timed_by(self, timer: &'a CallTimer<'a>) -> Self {
        Self { timer: Some(timer), ..self }
    }

    /// Sleeps at random, if jitter was asked for.
    #[inline]
    pub(crate) fn apply_jitter(self) {
        if let Some(longest) = self.jitter.filter(|longest| !longest.is_zero()) {
            maybe_sleep(longest);
        }
    }
}

#[cold]
fn maybe_sleep(longest: Duration) {
    let mut random = Random::new(RandomState::new().hash_one(()), 0);
    if random.below(4) == 0 {
        std::thread::sleep(longest.mul_f32(random.unit()));
    }
}
