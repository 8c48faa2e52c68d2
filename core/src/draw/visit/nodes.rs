//! One camera's parallel pass over the nodes: restyle, cull and stage, while a page is in cache.

use std::mem::{replace, take};
use std::ops::Range;

use frameweave_jobs::{Split, Workers};
use frameweave_render::{Material, Packet, Quad, Writer};
use glam::{Vec3, Vec3A, Vec4};

use super::Flags;
use super::edge_cache::{Guard, Motion};
use super::view::{Candidates, News, PAGES_PER_CHUNK, Sight, View};
use crate::scene::camera::{Frustum, Mask};
use crate::scene::drawable::{NO_QUAD, Outline, Shape};
use crate::scene::transform::WorldMatrix;
use crate::scene::{PAGE, Scene, ones};

/// With this many nodes to work on, a page is handled as a whole.
const BUSY: u32 = 8;

/// What does not depend on the camera rides on the first one's pass, and is forgotten after the
/// last one's.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub(super) is_first: bool,
    pub(super) is_last: bool,
}

pub(super) fn visit(
    scene: &Scene,
    view: &mut View,
    turn: Turn,
    flags: &mut [Flags],
    materials: &mut [Material],
    packet: &Packet,
    workers: Workers<'_>,
) {
    let pass = Pass {
        scene,
        worlds: scene.drawn_worlds().as_chunks().0,
        shapes: &scene.shapes.borrow().values,
        frustum: view.frustum,
        motion: replace(&mut view.motion, Motion::None),
        mask: view.camera.mask,
        has_new_mask: take(&mut view.has_new_mask),
        candidates: &view.candidates,
        turn,
    };
    let pages = (flags, &mut view.sights[..], materials.as_chunks_mut().0);
    let all = Chunk { pages, guards: &mut view.guards };
    let visit = |first, chunk: Chunk<'_>| {
        let mut news = News::default();
        if packet.has_gpu() {
            packet.write(|writer| news = pass.chunk(first, chunk, Some(writer)));
        } else {
            news = pass.chunk(first, chunk, None);
        }
        news
    };
    let news = workers.reduce(all, PAGES_PER_CHUNK, visit, News::and);
    view.news = view.news.and(news.unwrap_or_default());
}

struct Chunk<'a> {
    pages: (&'a mut [Flags], &'a mut [Sight], &'a mut [[Material; PAGE]]),
    guards: &'a mut [Guard],
}

impl Split for Chunk<'_> {
    fn count(&self) -> usize {
        self.pages.count()
    }

    fn split(self, page: usize) -> (Self, Self) {
        let (pages, guards) = (self.pages.split(page), self.guards.split(page / PAGES_PER_CHUNK));
        (Self { pages: pages.0, guards: guards.0 }, Self { pages: pages.1, guards: guards.1 })
    }
}

/// What all chunks share.
struct Pass<'a> {
    scene: &'a Scene,
    worlds: &'a [[WorldMatrix; PAGE]],
    shapes: &'a [Shape],
    frustum: Frustum,
    motion: Motion,
    mask: Mask,
    has_new_mask: bool,
    candidates: &'a Candidates,
    turn: Turn,
}

