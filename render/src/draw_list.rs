//! The order of drawing, and its division into draw calls.

use std::ops::Range;

use frameweave_jobs::{SortList, Sorter, Workers};

use crate::writer::Target;
use crate::{Packet, TextureId};

const CHUNK: usize = 8192;

/// Neighbours in the draw order that share a texture. It starts where the batch before it ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub(crate) texture: TextureId,
    pub(crate) end: u32,
}

/// The visible slots, sorted and batched. A frame that does not fill it reuses the last result.
#[derive(Debug, Default)]
pub struct DrawList {
    sorter: Sorter,
    changed: bool,
    /// The batches within each chunk of the order, before they are joined across chunks.
    chunks: Vec<Vec<Batch>>,
    batches: Vec<Batch>,
}

impl DrawList {
    /// Starts anew, as [`Sorter::fill`] does: `emit` pushes a key and a slot for each visible
    /// sprite in its part of `0..count`. Low keys are drawn first; equal keys keep their order.
    ///
    /// Call it whenever a sprite's key, visibility or texture has changed.
    pub fn fill(
        &mut self,
        workers: Workers<'_>,
        count: usize,
        emit: impl Fn(Range<usize>, &mut SortList) + Sync,
    ) {
        self.changed = true;
        self.sorter.fill(workers, count, emit);
    }

    /// Sorts and batches the list if it has changed, and leaves the result in `packet`.
    /// `textures` has each slot's texture; a slot beyond its end is white.
    pub fn finish(&mut self, workers: Workers<'_>, textures: &[TextureId], packet: &mut Packet) {
        packet.reserve_writers(workers.count());
        if self.changed {
            self.sorter.sort(workers);
        }
        if self.changed || packet.needs_order {
            self.batch(workers, textures, packet);
        }
        (self.changed, packet.needs_order) = (false, false);
        packet.batches.clear();
        packet.batches.reserve(self.batches.capacity());
        packet.batches.extend_from_slice(&self.batches);
    }

    /// The slots in the order drawn, as of the last [`finish`](Self::finish).
    pub fn order(&self) -> &[u32] {
        self.sorter.order()
    }

    fn batch(&mut self, workers: Workers<'_>, textures: &[TextureId], packet: &Packet) {
        let order = self.sorter.order();
        // Room for the worst case, so that no later frame allocates. Unused pages cost nothing.
        let most = order.len().max(textures.len());
        let room = most.div_ceil(CHUNK).max(self.chunks.len());
        self.chunks.resize_with(room, || Vec::with_capacity(CHUNK));
        self.batches.clear();
        self.batches.reserve(most);

        let chunks = &mut self.chunks[..order.len().div_ceil(CHUNK)];
        workers.for_each(&mut *chunks, 1, |number, batches| {
            let first = number * CHUNK;
            let slots = &order[first..order.len().min(first + CHUNK)];
            packet.write(|writer| writer.put(Target::Order, first as u32, slots));
            find_batches(slots, first as u32, textures, &mut batches[0]);
        });
        for chunk in chunks {
            let next = chunk.first().map(|batch| batch.texture);
            self.batches.pop_if(|last| Some(last.texture) == next);
            self.batches.extend_from_slice(chunk);
        }
    }
}

fn find_batches(slots: &[u32], first: u32, textures: &[TextureId], batches: &mut Vec<Batch>) {
    batches.clear();
    let mut shown =
        slots.iter().map(|&slot| textures.get(slot as usize).copied().unwrap_or_default());
    let Some(mut texture) = shown.next() else { return };
    for (next, end) in shown.zip(first + 1..) {
        if next != texture {
            batches.push(Batch { texture, end });
            texture = next;
        }
    }
    batches.push(Batch { texture, end: first + slots.len() as u32 });
}
