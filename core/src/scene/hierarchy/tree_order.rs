//! All nodes in tree order, as a linked list of small blocks.
//!
//! An edit touches one or two blocks, and the visit reads the order without walking the tree.

use std::iter::successors;

use super::children::NONE;
use crate::scene::prefetch::{prefetch_row, prefetch_rows};

pub(crate) const BLOCK: usize = 64;

/// How many of the latest edits are remembered.
const LOGGED_EDITS: usize = 4096;

/// Some nodes in order, and then `NONE` in each place that is left.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block([u32; BLOCK]);

/// What is known of a block. It lies apart, so that a walk over the list stays in the cache.
#[derive(Clone, Copy, Debug)]
struct Header {
    len: u32,
    previous: u32,
    next: u32,
}

/// Block 0 is always the first, and the only one that may be empty.
#[derive(Debug)]
pub(crate) struct TreeOrder {
    blocks: Vec<Block>,
    headers: Vec<Header>,
    free: Vec<u32>,
    block_of: Vec<u32>,
    /// Rises by 1 with each node that is inserted or removed.
    pub(crate) version: u64,
    /// The version at which the list last gained or lost a block.
    pub(crate) blocks_version: u64,
    /// For each block, the version at which a node in it last took a new place.
    versions: Vec<u64>,
    /// A ring of the nodes that were inserted or removed, by version.
    edits: Box<[u32]>,
    /// The version after the last refill. Earlier edits are not in the ring.
    refilled_at: u64,
    /// Each block's position in the list. Adding a block empties this, until `rank_blocks` runs.
    ranks: Vec<u32>,
}

/// A gap between two nodes of the order.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    block: u32,
    offset: usize,
}

impl Gap {
    pub(super) const FIRST: Self = Self { block: 0, offset: 0 };
}

impl TreeOrder {
    pub(super) fn new(version: u64, slots: impl Iterator<Item = u32>) -> Self {
        let (blocks, headers, free, block_of, versions, ranks) = Default::default();
        let mut order = Self {
            blocks,
            headers,
            free,
            block_of,
            version,
            blocks_version: version,
            versions,
            edits: vec![0; LOGGED_EDITS].into(),
            refilled_at: version,
            ranks,
        };
        order.refill(slots);
        order
    }

    /// Replaces all nodes with `slots`, and keeps the memory.
    pub(super) fn refill(&mut self, slots: impl Iterator<Item = u32>) {
        self.blocks.clear();
        self.headers.clear();
        self.versions.clear();
        self.free.clear();
        self.version += 1;
        self.add_block();
        slots.fold(Gap::FIRST, |gap, slot| self.insert(gap, slot));
        self.refilled_at = self.version;
    }

