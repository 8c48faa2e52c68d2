//! The order of drawing, and its division into draw calls.

use std::borrow::Cow;
use std::ops::Range;

use frameweave_jobs::{SortList, Sorter, Workers};

use crate::packet::buffer_id::BufferId;
use crate::packet::draw_call::{DrawCall, DrawState, merge_alternating};
use crate::packet::spaced_order::SpacedOrder;
use crate::{Material, Packet};

/// How many slots of the draw order one worker batches at a time.
const CHUNK: usize = 8192;

/// Editing one slot in place costs about as much as listing and sorting this many anew.
const SLOTS_PER_EDIT: usize = 512;

/// Making an order editable costs as much as sorting it. So that waits for this many changes in a
/// row that edits could have made.
const PATIENCE: u32 = 3;

/// Room for this many is reserved, so that a steady frame does not allocate.
const USUAL_TEXTURE_SETS: usize = 1024;

/// One view's slots, sorted and batched. A frame that neither fills nor edits it reuses the last
/// result.
#[derive(Debug, Default)]
pub struct DrawList {
    sorter: Sorter,
    is_unsorted: bool,
    spaced: SpacedOrder,
    /// Whether `spaced` holds the order, in place of `sorter`.
    is_spaced: bool,
    /// How many changes in a row were small enough for edits.
    small_changes: u32,
    only_material: Option<Material>,
    /// The draw calls found in each chunk of the order, before they are joined across chunks.
    chunks: Vec<Vec<DrawCall>>,
    draw_calls: Vec<DrawCall>,
    has_meshes: bool,
}

impl DrawList {
    /// Replaces the contents, as [`Sorter::fill`] does: `emit` pushes a key and a slot for each
    /// visible instance in its part of `0..count`. Low keys are drawn first; equal keys keep their
    /// order.
    ///
    /// Call it whenever an instance's key, visibility or material has changed, or the view's
    /// index or [`batching`](crate::View::batching).
    pub fn fill(
        &mut self,
        workers: Workers<'_>,
        count: usize,
        emit: impl Fn(Range<usize>, &mut SortList) + Sync,
    ) {
        (self.is_unsorted, self.is_spaced, self.only_material) = (true, false, None);
        self.sorter.fill(workers, count, emit);
    }

    /// Says that the list must change, in this many slots. Returns true if that is now to be done
    /// with [`remove`](Self::remove) and [`insert`](Self::insert), and false if with a fill.
    pub fn begin_edits(&mut self, count: usize) -> bool {
        let is_small = count <= self.len() / SLOTS_PER_EDIT && self.len() > 0 && !self.is_unsorted;
        self.small_changes = if is_small { self.small_changes.saturating_add(1) } else { 0 };
        if self.small_changes <= PATIENCE || (self.is_spaced && self.spaced.is_sparse()) {
            return false;
        }
        if !std::mem::replace(&mut self.is_spaced, true) {
            self.spaced.refill(self.sorter.order());
        }
        true
    }

    /// Takes a slot out, if it is listed.
    pub fn remove(&mut self, slot: u32) {
        self.spaced.remove(slot);
    }

    /// Lists a slot after those for which `is_earlier` holds. If this returns false, there was no
    /// room, and the list must be filled.
    pub fn insert(&mut self, slot: u32, is_earlier: impl Fn(u32) -> bool) -> bool {
        self.spaced.insert(slot, is_earlier)
    }

    /// Promises that every slot of the last [`fill`](Self::fill) has this material, so that
    /// batching need not look each one up.
    pub fn assume(&mut self, material: Material) {
        self.only_material = Some(material);
    }

    /// Sorts and batches the list if it has changed, and leaves the result in the packet's view
    /// of index `view`. `materials` has one for each slot; a slot beyond its end has the default.
    ///
    /// # Panics
    /// If the packet has no such view.
    pub fn finish(
        &mut self,
        workers: Workers<'_>,
        materials: &[Material],
        packet: &mut Packet,
        view: usize,
    ) {
        packet.reserve_writers(workers.count());
        packet.order_lengths.resize(packet.order_lengths.len().max(packet.views.len()), None);
        let is_sent = packet.order_lengths[view].is_some();
        if self.is_spaced {
            self.mend_batches(materials, packet, view, is_sent);
        } else if std::mem::take(&mut self.is_unsorted) {
            self.sorter.sort(workers);
            self.batch(workers, materials, packet, view);
        } else if !is_sent {
            self.batch(workers, materials, packet, view);
        }
        let extent = if self.is_spaced { self.spaced.extent() } else { self.len() };
        packet.order_lengths[view] = Some(extent as u32);
        let view = &mut packet.views[view];
        view.instances = self.len();
        view.has_meshes = self.has_meshes;
        view.draw_calls.clear();
        view.draw_calls.reserve(self.draw_calls.capacity());
        view.texture_sets.clear();
        view.texture_sets.reserve(view.draw_calls.capacity().min(USUAL_TEXTURE_SETS));
        if view.batching {
            merge_alternating(&self.draw_calls, &mut view.draw_calls, &mut view.texture_sets);
        } else {
            view.draw_calls.extend_from_slice(&self.draw_calls);
        }
    }

