//! Runs the blocks of a pass on many threads, whatever their types are.

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use bumpalo::Bump;

use super::cursors::{self, Cursor};
use crate::error::discard;
use crate::parallel::scheduler::{Published, SharedWork, Threads};
use crate::parallel::timer::{ChunkTimer, ChunkTimes};

/// A longer pass has several chunks to a block, since its owner cuts the blocks alone.
const MOST_BLOCKS: usize = 512;

/// A pass with large results has fewer blocks, to stay within this many bytes.
const MOST_BYTES: usize = 1 << 20;

/// Whatever the two limits above say, each thread gets at least this many blocks.
const LEAST_BLOCKS_EACH: usize = 4;

/// Each thread looks at every cursor before it leaves, so past this many, threads share cursors.
const MOST_CURSORS: usize = 64;

/// How long a caller outside the pool waits for a first worker, before it does the pass itself.
/// The workers may all be waiting for a lock that it holds.
const PATIENCE: Duration = Duration::from_secs(1);

/// The typed side of a pass.
pub(super) trait Blocks: Sync {
    /// Replaces a block's items with their result.
    fn run(&self, block: usize, timer: &mut ChunkTimer<'_>);

    /// Combines the results in two blocks, and leaves that in the left one.
    fn combine(&self, left: usize, right: usize);
}

/// One block for each chunk, or else a power of two. Either way, halving the blocks cuts the pass
/// where halving the chunks does.
pub(super) fn block_count(chunks: usize, block_size: usize, threads: Threads<'_>) -> usize {
    let least = LEAST_BLOCKS_EACH * threads.active();
    chunks.min((MOST_BYTES / block_size).min(MOST_BLOCKS).max(least).next_power_of_two())
}

/// Runs all blocks. If `combines`, their result ends up in block 0.
///
/// # Panics
///
/// With the panic that one thread would have met first, once the other blocks have run.
pub(super) fn run(
    blocks: &dyn Blocks,
    count: usize,
    combines: bool,
    threads: Threads<'_>,
    timer: &mut ChunkTimer<'_>,
    arena: &Bump,
) {
    let most_threads = threads.active().min(count);
    let ranges = most_threads.min(MOST_CURSORS);
    let cursor = |index| Cursor::new(count * index / ranges..count * (index + 1) / ranges);
    let owner_takes_part = threads.need_caller();
    let pass = SharedPass {
        blocks,
        count,
        cursors: arena.alloc_slice_fill_with(ranges, cursor),
        halves_done: combines.then(|| &*arena.alloc_slice_fill_default(count)),
        most_threads,
        threads: AtomicUsize::new(owner_takes_part.into()),
        waiting_owner: (!owner_takes_part).then(thread::current),
        timer: timer.for_another_thread(),
        total: AtomicU64::new(0),
        longest: AtomicU64::new(0),
        panic: Mutex::new(None),
    };
    let own_part = |published: Published<'_>| {
        published.announce(pass.demand());
        if owner_takes_part { pass.run_blocks(0) } else { pass.wait_for_workers(published) }
    };
    if !threads.share(&pass, &own_part) {
        pass.run_blocks(0);
    }
    timer.add(ChunkTimes { total: pass.total.into_inner(), longest: pass.longest.into_inner() });
    if let Some((_, payload)) = pass.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
        resume_unwind(payload);
    }
}

/// The counters are `Relaxed`: the owner reads the sums only once every helper has left.
struct SharedPass<'a> {
    blocks: &'a dyn Blocks,
    count: usize,
    cursors: &'a [Cursor],
    /// For each inner node of the tree, how many of its halves are done. A node is known by the
    /// block at which its right half starts.
    halves_done: Option<&'a [AtomicUsize]>,
    /// No more threads take part than the pool has active, even if the owner is not one of them.
    most_threads: usize,
    /// The threads that have come. Each starts at the cursor with its number.
    threads: AtomicUsize,
    /// An owner outside the pool and outside any job, which leaves the blocks to the workers.
    waiting_owner: Option<Thread>,
    timer: ChunkTimer<'a>,
    total: AtomicU64,
    longest: AtomicU64,
    /// The panic that comes first in serial order, with the last block that led to it.
    panic: Mutex<Option<(usize, Box<dyn Any + Send>)>>,
}

impl SharedWork for SharedPass<'_> {
    fn demand(&self) -> usize {
        let vacancies = self.most_threads.saturating_sub(self.threads.load(Relaxed));
        if vacancies == 0 { 0 } else { vacancies.min(cursors::unclaimed(self.cursors)) }
    }

    fn help(&self, _: Published<'_>) {
        let number = self.threads.fetch_add(1, Relaxed);
        if number < self.most_threads {
            self.run_blocks(number);
            self.waiting_owner.iter().for_each(Thread::unpark);
        }
    }
}

impl SharedPass<'_> {
    fn wait_for_workers(&self, published: Published<'_>) {
        let start = Instant::now();
        while cursors::unclaimed(self.cursors) > 0 {
            published.park();
            if self.threads.load(Relaxed) == 0 && start.elapsed() >= PATIENCE {
                self.help(published);
            }
        }
    }

    fn run_blocks(&self, first_cursor: usize) {
        let mut timer = self.timer.for_another_thread();
        cursors::claim_all(self.cursors, first_cursor, |block| {
            let has_run = self.attempt(block, || self.blocks.run(block, &mut timer));
            if let Some(halves_done) = self.halves_done.filter(|_| has_run) {
                self.combine_above(block, 0..self.count, halves_done);
            }
        });
        self.total.fetch_add(timer.times().total, Relaxed);
        self.longest.fetch_max(timer.times().longest, Relaxed);
    }

    /// Climbs from `block`, which has just run, towards the root of the subtree `blocks`. Of the
    /// two threads that reach a node, the later combines its halves and goes on. True at the root.
    fn combine_above(
        &self,
        block: usize,
        blocks: Range<usize>,
        halves_done: &[AtomicUsize],
    ) -> bool {
        let (start, middle, end) = (blocks.start, blocks.start + blocks.len() / 2, blocks.end);
        let half = if block < middle { start..middle } else { middle..end };
        blocks.len() == 1
            || (self.combine_above(block, half, halves_done)
                // The earlier thread's Release here pairs with the later one's Acquire.
                && halves_done[middle].fetch_add(1, AcqRel) == 1
                && self.attempt(end - 1, || self.blocks.combine(start, middle)))
    }

    /// Runs users' code that one thread would run with or just after `block`. False if it panics.
    fn attempt(&self, block: usize, work: impl FnOnce()) -> bool {
        catch_unwind(AssertUnwindSafe(work)).map_err(|payload| self.fail(block, payload)).is_ok()
    }

    #[cold]
    fn fail(&self, block: usize, payload: Box<dyn Any + Send>) {
        let mut first = self.panic.lock().unwrap_or_else(PoisonError::into_inner);
        let later = match &*first {
            Some((earlier, _)) if *earlier < block => Some((block, payload)),
            _ => first.replace((block, payload)),
        };
        drop(first);
        discard(later);
    }
}
