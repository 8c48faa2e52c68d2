//! One pass: its chunks, and the fixed tree in which their results are combined.
//!
//! The tree halves the chunks again and again, so it depends on their number alone. One thread
//! walks it by recursion. To share a pass, the owner first cuts the items into *blocks*, which
//! threads then claim from cursors. A block is one chunk, or in a very long pass a whole subtree.
//!
//! This file is compiled for each type of item and result, and is kept small for that reason. The
//! user's closures are called through `dyn`, and all scheduling is in `shared`, compiled once.

mod cursors;
mod shared;

use std::sync::LazyLock;
use std::{mem, thread};

use bumpalo::Bump;
use try_lock::{Locked, TryLock};

use super::scheduler::{Threads, sync};
use super::timer::ChunkTimer;
use super::{Scratch, Split, Workers};
use crate::error::discard;
use shared::Blocks;

/// The memory for the blocks of shared passes. It is reused, so a steady frame allocates none.
static ARENAS: LazyLock<Scratch<Arena>> = LazyLock::new(Scratch::default);

struct Arena(Bump);

impl Default for Arena {
    /// Large enough for most passes, so that it rarely grows once a program is under way.
    fn default() -> Self {
        Self(Bump::with_capacity(128 << 10))
    }
}

pub(super) struct Pass<'a, S, R> {
    pub(super) workers: Workers<'a>,
    pub(super) chunk_len: usize,
    pub(super) map: &'a (dyn Fn(usize, S) -> R + Sync),
    /// `None` if the results are not wanted.
    pub(super) combine: Option<&'a (dyn Fn(R, R) -> R + Sync)>,
}

impl<S: Split, R: Send> Pass<'_, S, R> {
    /// Runs the subtree over `items`, the first of which has the index `first`.
    pub(super) fn run(&self, first: usize, items: S, timer: &mut ChunkTimer<'_>) -> Option<R> {
        let chunks = items.count().div_ceil(self.chunk_len);
        if chunks <= 1 {
            let started = timer.begin_chunk();
            let result = (self.map)(first, items);
            timer.end_chunk(started);
            return Some(result);
        }
        // This is asked for each subtree, since resting workers wake once a run has grown long.
        if let Some(threads) = self.workers.threads_to_share_with() {
            return self.share(first, items, chunks, threads, timer);
        }
        let middle = chunks / 2 * self.chunk_len;
        let (left, right) = items.split(middle);
        let (left, right) = (self.run(first, left, timer), self.run(first + middle, right, timer));
        Some(self.combine?(left?, right?))
    }

    // Not inlined, to keep the frames of the recursion above small.
    #[inline(never)]
    fn share(
        &self,
        first: usize,
        items: S,
        chunks: usize,
        threads: Threads<'_>,
        timer: &mut ChunkTimer<'_>,
    ) -> Option<R> {
        let count = shared::block_count(chunks, size_of::<Block<S, R>>(), threads);
        ARENAS.lease(|Arena(arena)| {
            arena.reset();
            let cells = arena.alloc_slice_fill_with(count, |_| TryLock::new(Block::Empty));
            let blocks = CutPass { pass: Pass { workers: Workers::SERIAL, ..*self }, cells };
            self.cut(first, items, chunks, blocks.cells);
            shared::run(&blocks, count, self.combine.is_some(), threads, timer, arena);
            blocks.lock(0).take_result()
        })
    }

    /// Halves `items` as [`run`](Self::run) does, until each cell has one subtree.
    fn cut(&self, first: usize, items: S, chunks: usize, cells: &mut [TryLock<Block<S, R>>]) {
        if let [only] = cells {
            *only = TryLock::new(Block::Items(first, items));
        } else {
            let middle = chunks / 2 * self.chunk_len;
            let (items, cells) = (items.split(middle), cells.split_at_mut(cells.len() / 2));
            self.cut(first, items.0, chunks / 2, cells.0);
            self.cut(first + middle, items.1, chunks - chunks / 2, cells.1);
        }
    }
}

enum Block<S, R> {
    Empty,
    /// The index of the first item, and the items.
    Items(usize, S),
    Result(R),
}

impl<S, R> Block<S, R> {
    fn take(&mut self) -> Self {
        mem::replace(self, Self::Empty)
    }

    fn take_result(&mut self) -> Option<R> {
        if let Self::Result(result) = self.take() { Some(result) } else { None }
    }
}

/// A pass that has been cut into blocks.
struct CutPass<'a, S, R> {
    /// The same pass with no workers, since one thread runs all of a block.
    pass: Pass<'a, S, R>,
    /// The locks only show the compiler that one thread uses a block at a time. They are not
    /// `Mutex`es, since those allocate on some systems.
    cells: &'a mut [TryLock<Block<S, R>>],
}

impl<S, R> CutPass<'_, S, R> {
    fn lock(&self, block: usize) -> Locked<'_, Block<S, R>> {
        self.cells[block].try_lock().expect("one thread uses a block at a time")
    }
}

impl<S: Split, R: Send> Blocks for CutPass<'_, S, R> {
    fn run(&self, block: usize, timer: &mut ChunkTimer<'_>) {
        let mut block = self.lock(block);
        if let Block::Items(first, items) = block.take() {
            *block = self.pass.run(first, items, timer).map_or(Block::Empty, Block::Result);
        }
    }

    fn combine(&self, left: usize, right: usize) {
        let mut left = self.lock(left);
        let results = left.take_result().zip(self.lock(right).take_result());
        if let Some(((earlier, later), combine)) = results.zip(self.pass.combine) {
            *left = Block::Result(combine(earlier, later));
        }
    }
}

/// An arena drops nothing, and a panic leaves items and results behind in it.
impl<S, R> Drop for CutPass<'_, S, R> {
    fn drop(&mut self) {
        if thread::panicking() {
            (0..self.cells.len()).for_each(|block| discard(self.lock(block).take()));
        }
    }
}
