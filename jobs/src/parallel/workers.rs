//! The handle through which a job starts passes: loops that are cut into fixed chunks.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;

use super::pass::Pass;
use super::position::{self, Origin};
use super::timer::{PassTimer, Share};
use super::{CallTimer, Scheduler, Split, Threads};
use crate::Random;
use crate::measure::clock::{self, Nanos};

/// The threads that share some work: a rayon pool, or only the caller.
///
/// Chunk boundaries and the order of reductions depend on lengths alone, so results are the same
/// on any pool and with none. A job's thread runs chunks of its own pass, and nothing else until
/// that has ended, so a job may hold a lock over a pass. Passes reuse their memory, and allocate
/// none once a program is under way.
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
    threads: Option<Threads<'a>>,
    /// A run expected to be small leaves the pool asleep, unless it is still going at this time.
    asleep_until: Option<Nanos>,
    jitter: Option<Duration>,
    timer: Option<&'a CallTimer<'a>>,
}

impl<'a> Workers<'a> {
    /// Everything runs on the calling thread, in serial order.
    pub const SERIAL: Self = Self { threads: None, asleep_until: None, jitter: None, timer: None };

    /// Work runs on a host's own pool.
    pub fn on(pool: &'a ThreadPool) -> Self {
        Self { threads: Some(Threads { pool, scheduler: None }), ..Self::SERIAL }
    }

    /// The number of threads: 1 for [`SERIAL`](Self::SERIAL).
    pub fn count(self) -> usize {
        self.pool().map_or(1, ThreadPool::current_num_threads)
    }

    /// Calls `work` on each chunk of `chunk_len` items, with the index of its first item.
    /// A `chunk_len` of 0 counts as 1.
    pub fn for_each<S: Split>(self, items: S, chunk_len: usize, work: impl Fn(usize, S) + Sync) {
        self.pass(items, chunk_len, 0, &work, None);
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
        self.pass(items, chunk_len, 0, &map, Some(&combine))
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
        self.pass(shares, 1, most, &work, None);
    }

    fn pass<S: Split, R: Send>(
        self,
        items: S,
        chunk_len: usize,
        most_chunks: usize,
        map: &(dyn Fn(usize, S) -> R + Sync),
        combine: Option<&(dyn Fn(R, R) -> R + Sync)>,
    ) -> Option<R> {
        let chunk_len = chunk_len.max(1);
        let chunks = items.count().div_ceil(chunk_len);
        if chunks == 0 {
            return None;
        }
        let mut timer = PassTimer::begin(self, self.timer, chunks, most_chunks);
        position::in_passes(1, |outer, pass| {
            let map = &|first: usize, items| {
                let origin =
                    outer.map(|outer| Origin::Chunk { outer, pass, chunk: first / chunk_len });
                position::enter(origin.as_ref(), || map(first, items))
            };
            Pass { workers: self, chunk_len, map, combine }.run(0, items, &mut timer.chunks)
        })
    }

    /// Takes time out of the running call's last pass, for another call to count as its own.
    pub(super) fn give_share(self, total: Nanos, longest: Nanos) -> Share {
        self.timer.map_or_else(Share::default, |timer| timer.passes.give(total, longest))
    }

    pub(super) fn take_share(self, share: Share) {
        self.timer.inspect(|timer| timer.passes.take(share));
    }

    /// The colour of the running call's zones.
    pub(super) fn color(self) -> u32 {
        self.timer.map_or(0, |timer| timer.color)
    }

    /// The number of threads that a pass would use now.
    pub(super) fn awake(self) -> usize {
        self.threads_to_share_with().map_or(1, Threads::active)
    }

    /// The pool, unless it is resting or would add no thread to the caller.
    #[inline]
    pub(super) fn threads_to_share_with(&self) -> Option<Threads<'a>> {
        let is_awake = |_: &_| self.asleep_until.is_none_or(|until| clock::now() > until);
        let adds_a_thread = |threads: &Threads<'_>| threads.active() > 1 || !threads.need_caller();
        self.threads.filter(is_awake).filter(adds_a_thread)
    }

    pub(crate) fn of_own_pool(pool: &'a ThreadPool, scheduler: &'a Arc<Scheduler>) -> Self {
        Self { threads: Some(Threads { pool, scheduler: Some(scheduler) }), ..Self::SERIAL }
    }

    pub(crate) fn threads(self) -> Option<Threads<'a>> {
        self.threads
    }

    pub(crate) fn pool(self) -> Option<&'a ThreadPool> {
        self.threads.map(|threads| threads.pool)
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

    /// Sleeps at random, if jitter was asked for. Returns whether it may have slept.
    #[inline]
    pub(crate) fn apply_jitter(self) -> bool {
        self.jitter.filter(|longest| !longest.is_zero()).map(maybe_sleep).is_some()
    }
}

#[cold]
fn maybe_sleep(longest: Duration) {
    let mut random = Random::new(RandomState::new().hash_one(()), 0);
    if random.below(4) == 0 {
        std::thread::sleep(longest.mul_f32(random.unit()));
    }
}
