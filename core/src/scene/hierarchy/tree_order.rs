//! All nodes in tree order, as a linked list of small blocks.
//!
//! An edit touches one or two blocks, and the visit reads the order without walking the tree.

use std::iter::successors;

use super::children::NONE;

pub(crate) const BLOCK: usize = 64;

#[derive(Clone, Debug)]
struct Block {
    slots: [u32; BLOCK],
    len: usize,
    previous: u32,
    next: u32,
}

impl Block {
    const EMPTY: Self = Self { slots: [NONE; BLOCK], len: 0, previous: NONE, next: NONE };
}

/// Block 0 is always the first, and the only one that may be empty.
#[derive(Debug)]
pub(crate) struct TreeOrder {
    blocks: Vec<Block>,
    free: Vec<u32>,
    block_of: Vec<u32>,
    /// Rises with every edit.
    pub(crate) version: u64,
    /// For each block, the version at which a node in it last took a new place.
    versions: Vec<u64>,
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
    pub(super) fn new(version: u64) -> Self {
        let (free, block_of, ranks) = Default::default();
        Self { blocks: vec![Block::EMPTY], free, block_of, version, versions: vec![version], ranks }
    }

    /// Replaces all nodes with `slots`, and keeps the memory.
    pub(super) fn refill(&mut self, slots: impl Iterator<Item = u32>) {
        self.blocks.clear();
        self.blocks.push(Block::EMPTY);
        self.versions.truncate(1);
        self.free.clear();
        self.ranks.clear();
        self.version += 1;
        slots.fold(Gap::FIRST, |gap, slot| self.insert(gap, slot));
    }

    /// The numbers of the blocks, in order.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = u32> {
        self.blocks_from(0)
    }

    #[inline]
    pub(crate) fn slots(&self, block: u32) -> &[u32] {
        let block = &self.blocks[block as usize];
        &block.slots[..block.len]
    }

    /// Every block's number is below this.
    pub(crate) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The blocks in which a node has taken a new place since `version`.
    pub(crate) fn blocks_changed_since(&self, version: u64) -> impl Iterator<Item = usize> {
        (0..).zip(&self.versions).filter(move |&(_, &last)| last > version).map(|(block, _)| block)
    }

    /// The block that holds `slot`. For a node that has been removed, it is `None` or any block.
    #[inline]
    pub(crate) fn block_of(&self, slot: u32) -> Option<u32> {
        self.block_of.get(slot as usize).copied().filter(|&block| block != NONE)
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
        let Gap { block, offset } = self.before(slot);
        (self.ranks[block as usize], offset)
    }

    pub(super) fn before(&self, slot: u32) -> Gap {
        let block = self.block_of[slot as usize];
        let offset = self.slots(block).iter().rposition(|&other| other == slot);
        Gap { block, offset: offset.expect("a live node is in its block") }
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
        if self.at(gap.block).len == BLOCK {
            // A full block is split. An append leaves it full, since more appends are likely to
            // follow. Any other insertion halves it, which leaves room in both.
            let keep = if gap.offset == BLOCK { BLOCK } else { BLOCK / 2 };
            let new = self.add_block_after(gap.block);
            self.move_tail(gap.block, keep, new);
            if gap.offset >= keep {
                gap = Gap { block: new, offset: gap.offset - keep };
            }
        }
        let block = self.at(gap.block);
        block.slots.copy_within(gap.offset..block.len, gap.offset + 1);
        block.slots[gap.offset] = slot;
        block.len += 1;
        self.block_of.resize(self.block_of.len().max(slot as usize + 1), NONE);
        self.block_of[slot as usize] = gap.block;
        self.note_change(gap.block);
        Gap { offset: gap.offset + 1, ..gap }
    }

    pub(super) fn remove(&mut self, slot: u32) {
        let gap = self.before(slot);
        let block = self.at(gap.block);
        block.slots.copy_within(gap.offset + 1..block.len, gap.offset);
        block.len -= 1;
        let (previous, next) = (block.previous, block.next);
        self.note_change(gap.block);
        self.merge_if_small(gap.block, next);
        self.merge_if_small(previous, gap.block);
    }

    fn merge_if_small(&mut self, first: u32, second: u32) {
        if first == NONE || second == NONE {
            return;
        }
        let (kept, moved) = (self.at(first).len, self.at(second).len);
        if moved == 0 || kept + moved <= BLOCK / 2 {
            self.move_tail(second, 0, first);
            let next = self.at(second).next;
            self.join(first, next);
            self.free.push(second);
        }
    }

    /// Moves the nodes of `from` that follow the first `keep` to the end of `to`.
    fn move_tail(&mut self, from: u32, keep: usize, to: u32) {
        let Block { slots, len, .. } = *self.at(from);
        self.at(from).len = keep;
        self.note_change(to);
        for &slot in &slots[keep..len] {
            let block = self.at(to);
            block.slots[block.len] = slot;
            block.len += 1;
            self.block_of[slot as usize] = to;
        }
    }

    fn add_block_after(&mut self, block: u32) -> u32 {
        let new = self.free.pop().unwrap_or_else(|| {
            self.blocks.push(Block::EMPTY);
            self.versions.push(self.version);
            self.blocks.len() as u32 - 1
        });
        self.ranks.clear();
        let next = self.at(block).next;
        self.join(block, new);
        self.join(new, next);
        new
    }

    fn note_change(&mut self, block: u32) {
        self.version += 1;
        self.versions[block as usize] = self.version;
    }

    fn join(&mut self, first: u32, second: u32) {
        self.at(first).next = second;
        if second != NONE {
            self.at(second).previous = first;
        }
    }

    /// The numbers of `block` and of those after it, in order.
    pub(crate) fn blocks_from(&self, block: u32) -> impl Iterator<Item = u32> {
        let next = |&block: &u32| Some(self.blocks[block as usize].next).filter(|&b| b != NONE);
        successors(Some(block), next)
    }

    fn at(&mut self, block: u32) -> &mut Block {
        &mut self.blocks[block as usize]
    }
}
