//! One camera's parallel pass over the nodes: restyle, cull and stage, while a page is in cache.
//!
//! It reads only the pages that have changed, or on which the view's edge has crossed a node.
//! `place.rs` culls those nodes that have changed, and `stage.rs` writes to the GPU.

use std::mem::{replace, take};

use frameweave_jobs::{Split, Workers};
use frameweave_render::{Material, Packet, Writer};
use glam::Vec4;

use super::PageState;
use super::edge_cache::Motion;
use super::place::Placed;
use super::view::{
    Candidates, ChunkVisibility, Materials, PAGES_PER_CHUNK, PageSet, PageVisibility, View,
};
use crate::scene::{
    Frustum, Mask, PAGE, Scene, Shape, SpreadPlanes, WorldMatrix, ones, page_and_bit,
};

/// A camera's place among the cameras. Work shared by all cameras is done in the first camera's
/// pass. The last camera's pass clears the change bits.
#[derive(Clone, Copy)]
pub(super) struct CameraTurn {
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

/// What all cameras share.
pub(super) struct Pages<'a> {
    pub(super) states: &'a mut [PageState],
    pub(super) changed: &'a [PageSet],
    pub(super) materials: &'a mut [Material],
}

pub(super) fn visit(
    scene: &Scene,
    view: &mut View,
    turn: CameraTurn,
    Pages { states, changed, materials }: Pages<'_>,
    packet: &Packet,
    workers: Workers<'_>,
) {
    let pass = CameraPass {
        scene,
        packet,
        worlds: scene.drawn_worlds().as_chunks().0,
        shapes: &scene.columns.shapes.borrow().values,
        frustum: view.frustum,
        planes: view.frustum.spread(),
        motion: replace(&mut view.motion, Motion::None),
        mask: view.camera.mask,
        has_new_mask: take(&mut view.has_new_mask),
        changed,
        materials: view.materials,
        candidates: &view.candidates,
        turn,
    };
    let pages = (states, &mut view.visibilities[..], materials.as_chunks_mut().0);
    let all = Chunk { pages, visibility: &mut view.chunks };
    let visit = |first, chunk: Chunk<'_>| pass.chunk(first, chunk);
    let has_work = |pages: &PageSet| *pages != 0;
    let found =
        if pass.motion == Motion::None && changed.iter().filter(|it| has_work(it)).count() <= 2 {
            // Sharing out chunks that have nothing to do would take longer than skipping them.
            Workers::SERIAL.reduce(all, PAGES_PER_CHUNK, visit, Found::and)
        } else {
            workers.reduce(all, PAGES_PER_CHUNK, visit, Found::and)
        };
    let Found { relisted, has_moved_meshes, materials } = found.unwrap_or_default();
    view.changes.has_moved_meshes |= has_moved_meshes;
    view.materials = view.materials.and(materials);
    view.collect_relisted(relisted);
}

/// What a pass has found that concerns the camera's list.
#[derive(Clone, Copy, Default)]
struct Found {
    /// How many nodes may have a new place in it.
    relisted: usize,
    has_moved_meshes: bool,
    materials: Materials,
}

impl Found {
    fn and(self, other: Self) -> Self {
        Self {
            relisted: self.relisted + other.relisted,
            has_moved_meshes: self.has_moved_meshes | other.has_moved_meshes,
            materials: self.materials.and(other.materials),
        }
    }
}

type ChunkPages<'a> = (&'a mut [PageState], &'a mut [PageVisibility], &'a mut [[Material; PAGE]]);

struct Chunk<'a> {
    pages: ChunkPages<'a>,
    visibility: &'a mut [ChunkVisibility],
}

impl Split for Chunk<'_> {
    fn count(&self) -> usize {
        self.pages.count()
    }

    fn split(self, page: usize) -> (Self, Self) {
        let (pages, visibility) =
            (self.pages.split(page), self.visibility.split(page / PAGES_PER_CHUNK));
        (
            Self { pages: pages.0, visibility: visibility.0 },
            Self { pages: pages.1, visibility: visibility.1 },
        )
    }
}

/// What one chunk has to do.
struct Due {
    pages: PageSet,
    /// With a margin here, the chunk's still nodes are all tested, and its cache is rebuilt.
    sweep: Option<f32>,
    /// By page: the cached nodes that have entered or left the view.
    crossed: [u64; PAGES_PER_CHUNK],
}

/// What all chunks of one camera's pass share.
pub(super) struct CameraPass<'a> {
    pub(super) scene: &'a Scene,
    packet: &'a Packet,
    pub(super) worlds: &'a [[WorldMatrix; PAGE]],
    pub(super) shapes: &'a [Shape],
    pub(super) frustum: Frustum,
    pub(super) planes: SpreadPlanes,
    motion: Motion,
    pub(super) mask: Mask,
    pub(super) has_new_mask: bool,
    changed: &'a [PageSet],
    materials: Materials,
    candidates: &'a Candidates,
    pub(super) turn: CameraTurn,
}