    /// The slots in the order drawn, as of the last [`finish`](Self::finish).
    pub fn order(&self) -> Cow<'_, [u32]> {
        if self.is_spaced { self.spaced.slots().collect() } else { self.sorter.order().into() }
    }

    fn len(&self) -> usize {
        if self.is_spaced { self.spaced.len() } else { self.sorter.order().len() }
    }

    fn mend_batches(
        &mut self,
        materials: &[Material],
        packet: &Packet,
        view: usize,
        is_sent: bool,
    ) {
        if !is_sent {
            self.spaced.mark_all_edited();
        }
        let (batching, segment_slots) = (packet.views[view].batching, packet.segment_slots());
        let state_of = |slot: u32| DrawState {
            material: materials.get(slot as usize).copied().unwrap_or_default(),
            segment: if slot < segment_slots { 0 } else { slot / segment_slots },
        };
        packet.write(|writer| {
            let send = |first, slots: &_| writer.put(BufferId::Order(view as u32), first, slots);
            self.spaced.update(&mut self.draw_calls, batching, state_of, send);
        });
        self.has_meshes = self.draw_calls.iter().any(|call| call.state.material.is_mesh());
    }

    fn batch(
        &mut self,
        workers: Workers<'_>,
        materials: &[Material],
        packet: &Packet,
        view: usize,
    ) {
        let order = self.sorter.order();
        // Reserves for the worst case, a call for each slot, so that no later frame allocates.
        // Memory that is never touched costs nothing.
        let most_calls = order.len().max(materials.len());
        let most_chunks = most_calls.div_ceil(CHUNK).max(self.chunks.len());
        self.chunks.resize_with(most_chunks, || Vec::with_capacity(CHUNK));
        self.draw_calls.clear();
        self.draw_calls.reserve(most_calls);

        let (batching, segment_slots) = (packet.views[view].batching, packet.segment_slots());
        let is_segmented = materials.len().max(packet.slots as usize) > segment_slots as usize;
        let default = &Material::default();
        let material = move |slot: u32| *materials.get(slot as usize).unwrap_or(default);
        let unsegmented = move |slot| DrawState { material: material(slot), segment: 0 };
        let segmented =
            |slot| DrawState { material: material(slot), segment: slot / segment_slots };

        let chunks = &mut self.chunks[..order.len().div_ceil(CHUNK)];
        workers.for_each(&mut *chunks, 1, |number, draw_calls| {
            let (first, draw_calls) = (number * CHUNK, &mut draw_calls[0]);
            let (slots, first) = (&order[first..order.len().min(first + CHUNK)], first as u32);
            packet.write(|writer| writer.put(BufferId::Order(view as u32), first, slots));
            draw_calls.clear();
            if !batching {
                let own_call = |(&slot, end)| DrawCall { state: segmented(slot), end };
                draw_calls.extend(slots.iter().zip(first + 1..).map(own_call));
            } else if is_segmented {
                find_draw_calls(slots, first, segmented, draw_calls);
            } else if let Some(material) = self.only_material {
                let state = DrawState { material, segment: 0 };
                draw_calls.push(DrawCall { state, end: first + slots.len() as u32 });
            } else {
                // The usual case gets its own copy of the loop, which has no division by the
                // segment size.
                find_draw_calls(slots, first, unsegmented, draw_calls);
            }
        });
        // A run that crosses from one chunk into the next becomes one call.
        for chunk in chunks {
            let next = chunk.first().map(|call| call.state);
            self.draw_calls.pop_if(|last| batching && Some(last.state) == next);
            self.draw_calls.extend_from_slice(chunk);
        }
        self.has_meshes = self.draw_calls.iter().any(|call| call.state.material.is_mesh());
    }
}

/// Adds a call for each run of equal state in `slots`, which start at `first` in the draw order.
fn find_draw_calls(
    slots: &[u32],
    first: u32,
    state_of: impl Fn(u32) -> DrawState,
    draw_calls: &mut Vec<DrawCall>,
) {
    let mut done = 0;
    while let Some(state) = slots.get(done).map(|&slot| state_of(slot)) {
        done += slots[done..].iter().take_while(|&&slot| state_of(slot) == state).count();
        draw_calls.push(DrawCall { state, end: first + done as u32 });
    }
}
