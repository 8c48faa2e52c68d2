//! A draw order with room left in it, so that a few slots can come and go and the rest stay put.
//!
//! It is cut into blocks, each of which holds some slots and then *gaps*. The GPU gets the blocks
//! as they are, and its shaders draw nothing for a gap. So an edit sends one block again, whatever
//! the length of the order.

use super::draw_call::{DrawCall, DrawState};

/// Stands in the order for no slot. The shaders know it too.
const GAP: u32 = u32::MAX;

const BLOCK: usize = 128;
/// How many slots a block starts with.
const FILL: usize = BLOCK - BLOCK / 16;
/// A full block passes a slot on to the next, and so on through at most this many.
const MOST_BLOCKS_SHIFTED: usize = 32;

#[derive(Debug, Default)]
pub(super) struct SpacedOrder {
    blocks: Vec<[u32; BLOCK]>,
    /// How many slots each block holds.
    lens: Vec<u16>,
    len: usize,
    /// By slot: the block that holds it, or `GAP`.
    block_of: Vec<u32>,
    /// The blocks that have changed since the draw calls were last updated, in any order.
    edited: Vec<u32>,
    spare_calls: Vec<DrawCall>,
}

impl SpacedOrder {
    /// Replaces the contents, and keeps the memory.
    pub(super) fn refill(&mut self, order: &[u32]) {
        self.blocks.clear();
        self.lens.clear();
        self.block_of.clear();
        self.len = order.len();
        // There is room for the blocks that can be added before it is too sparse.
        let most_blocks = order.len() / FILL * 2 + MOST_BLOCKS_SHIFTED;
        self.blocks.reserve(most_blocks);
        self.lens.reserve(most_blocks);
        for slots in order.chunks(FILL) {
            let block = self.add_block();
            self.blocks[block][..slots.len()].copy_from_slice(slots);
            self.lens[block] = slots.len() as u16;
            slots.iter().for_each(|&slot| self.note_block(slot, block));
        }
        self.mark_all_edited();
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The length with the gaps.
    pub(super) fn extent(&self) -> usize {
        self.blocks.len() * BLOCK
    }

    /// Whether over a fifth of it is gaps, which cost the GPU a little each.
    pub(super) fn is_sparse(&self) -> bool {
        self.extent() > self.len + self.len / 4 + BLOCK
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = u32> {
        (0..self.blocks.len()).flat_map(|block| self.slots_in(block)).copied()
    }

    /// Does nothing if `slot` is not in the order.
    pub(super) fn remove(&mut self, slot: u32) {
        let Some(block) = self.block_of.get_mut(slot as usize).filter(|it| **it != GAP) else {
            return;
        };
        let block = std::mem::replace(block, GAP) as usize;
        let place = self.slots_in(block).iter().position(|&other| other == slot);
        let place = place.expect("a slot is in its block");
        self.blocks[block].copy_within(place + 1.., place);
        self.blocks[block][BLOCK - 1] = GAP;
        self.lens[block] -= 1;
        self.len -= 1;
        self.edited.push(block as u32);
    }

    /// Adds `slot` after those for which `is_earlier` holds, which must all come first. Returns
    /// false, and changes nothing, if there is no room nearby.
    pub(super) fn insert(&mut self, mut slot: u32, is_earlier: impl Fn(u32) -> bool) -> bool {
        // This finds the first block that does not end with an earlier slot, or else the last.
        let (mut first, mut end) = (0, self.blocks.len() - 1);
        while first < end {
            let middle = first.midpoint(end);
            if self.last_before(middle + 1).is_none_or(|(_, last)| is_earlier(last)) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        let has_room = |&block: &usize| self.lens.get(block).is_none_or(|&len| len < BLOCK as u16);
        let Some(last) = (first..first + MOST_BLOCKS_SHIFTED).find(has_room) else { return false };
        if last == self.blocks.len() {
            self.add_block();
        }

        let mut place = self.slots_in(first).partition_point(|&other| is_earlier(other));
        for block in first..=last {
            if place < BLOCK {
                self.note_block(slot, block);
                self.blocks[block][place..].rotate_right(1);
                slot = std::mem::replace(&mut self.blocks[block][place], slot);
                self.edited.push(block as u32);
            }
            place = 0;
        }
        self.lens[last] += 1;
        self.len += 1;
        true
    }

    pub(super) fn mark_all_edited(&mut self) {
        self.edited.clear();
        self.edited.extend(0..self.blocks.len() as u32);
    }

    /// Hands each edited block to `send`, with its place in the order, and mends `calls` there. A
    /// call always ends with a slot, and may start with gaps.
    pub(super) fn update(
        &mut self,
        calls: &mut Vec<DrawCall>,
        batching: bool,
        state_of: impl Fn(u32) -> DrawState,
        mut send: impl FnMut(u32, &[u32]),
    ) {
        if self.edited.is_empty() {
            return;
        }
        self.edited.sort_unstable();
        self.edited.dedup();
        let mut old_calls = std::mem::replace(calls, std::mem::take(&mut self.spare_calls));
        calls.reserve(old_calls.capacity());
        let mut add = |call: DrawCall| match calls.last_mut() {
            Some(last) if last.end >= call.end => {}
            Some(last) if batching && last.state == call.state => last.end = call.end,
            _ => calls.push(call),
        };
        let mut old = old_calls.drain(..).peekable();
        for block in self.edited.iter().map(|&block| block as usize) {
            let start = (block * BLOCK) as u32;
            send(start, &self.blocks[block]);
            std::iter::from_fn(|| old.next_if(|call| call.end <= start)).for_each(&mut add);
            // An old call that reached into this block now ends before it.
            let before = self.last_before(block);
            for (end, slot) in
                before.into_iter().chain((start + 1..).zip(self.slots_in(block).iter().copied()))
            {
                add(DrawCall { state: state_of(slot), end });
            }
            while old.next_if(|call| call.end <= start + BLOCK as u32).is_some() {}
        }
        old.for_each(add);
        self.spare_calls = old_calls;
        self.edited.clear();
    }

    fn slots_in(&self, block: usize) -> &[u32] {
        &self.blocks[block][..self.lens[block].into()]
    }

    /// The last slot in the blocks before `end`, after the place in the order that follows it.
    fn last_before(&self, end: usize) -> Option<(u32, u32)> {
        let block = self.lens[..end].iter().rposition(|&len| len > 0)?;
        let slots = self.slots_in(block);
        Some(((block * BLOCK + slots.len()) as u32, slots[slots.len() - 1]))
    }

    fn add_block(&mut self) -> usize {
        self.blocks.push([GAP; BLOCK]);
        self.lens.push(0);
        self.blocks.len() - 1
    }

    fn note_block(&mut self, slot: u32, block: usize) {
        if slot as usize >= self.block_of.len() {
            self.block_of.resize(slot as usize + 1, GAP);
        }
        self.block_of[slot as usize] = block as u32;
    }
}
