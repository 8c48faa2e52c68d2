//! One camera's parallel pass over the nodes: restyle, cull and stage, while a page is in cache.

use std::mem::{replace, take};
use std::ops::Range;

use frameweave_jobs::{Split, Workers};
use frameweave_render::{Material, Packet, Quad, Writer};
use glam::{Vec3, Vec3A, Vec4};

use super::PageState;
use super::edge_cache::{EdgeCache, Motion};
use super::view::{Candidates, OrderChanges, PAGES_PER_CHUNK, PageVisibility, View};
use crate::scene::{Frustum, Mask, NO_QUAD, Outline, PAGE, Scene, Shape, WorldMatrix, ones};

/// A page with at least this many changed nodes is handled as a whole.
const BUSY: u32 = 8;

/// A camera's place among the cameras. Work shared by all cameras is done in the first camera's
/// pass. The last camera's pass clears the change bits.
#[derive(Clone, Copy)]
pub(super) struct CameraTurn {
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

pub(super) fn visit(
    scene: &Scene,
    view: &mut View,
    turn: CameraTurn,
    state: &mut [PageState],
    materials: &mut [Material],
    packet: &Packet,
    workers: Workers<'_>,
) {
    let pass = CameraPass {
        scene,
        worlds: scene.drawn_worlds().as_chunks().0,
        shapes: &scene.columns.shapes.borrow().values,
        frustum: view.frustum,
        motion: replace(&mut view.motion, Motion::None),
        mask: view.camera.mask,
        has_new_mask: take(&mut view.has_new_mask),
        candidates: &view.candidates,
        turn,
    };
    let pages = (state, &mut view.visibilities[..], materials.as_chunks_mut().0);
    let all = Chunk { pages, edge_caches: &mut view.edge_caches };
    let visit = |first, chunk: Chunk<'_>| {
        let mut changes = OrderChanges::default();
        if packet.has_gpu() {
            packet.write(|writer| changes = pass.chunk(first, chunk, Some(writer)));
        } else {
            changes = pass.chunk(first, chunk, None);
        }
        changes
    };
    let changes = workers.reduce(all, PAGES_PER_CHUNK, visit, OrderChanges::and);
    view.changes = view.changes.and(changes.unwrap_or_default());
}

struct Chunk<'a> {
    pages: (&'a mut [PageState], &'a mut [PageVisibility], &'a mut [[Material; PAGE]]),
    edge_caches: &'a mut [EdgeCache],
}

impl Split for Chunk<'_> {
    fn count(&self) -> usize {
        self.pages.count()
    }

    fn split(self, page: usize) -> (Self, Self) {
        let (pages, edge_caches) =
            (self.pages.split(page), self.edge_caches.split(page / PAGES_PER_CHUNK));
        (
            Self { pages: pages.0, edge_caches: edge_caches.0 },
            Self { pages: pages.1, edge_caches: edge_caches.1 },
        )
    }
}

/// What all chunks of one camera's pass share.
struct CameraPass<'a> {
    scene: &'a Scene,
    worlds: &'a [[WorldMatrix; PAGE]],
    shapes: &'a [Shape],
    frustum: Frustum,
    motion: Motion,
    mask: Mask,
    has_new_mask: bool,
    candidates: &'a Candidates,
    turn: CameraTurn,
}