impl CameraPass<'_> {
    fn chunk(&self, first: usize, Chunk { pages, visibility }: Chunk<'_>) -> Found {
        let (chunk, number, len) = (&mut visibility[0], first / PAGES_PER_CHUNK, pages.count());
        chunk.relisted_pages = 0;
        if self.motion == Motion::None && self.changed[number] == 0 {
            return Found::default();
        }
        let sweep = chunk.edge_cache.sweep(self.motion, number, len * PAGE);
        let pages_due = if sweep.is_some() { !0 } else { self.changed[number] };
        let mut due = Due { pages: pages_due, sweep, crossed: [0; PAGES_PER_CHUNK] };
        if self.motion != Motion::None {
            due.pages |= chunk.uncached;
            chunk.edge_cache.test(&self.frustum, |node| {
                let (page, bit) = page_and_bit(node);
                due.crossed[page] |= bit;
                due.pages |= 1 << page;
            });
        }
        due.pages &= !0 >> (PageSet::BITS as usize - len);
        let mut found = Found::default();
        if due.pages != 0 && self.packet.has_gpu() {
            self.packet.write(|writer| found = self.pages(first, pages, chunk, &due, Some(writer)));
        } else if due.pages != 0 {
            found = self.pages(first, pages, chunk, &due, None);
        }
        found
    }

    fn pages(
        &self,
        first: usize,
        (states, visibilities, materials): ChunkPages<'_>,
        chunk: &mut ChunkVisibility,
        due: &Due,
        mut writer: Option<&mut Writer>,
    ) -> Found {
        let mut found = Found { materials: self.materials, ..Found::default() };
        let (mut placed, mut axes_due) = (Placed::default(), [0; PAGES_PER_CHUNK]);
        for index in ones(due.pages) {
            let (state, visibility) = (&mut states[index], &mut visibilities[index]);
            let (page, changed, was_seen) =
                (first + index, state.moved | state.restyled, visibility.seen);
            if changed != 0 || self.has_new_mask {
                if self.turn.is_first {
                    self.restyle(page, state, &mut materials[index]);
                }
                self.place(page, state, visibility, &mut placed);
                if found.materials != Materials::Several {
                    let restyled = if self.has_new_mask {
                        !0
                    } else {
                        state.restyled | state.moved & state.meshes
                    };
                    let new = ones(restyled & visibility.eligible)
                        .map(|it| Materials::One(materials[index][it]));
                    found.materials = new.fold(found.materials, Materials::and);
                }
            }
            if self.motion != Motion::None {
                let still = visibility.eligible & !changed & !state.non_finite;
                visibility.seen ^= due.crossed[index] & !visibility.uncached;
                if let Some(margin) = due.sweep {
                    visibility.uncached = changed;
                    self.test(page, state, still, visibility, |offset, cube, is_seen| {
                        let clearance = self.frustum.clearance(cube);
                        if clearance <= margin {
                            chunk.edge_cache.remember(
                                index * PAGE + offset,
                                cube,
                                is_seen,
                                clearance,
                            );
                        }
                    });
                } else {
                    self.test(page, state, still & visibility.uncached, visibility, |_, _, _| {});
                }
            }
            let has_uncached = visibility.uncached & visibility.eligible != 0;
            chunk.uncached = chunk.uncached & !(1 << index) | PageSet::from(has_uncached) << index;

            for offset in ones(visibility.seen & !was_seen) {
                self.candidates.add(self.scene.hierarchy.order(), (page * PAGE + offset) as u32);
            }
            let listed = visibility.seen | visibility.instance_sets;
            let relisted = (visibility.seen ^ was_seen) | state.reordered & listed;
            if relisted != 0 {
                chunk.relisted[index] = relisted;
                chunk.relisted_pages |= 1 << index;
                found.relisted += relisted.count_ones() as usize;
            }
            found.has_moved_meshes |= changed & visibility.seen & visibility.meshes != 0;
            if let Some(writer) = &mut writer {
                let staged = self.stage_quads(page, state, visibility, &mut placed.quads, writer);
                axes_due[index] = staged & state.meshes;
            }
            if self.turn.is_last && changed | state.reordered != 0 {
                (state.moved, state.restyled, state.reordered) = (0, 0, 0);
            }
        }
        if due.sweep.is_some() {
            chunk.edge_cache.end_sweep();
        }
        // Each table is staged in a loop of its own, so that neighbouring pages join into one copy.
        if let Some(writer) = writer {
            for index in ones(due.pages) {
                self.stage_z_axes(first + index, axes_due[index], writer);
            }
            for index in ones(due.pages).filter(|&index| states[index].shaded != 0) {
                self.stage_numbers(first + index, &states[index], visibilities[index].seen, writer);
            }
            for index in ones(due.pages) {
                self.stage_looks(
                    first + index,
                    &mut states[index],
                    visibilities[index].seen,
                    writer,
                );
            }
        }
        found
    }

    /// Works out the materials of the restyled nodes. Moved meshes are included, because a move can
    /// mirror a mesh, which changes its material.
    fn restyle(&self, page: usize, state: &mut PageState, materials: &mut [Material; PAGE]) {
        let changed = state.restyled | state.moved & state.meshes;
        let (mut shaped, mut meshes, mut shaded, mut new_material) = (0, 0, 0, 0);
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
            shaded |= u64::from(material.is_shaded()) << offset;
            if let Some(outline) = shape.outline()
                && (state.same_outline == 0 || outline == state.outline)
            {
                (state.same_outline, state.outline) = (state.same_outline | 1 << offset, outline);
            }
        }
        state.drawable = state.drawable & !changed | shaped & !state.batches;
        state.reordered |= new_material;
        state.meshes = state.meshes & !changed | meshes;
        state.shaded = state.shaded & !changed | shaded;
        state.stale_quads |= state.moved | state.restyled;
        state.stale_looks |= state.restyled;
    }

    /// Culls nodes that have kept still while the view moved.
    #[inline]
    fn test(
        &self,
        page: usize,
        state: &PageState,
        nodes: u64,
        visibility: &mut PageVisibility,
        mut each: impl FnMut(usize, Vec4, bool),
    ) {
        let mut seen = 0;
        for offset in ones(nodes) {
            let (_, cube) = self.place_node(page, offset, state);
            let is_seen = self.frustum.touches(cube);
            seen |= u64::from(is_seen) << offset;
            each(offset, cube, is_seen);
        }
        visibility.seen = visibility.seen & !nodes | seen;
    }
}