impl Pass<'_> {
    fn chunk(&self, first: usize, chunk: Chunk<'_>, mut writer: Option<&mut Writer>) -> News {
        let Chunk { pages: (all_flags, sights, materials), guards } = chunk;
        let guard = &mut guards[0];
        let sweep = guard.sweep(self.motion, first / PAGES_PER_CHUNK, sights.len() * PAGE);
        let (mut tested, mut found) = ([0; PAGES_PER_CHUNK], [0; PAGES_PER_CHUNK]);
        if self.motion != Motion::None {
            guard.test(&self.frustum, &mut tested, &mut found);
        }
        let mut news = News::default();
        let (mut quads, mut axes_due) = ([NO_QUAD; PAGE], [0; PAGES_PER_CHUNK]);
        for (index, (flags, sight)) in all_flags.iter_mut().zip(&mut *sights).enumerate() {
            let (page, placed) = (first + index, flags.moved | flags.restyled);
            let was_seen = sight.seen;
            if placed != 0 || self.has_new_mask {
                if self.turn.is_first {
                    self.restyle(page, flags, &mut materials[index]);
                }
                self.place(page, flags, sight, &mut quads);
            }
            if self.motion != Motion::None {
                let still = sight.eligible & !placed & !flags.broken;
                sight.seen = sight.seen & !(tested[index] & !sight.unguarded)
                    | found[index] & !sight.unguarded;
                if let Some(margin) = sweep {
                    sight.unguarded = placed;
                    self.test(page, flags, still, sight, |offset, cube| {
                        let clearance = self.frustum.clearance(cube);
                        if clearance <= margin {
                            guard.note(index * PAGE + offset, cube, clearance);
                        }
                    });
                } else {
                    self.test(page, flags, still & sight.unguarded, sight, |_, _| {});
                }
            }
            for offset in ones(sight.seen & !was_seen) {
                self.candidates.add(self.scene.tree.order(), (page * PAGE + offset) as u32);
            }
            news.reordered |=
                sight.seen != was_seen || flags.reordered & (sight.seen | sight.crowds) != 0;
            news.mesh_moved |= placed & sight.seen & sight.meshes != 0;
            if let Some(writer) = &mut writer {
                let staged = self.stage_quads(page, flags, sight, &mut quads, writer);
                axes_due[index] = staged & flags.meshes;
            }
            if self.turn.is_last && placed | flags.reordered != 0 {
                (flags.moved, flags.restyled, flags.reordered) = (0, 0, 0);
            }
        }
        if sweep.is_some() {
            guard.end_sweep();
        }
        // Table by table, so that neighbouring pages join in one copy.
        if let Some(writer) = writer {
            for (page, due) in (first..).zip(axes_due) {
                self.stage_z_axes(page, due, writer);
            }
            for (page, (flags, sight)) in (first..).zip(all_flags.iter_mut().zip(sights)) {
                self.stage_looks(page, flags, sight.seen, writer);
            }
        }
        news
    }

    /// A mesh that has only moved may have become mirrored.
    fn restyle(&self, page: usize, flags: &mut Flags, materials: &mut [Material; PAGE]) {
        let changed = flags.restyled | flags.moved & flags.meshes;
        let (mut shaped, mut meshes, mut recast) = (0, 0, 0);
        flags.alike &= !changed;
        for offset in ones(changed) {
            let slot = page * PAGE + offset;
            let (shape, tint) = (&self.shapes[slot], self.scene.inherited[slot].tint);
            let material = shape.material(tint, || self.worlds[page][offset].unpack());
            let material = material.clipped(self.scene.clips.number_for(slot));
            let is_new = replace(&mut materials[offset], material) != material;
            recast |= u64::from(is_new) << offset;
            shaped |= u64::from(!matches!(shape, Shape::Empty)) << offset;
            meshes |= u64::from(material.is_mesh()) << offset;
            if let Some(outline) = shape.outline()
                && (flags.alike == 0 || outline == flags.outline)
            {
                (flags.alike, flags.outline) = (flags.alike | 1 << offset, outline);
            }
        }
        let drawable = flags.drawable & !changed | shaped & !flags.batches;
        if drawable & (recast | !replace(&mut flags.drawable, drawable)) != 0 {
            let first = materials[drawable.trailing_zeros() as usize];
            flags.odd = those(drawable, |offset| materials[offset] != first);
        }
        flags.reordered |= recast;
        flags.meshes = flags.meshes & !changed | meshes;
        flags.stale_quads |= flags.moved | flags.restyled;
        flags.stale_looks |= flags.restyled;
    }

    /// Culls the nodes that have changed, and leaves the eligible ones' quads in `quads`.
    fn place(&self, page: usize, flags: &mut Flags, sight: &mut Sight, quads: &mut [Quad; PAGE]) {
        let (worlds, shapes) = (&self.worlds[page], &self.shapes.as_chunks::<PAGE>().0[page]);
        let restyled = if self.has_new_mask { !0 } else { flags.restyled };
        let shows = |offset: usize| self.scene.inherited[page * PAGE + offset].shows_in(self.mask);
        sight.eligible = sight.eligible & !restyled | those(restyled & flags.drawable, shows);
        sight.meshes = flags.meshes;

        let placed = flags.moved | flags.restyled;
        let due = placed & sight.eligible;
        // Where all were in view a frame ago, they most likely still are.
        let is_hopeful = due & (!sight.seen | flags.meshes) == 0 && due.count_ones() >= BUSY;
        let (mut seen, mut broken) = (due, 0);
        let is_in_view = is_hopeful
            && match due & !flags.alike {
                0 => self.place_in_view(worlds, |_| Some(flags.outline), due, quads),
                _ => self.place_in_view(worlds, |offset| shapes[offset].outline(), due, quads),
            };
        if !is_in_view {
            for offset in ones(due) {
                let cube;
                (quads[offset], cube) = self.place_node(page, offset, flags);
                seen ^= u64::from(!self.frustum.touches(cube)) << offset;
                broken |= u64::from(!worlds[offset].is_finite()) << offset;
            }
        }
        sight.seen = sight.seen & sight.eligible & !placed | seen & !broken;
        sight.unguarded |= placed;

        if self.turn.is_first {
            broken |= those(placed & !sight.eligible, |offset| !worlds[offset].is_finite());
            for offset in ones(broken & !flags.broken & self.scene.slots.live[page]) {
                let node = self.scene.slots.id((page * PAGE + offset) as u32);
                log::warn!("{node} has a non-finite transform, and is not drawn");
            }
            flags.broken = flags.broken & !placed | broken;
        }
    }

    /// Works out the sprites' quads, and says whether the box around their centres is in view.
    /// One test then stands for all of them.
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
            // Any lane that is not finite stays so. A centre already stands for two of the axes.
            sum += centre + worlds[offset].unpack().z_axis;
        }
        sum.is_finite() && self.frustum.holds(min, max)
    }

    #[inline(always)]
    fn place_node(&self, page: usize, offset: usize, flags: &Flags) -> (Quad, Vec4) {
        let world = self.worlds[page][offset].unpack();
        match flags.alike >> offset & 1 {
            0 => self.shapes[page * PAGE + offset].place(world),
            _ => flags.outline.place(world),
        }
    }

    /// Culls nodes that have kept still while the view moved.
    #[inline]
    fn test(
        &self,
        page: usize,
        flags: &Flags,
        nodes: u64,
        sight: &mut Sight,
        mut each: impl FnMut(usize, Vec4),
    ) {
        let mut seen = 0;
        for offset in ones(nodes) {
            let (_, cube) = self.place_node(page, offset, flags);
            seen |= u64::from(self.frustum.touches(cube)) << offset;
            each(offset, cube);
        }
        sight.seen = sight.seen & !nodes | seen;
    }

    /// Writes out what is seen and stale, and returns the nodes written.
    fn stage_quads(
        &self,
        page: usize,
        flags: &mut Flags,
        sight: &Sight,
        quads: &mut [Quad; PAGE],
        writer: &mut Writer,
    ) -> u64 {
        let Some((span, bits)) = span_of(flags.stale_quads & sight.seen) else { return 0 };
        let at_hand = (flags.moved | flags.restyled) & sight.eligible;
        for offset in ones(bits & flags.drawable & !at_hand) {
            quads[offset] = self.place_node(page, offset, flags).0;
        }
        writer.quads((page * PAGE + span.start) as u32, &quads[span]);
        flags.stale_quads &= !bits;
        bits
    }

    fn stage_z_axes(&self, page: usize, due: u64, writer: &mut Writer) {
        if let Some((span, _)) = span_of(due) {
            let axes: [Vec3; PAGE] =
                std::array::from_fn(|offset| self.worlds[page][offset].unpack().z_axis.into());
            writer.z_axes((page * PAGE + span.start) as u32, &axes[span]);
        }
    }

    fn stage_looks(&self, page: usize, flags: &mut Flags, seen: u64, writer: &mut Writer) {
        if let Some((span, bits)) = span_of(flags.stale_looks & seen) {
            let mut looks = [Default::default(); PAGE];
            for offset in span.clone() {
                let slot = page * PAGE + offset;
                looks[offset] = self.shapes[slot].look(self.scene.inherited[slot].tint);
            }
            writer.looks((page * PAGE + span.start) as u32, &looks[span]);
            flags.stale_looks &= !bits;
        }
    }
}

/// The set bits whose position passes `test`.
#[inline]
fn those(bits: u64, test: impl Fn(usize) -> bool) -> u64 {
    ones(bits).fold(0, |those, offset| those | u64::from(test(offset)) << offset)
}

/// One range that covers the set bits, and its own bits. A busy page is taken whole, so that it
/// joins its neighbours in one copy.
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