impl CameraPass<'_> {
    fn chunk(
        &self,
        first: usize,
        chunk: Chunk<'_>,
        mut writer: Option<&mut Writer>,
    ) -> OrderChanges {
        let Chunk { pages: (states, visibilities, materials), edge_caches } = chunk;
        let edge_cache = &mut edge_caches[0];
        // With a margin here, the chunk's still nodes are all tested, and its cache is rebuilt.
        let sweep =
            edge_cache.sweep(self.motion, first / PAGES_PER_CHUNK, visibilities.len() * PAGE);
        // By page: the cached nodes that were retested, and those of them that are in view.
        let (mut tested, mut in_view) = ([0; PAGES_PER_CHUNK], [0; PAGES_PER_CHUNK]);
        if self.motion != Motion::None {
            edge_cache.test(&self.frustum, &mut tested, &mut in_view);
        }
        let mut changes = OrderChanges::default();
        let (mut quads, mut axes_due) = ([NO_QUAD; PAGE], [0; PAGES_PER_CHUNK]);
        for (index, (state, visibility)) in states.iter_mut().zip(&mut *visibilities).enumerate() {
            let (page, changed) = (first + index, state.moved | state.restyled);
            let was_seen = visibility.seen;
            if changed != 0 || self.has_new_mask {
                if self.turn.is_first {
                    self.restyle(page, state, &mut materials[index]);
                }
                self.place(page, state, visibility, &mut quads);
            }
            if self.motion != Motion::None {
                let still = visibility.eligible & !changed & !state.non_finite;
                visibility.seen = visibility.seen & !(tested[index] & !visibility.uncached)
                    | in_view[index] & !visibility.uncached;
                if let Some(margin) = sweep {
                    visibility.uncached = changed;
                    self.test(page, state, still, visibility, |offset, cube| {
                        let clearance = self.frustum.clearance(cube);
                        if clearance <= margin {
                            edge_cache.remember(index * PAGE + offset, cube, clearance);
                        }
                    });
                } else {
                    self.test(page, state, still & visibility.uncached, visibility, |_, _| {});
                }
            }
            for offset in ones(visibility.seen & !was_seen) {
                self.candidates.add(self.scene.hierarchy.order(), (page * PAGE + offset) as u32);
            }
            changes.reordered |= visibility.seen != was_seen
                || state.reordered & (visibility.seen | visibility.instance_sets) != 0;
            changes.mesh_moved |= changed & visibility.seen & visibility.meshes != 0;
            if let Some(writer) = &mut writer {
                let staged = self.stage_quads(page, state, visibility, &mut quads, writer);
                axes_due[index] = staged & state.meshes;
            }
            if self.turn.is_last && changed | state.reordered != 0 {
                (state.moved, state.restyled, state.reordered) = (0, 0, 0);
            }
        }
        if sweep.is_some() {
            edge_cache.end_sweep();
        }
        // Each table is staged in a loop of its own, so that neighbouring pages join into one copy.
        if let Some(writer) = writer {
            for (page, due) in (first..).zip(axes_due) {
                self.stage_z_axes(page, due, writer);
            }
            for (page, (state, visibility)) in (first..).zip(states.iter_mut().zip(visibilities)) {
                self.stage_looks(page, state, visibility.seen, writer);
            }
        }
        changes
    }

    /// Works out the materials of the restyled nodes. Moved meshes are included, because a move can
    /// mirror a mesh, which changes its material.
    fn restyle(&self, page: usize, state: &mut PageState, materials: &mut [Material; PAGE]) {
        let changed = state.restyled | state.moved & state.meshes;
        let (mut shaped, mut meshes, mut new_material) = (0, 0, 0);
        state.same_outline &= !changed;
        for offset in ones(changed) {
            let slot = page * PAGE + offset;
            let (shape, tint) = (&self.shapes[slot], self.scene.inherited[slot].tint);
            let material = shape.material(tint, || self.worlds[page][offset].unpack());
            let material = material.clipped(self.scene.clips.number_for(slot));
            let is_new = replace(&mut materials[offset], material) != material;
            new_material |= u64::from(is_new) << offset;
            shaped |= u64::from(!matches!(shape, Shape::Empty)) << offset;
            meshes |= u64::from(material.is_mesh()) << offset;
            if let Some(outline) = shape.outline()
                && (state.same_outline == 0 || outline == state.outline)
            {
                (state.same_outline, state.outline) = (state.same_outline | 1 << offset, outline);
            }
        }
        let drawable = state.drawable & !changed | shaped & !state.batches;
        let newly_drawable = drawable & !state.drawable;
        state.drawable = drawable;
        if newly_drawable | drawable & new_material != 0 {
            let first = materials[drawable.trailing_zeros() as usize];
            state.other_material = bits_where(drawable, |offset| materials[offset] != first);
        }
        state.reordered |= new_material;
        state.meshes = state.meshes & !changed | meshes;
        state.stale_quads |= state.moved | state.restyled;
        state.stale_looks |= state.restyled;
    }

    /// Culls the nodes that have changed. Leaves the quads of those that the camera may draw in
    /// `quads`.
    fn place(
        &self,
        page: usize,
        state: &mut PageState,
        visibility: &mut PageVisibility,
        quads: &mut [Quad; PAGE],
    ) {
        let (worlds, shapes) = (&self.worlds[page], &self.shapes.as_chunks::<PAGE>().0[page]);
        let restyled = if self.has_new_mask { !0 } else { state.restyled };
        let shows = |offset: usize| self.scene.inherited[page * PAGE + offset].shows_in(self.mask);
        visibility.eligible =
            visibility.eligible & !restyled | bits_where(restyled & state.drawable, shows);
        visibility.meshes = state.meshes;

        let changed = state.moved | state.restyled;
        let due = changed & visibility.eligible;
        // Sprites that were all in view a frame ago most likely still are, so one test is tried for
        // all.
        let is_likely_in_view =
            due & (!visibility.seen | state.meshes) == 0 && due.count_ones() >= BUSY;
        let (mut seen, mut non_finite) = (due, 0);
        let is_in_view = is_likely_in_view
            && match due & !state.same_outline {
                0 => self.place_in_view(worlds, |_| Some(state.outline), due, quads),
                _ => self.place_in_view(worlds, |offset| shapes[offset].outline(), due, quads),
            };
        if !is_in_view {
            for offset in ones(due) {
                let cube;
                (quads[offset], cube) = self.place_node(page, offset, state);
                seen ^= u64::from(!self.frustum.touches(cube)) << offset;
                non_finite |= u64::from(!worlds[offset].is_finite()) << offset;
            }
        }
        visibility.seen = visibility.seen & visibility.eligible & !changed | seen & !non_finite;
        visibility.uncached |= changed;

        if self.turn.is_first {
            non_finite |=
                bits_where(changed & !visibility.eligible, |offset| !worlds[offset].is_finite());
            for offset in ones(non_finite & !state.non_finite & self.scene.slots.live[page]) {
                let node = self.scene.slots.id((page * PAGE + offset) as u32);
                log::warn!("{node} has a non-finite transform, and is not drawn");
            }
            state.non_finite = state.non_finite & !changed | non_finite;
        }
    }

    /// Works out the sprites' quads. Returns true if the box around their centres is in view, which
    /// proves that each of them is.
    #[inline(never)]
    fn place_in_view(
        &self,
        worlds: &[WorldMatrix; PAGE],
        outline: impl Fn(usize) -> Option<Outline>,
        sprites: u64,
        quads: &mut [Quad; PAGE],
    ) -> bool {
        let (mut min, mut max, mut sum) = (Vec3A::MAX, Vec3A::MIN, Vec3A::ZERO);
        for offset in ones(sprites) {
            let Some(outline) = outline(offset) else { return false };
            let centre;
            (quads[offset], centre) = outline.quad(worlds[offset].unpack());
            (min, max) = (min.min(centre), max.max(centre));
            // The sum is not finite if any term is not. The centre already depends on the x and y
            // axes, so only the z axis is added.
            sum += centre + worlds[offset].unpack().z_axis;
        }
        sum.is_finite() && self.frustum.holds(min, max)
    }

    #[inline(always)]
    fn place_node(&self, page: usize, offset: usize, state: &PageState) -> (Quad, Vec4) {
        let world = self.worlds[page][offset].unpack();
        match state.same_outline >> offset & 1 {
            0 => self.shapes[page * PAGE + offset].place(world),
            _ => state.outline.place(world),
        }
    }

    /// Culls nodes that have kept still while the view moved.
    #[inline]
    fn test(
        &self,
        page: usize,
        state: &PageState,
        nodes: u64,
        visibility: &mut PageVisibility,
        mut each: impl FnMut(usize, Vec4),
    ) {
        let mut seen = 0;
        for offset in ones(nodes) {
            let (_, cube) = self.place_node(page, offset, state);
            seen |= u64::from(self.frustum.touches(cube)) << offset;
            each(offset, cube);
        }
        visibility.seen = visibility.seen & !nodes | seen;
    }

    /// Stages the quads that are seen and out of date. Returns the nodes written.
    fn stage_quads(
        &self,
        page: usize,
        state: &mut PageState,
        visibility: &PageVisibility,
        quads: &mut [Quad; PAGE],
        writer: &mut Writer,
    ) -> u64 {
        let Some((span, bits)) = span_of(state.stale_quads & visibility.seen) else { return 0 };
        let already_placed = (state.moved | state.restyled) & visibility.eligible;
        for offset in ones(bits & state.drawable & !already_placed) {
            quads[offset] = self.place_node(page, offset, state).0;
        }
        writer.quads((page * PAGE + span.start) as u32, &quads[span]);
        state.stale_quads &= !bits;
        bits
    }

    fn stage_z_axes(&self, page: usize, due: u64, writer: &mut Writer) {
        if let Some((span, _)) = span_of(due) {
            let axes: [Vec3; PAGE] =
                std::array::from_fn(|offset| self.worlds[page][offset].unpack().z_axis.into());
            writer.z_axes((page * PAGE + span.start) as u32, &axes[span]);
        }
    }

    fn stage_looks(&self, page: usize, state: &mut PageState, seen: u64, writer: &mut Writer) {
        if let Some((span, bits)) = span_of(state.stale_looks & seen) {
            let mut looks = [Default::default(); PAGE];
            for offset in span.clone() {
                let slot = page * PAGE + offset;
                looks[offset] = self.shapes[slot].look(self.scene.inherited[slot].tint);
            }
            writer.looks((page * PAGE + span.start) as u32, &looks[span]);
            state.stale_looks &= !bits;
        }
    }
}

/// The set bits whose position passes `test`.
#[inline]
fn bits_where(bits: u64, test: impl Fn(usize) -> bool) -> u64 {
    ones(bits).fold(0, |bits_where, offset| bits_where | u64::from(test(offset)) << offset)
}

/// The smallest range that covers the set bits, and a mask of that range. A busy page is taken
/// whole, so that it joins its neighbours in one copy.
#[inline]
fn span_of(bits: u64) -> Option<(Range<usize>, u64)> {
    if bits == 0 {
        return None;
    }
    let (low, high) = (bits.trailing_zeros(), bits.leading_zeros());
    Some(match bits.count_ones() {
        ..BUSY => (low as usize..PAGE - high as usize, (!0 << low) & (!0 >> high)),
        _ => (0..PAGE, !0),
    })
}