    /// The numbers of the blocks, in order.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = u32> {
        self.blocks_from(0)
    }

    /// The numbers of `block` and of those after it, in order.
    pub(crate) fn blocks_from(&self, block: u32) -> impl Iterator<Item = u32> {
        let next = |&block: &u32| Some(self.headers[block as usize].next).filter(|&it| it != NONE);
        successors(Some(block), next)
    }

    #[inline]
    pub(crate) fn slots(&self, block: u32) -> &[u32] {
        &self.places(block)[..self.len(block)]
    }

    /// A block's slots, followed by `NONE`s.
    #[inline]
    pub(crate) fn places(&self, block: u32) -> &[u32; BLOCK] {
        &self.blocks[block as usize].0
    }

    /// Every block's number is below this.
    pub(crate) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The blocks in which a node has taken a new place since `version`.
    pub(crate) fn blocks_changed_since(&self, version: u64) -> impl Iterator<Item = usize> {
        (0..).zip(&self.versions).filter(move |&(_, &last)| last > version).map(|(block, _)| block)
    }

    /// The nodes that have been inserted or removed since `version`, unless they are too many.
    pub(crate) fn edits_since(&self, version: u64) -> Option<impl Iterator<Item = u32>> {
        let is_logged =
            version >= self.refilled_at && self.version - version <= LOGGED_EDITS as u64;
        is_logged.then(|| (version..self.version).map(|it| self.edits[it as usize % LOGGED_EDITS]))
    }

    /// The block that holds `slot`. For a node that has been removed, it is `None` or any block.
    #[inline]
    pub(crate) fn block_of(&self, slot: u32) -> Option<u32> {
        let block = self.block_of.get(slot as usize).copied();
        block.filter(|&block| (block as usize) < self.blocks.len())
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: u32) {
        if let Some(block) = self.block_of(slot) {
            prefetch_row(&self.headers, block);
            prefetch_rows(self.places(block), 0..BLOCK - 1);
        }
    }

    /// The block that holds a live node, and the node's place in it.
    #[inline]
    pub(crate) fn place_of(&self, slot: u32) -> (u32, usize) {
        let block = self.block_of[slot as usize];
        // With no early exit, this compares several places at once.
        let matches = (0_u32..).zip(self.places(block)).map(|(at, &it)| at * u32::from(it == slot));
        (block, matches.fold(0, |found, at| found | at) as usize)
    }

    /// Numbers the blocks, so that [`rank`](Self::rank) can be called until the next edit.
    pub(crate) fn rank_blocks(&mut self) {
        if self.ranks.is_empty() {
            let mut ranks = std::mem::take(&mut self.ranks);
            ranks.resize(self.blocks.len(), 0);
            self.blocks().zip(0..).for_each(|(block, rank)| ranks[block as usize] = rank);
            self.ranks = ranks;
        }
    }

    /// A key that sorts nodes into tree order.
    pub(crate) fn rank(&self, slot: u32) -> (u32, usize) {
        let (block, offset) = self.place_of(slot);
        (self.ranks[block as usize], offset)
    }

    pub(super) fn before(&self, slot: u32) -> Gap {
        let (block, offset) = self.place_of(slot);
        assert!(self.places(block)[offset] == slot, "a live node is in its block");
        Gap { block, offset }
    }

    pub(super) fn after(&self, slot: u32) -> Gap {
        let gap = self.before(slot);
        Gap { offset: gap.offset + 1, ..gap }
    }

    /// The nodes from `first` to `last`, both included.
    pub(super) fn range(&self, first: u32, last: u32) -> impl Iterator<Item = u32> {
        let Gap { block, offset } = self.before(first);
        let onward = self.blocks_from(block).flat_map(|block| self.slots(block)).skip(offset);
        onward.copied().take_while(move |&slot| slot != last).chain([last])
    }

    /// Inserts a node at `gap`, and returns the gap after it.
    pub(super) fn insert(&mut self, mut gap: Gap, slot: u32) -> Gap {
        self.log_edit(slot);
        if self.len(gap.block) == BLOCK {
            // A full block is split. An append leaves it full, since more appends are likely to
            // follow. Any other insertion halves it, which leaves room in both.
            let keep = if gap.offset == BLOCK { BLOCK } else { BLOCK / 2 };
            let (new, next) = (self.add_block(), self.headers[gap.block as usize].next);
            self.join(gap.block, new);
            self.join(new, next);
            self.move_tail(gap.block, keep, new);
            if gap.offset >= keep {
                gap = Gap { block: new, offset: gap.offset - keep };
            }
        }
        let len = self.len(gap.block);
        let places = self.edit(gap.block, len + 1);
        if gap.offset < len {
            places.copy_within(gap.offset..len, gap.offset + 1);
        }
        places[gap.offset] = slot;
        if slot as usize >= self.block_of.len() {
            self.block_of.resize(slot as usize + 1, NONE);
        }
        self.block_of[slot as usize] = gap.block;
        Gap { offset: gap.offset + 1, ..gap }
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.log_edit(slot);
        let Gap { block, offset } = self.before(slot);
        let (len, Header { previous, next, .. }) = (self.len(block), self.headers[block as usize]);
        let places = self.edit(block, len - 1);
        places.copy_within(offset + 1..len, offset);
        places[len - 1] = NONE;
        self.merge_if_small(block, next);
        self.merge_if_small(previous, block);
    }

    fn merge_if_small(&mut self, first: u32, second: u32) {
        if first == NONE || second == NONE {
            return;
        }
        let (kept, moved) = (self.len(first), self.len(second));
        if moved == 0 || kept + moved <= BLOCK / 2 {
            self.move_tail(second, 0, first);
            self.join(first, self.headers[second as usize].next);
            self.free.push(second);
            self.blocks_version = self.version;
        }
    }

    /// Moves the nodes of `from` that follow the first `keep` to the end of `to`.
    fn move_tail(&mut self, from: u32, keep: usize, to: u32) {
        let (places, len, start) = (*self.places(from), self.len(from), self.len(to));
        let (moved, end) = (&places[keep..len], start + len - keep);
        self.edit(from, keep)[keep..].fill(NONE);
        self.edit(to, end)[start..end].copy_from_slice(moved);
        moved.iter().for_each(|&slot| self.block_of[slot as usize] = to);
    }

    /// An empty block, which is not yet in the list.
    fn add_block(&mut self) -> u32 {
        self.ranks.clear();
        self.blocks_version = self.version;
        self.free.pop().unwrap_or_else(|| {
            self.blocks.push(Block([NONE; BLOCK]));
            self.headers.push(Header { len: 0, previous: NONE, next: NONE });
            self.versions.push(self.version);
            self.blocks.len() as u32 - 1
        })
    }

    fn join(&mut self, first: u32, second: u32) {
        self.headers[first as usize].next = second;
        if second != NONE {
            self.headers[second as usize].previous = first;
        }
    }

    fn log_edit(&mut self, slot: u32) {
        self.edits[self.version as usize % LOGGED_EDITS] = slot;
        self.version += 1;
    }

    /// Gives a block a new length, and returns its places for the caller to fill accordingly.
    fn edit(&mut self, block: u32, len: usize) -> &mut [u32; BLOCK] {
        self.versions[block as usize] = self.version;
        self.headers[block as usize].len = len as u32;
        &mut self.blocks[block as usize].0
    }

    #[inline]
    fn len(&self, block: u32) -> usize {
        self.headers[block as usize].len as usize
    }
}
