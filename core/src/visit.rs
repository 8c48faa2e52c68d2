//! From the scene to a frame packet: cull, stage what changed, and list what is seen in order.
//!
//! All of it is incremental. A node that did not change is not read again unless the view moved,
//! and the draw order is rebuilt only when something that it depends on changed.

use std::mem::take;

use frameweave_jobs::Workers;
use frameweave_render::{DrawList, Look, Packet, Quad, TextureId, Writer};
use glam::{Mat4, Vec3, Vec4};

use crate::camera::{Frustum, Viewport};
use crate::param::{Read, Write};
use crate::scene::{BLOCK, PAGE, Scene, Sprite, ones, page_and_bit};
use crate::stack::{Packets, Stack};
use crate::transform::WorldMatrix;

const PAGES_PER_CHUNK: usize = 32;

/// A bit for each node of a page.
#[derive(Clone, Copy, Default)]
struct Flags {
    moved: u64,
    restyled: u64,
    /// Has a sprite, is not hidden and has a finite place.
    drawable: u64,
    /// Drawable and in view.
    seen: u64,
    /// Out of date on the GPU, and to be staged once seen.
    stale_quads: u64,
    stale_looks: u64,
    /// Not finite, and already warned about.
    reported: u64,
}

/// What the visit remembers of the scene.
#[derive(Default)]
pub(crate) struct Visit {
    flags: Vec<Flags>,
    /// A cube around each drawable node: its centre and half-width.
    bounds: Vec<Vec4>,
    textures: Vec<TextureId>,
    view_projection: Mat4,
    order_is_stale: bool,
    order_version: u64,
    blocks: Vec<u32>,
    pub(crate) list: DrawList,
}

/// Takes over the scene's dirty bits, so that the visit itself only reads the scene.
pub(crate) fn collect_changes(scene: &mut Scene, visit: &mut Visit) {
    let pages = scene.slots.live.len();
    visit.flags.resize(pages, Flags::default());
    visit.bounds.resize(pages * PAGE, Vec4::ZERO);
    visit.textures.resize(pages * PAGE, TextureId::WHITE);
    let (transforms, global_z) = (scene.transforms.get_mut(), scene.global_z.get_mut());
    let (sprites, styles) = (scene.sprites.get_mut(), scene.styles.get_mut());
    for (page, flags) in visit.flags.iter_mut().enumerate() {
        flags.moved |= take(&mut transforms.dirty[page]);
        flags.restyled |= take(&mut sprites.dirty[page]) | take(&mut styles.dirty[page]);
        visit.order_is_stale |= take(&mut global_z.dirty[page]) & flags.seen != 0;
    }
}

/// Tells the visit of the nodes that interpolation has moved.
pub(crate) fn collect_blended(scene: &mut Scene, visit: &mut Visit) {
    let blended = visit.flags.iter_mut().zip(&mut scene.interpolation.dirty);
    blended.for_each(|(flags, dirty)| flags.moved |= take(dirty));
}

pub(crate) fn visit(
    top: Read<Scene>,
    viewport: Read<Viewport>,
    mut stack: Write<Stack>,
    mut packets: Write<Packets>,
    workers: Workers,
) {
    let Stack { covered, visits, .. } = &mut *stack;
    let scenes = covered.iter().chain([&*top]).zip(visits).skip(packets.first_drawn);
    for ((scene, visit), packet) in scenes.zip(packets.drawn()) {
        visit_scene(scene, &viewport, visit, packet, workers);
    }
}

fn visit_scene(
    scene: &Scene,
    viewport: &Viewport,
    visit: &mut Visit,
    packet: &mut Packet,
    workers: Workers,
) {
    let gpu_is_blank = packet.begin();
    packet.view_projection = scene.camera().view_projection(viewport);
    packet.clear = scene.camera().background;
    packet.slots = visit.bounds.len() as u32;

    let pass = Pass {
        scene,
        worlds: scene.drawn_worlds(),
        sprites: &scene.sprites.borrow().values,
        frustum: Frustum::new(packet.view_projection),
        view_moved: visit.view_projection != packet.view_projection,
        gpu_is_blank,
    };
    visit.view_projection = packet.view_projection;
    let (bounds, textures) = (visit.bounds.as_chunks_mut().0, visit.textures.as_chunks_mut().0);
    let pages = (&mut visit.flags[..], bounds, textures);
    let seen_changed = workers.reduce(
        pages,
        PAGES_PER_CHUNK,
        |first, chunk| pass.chunk(first, chunk, packet),
        |a, b| a | b,
    );

    visit.order_is_stale |= gpu_is_blank || seen_changed == Some(true);
    if take(&mut visit.order_is_stale) || visit.order_version != scene.tree.order.version {
        visit.list_commands(scene, workers);
    }
}

pub(crate) fn sort_and_merge(
    mut stack: Write<Stack>,
    mut packets: Write<Packets>,
    workers: Workers,
) {
    for (visit, packet) in stack.visits[packets.first_drawn..].iter_mut().zip(packets.drawn()) {
        visit.list.finish(workers, &visit.textures, packet);
    }
}

impl Visit {
    /// Commands go out in tree order, so a stable sort by global z alone is total.
    fn list_commands(&mut self, scene: &Scene, workers: Workers<'_>) {
        let (order, global_z) = (&scene.tree.order, &scene.global_z.borrow().values[..]);
        if self.order_version != order.version {
            self.order_version = order.version;
            self.blocks.clear();
            self.blocks.extend(order.blocks());
        }
        let (blocks, flags) = (&self.blocks, &self.flags[..]);
        self.list.fill(workers, blocks.len() * BLOCK, |range, list| {
            for &block in &blocks[range.start / BLOCK..range.end / BLOCK] {
                for &slot in order.slots(block) {
                    let (page, bit) = page_and_bit(slot);
                    if flags.get(page).is_some_and(|flags| flags.seen & bit != 0) {
                        // Adding 0 turns -0 into 0, which it equals.
                        list.push(global_z[slot as usize] + 0.0, slot);
                    }
                }
            }
        });
    }
}

type Chunk<'a> = (&'a mut [Flags], &'a mut [[Vec4; PAGE]], &'a mut [[TextureId; PAGE]]);

/// What all chunks of one visit share.
struct Pass<'a> {
    scene: &'a Scene,
    worlds: &'a [WorldMatrix],
    sprites: &'a [Option<Sprite>],
    frustum: Frustum,
    view_moved: bool,
    gpu_is_blank: bool,
}

impl Pass<'_> {
    /// True if the set of seen nodes, or the texture of one, changed.
    fn chunk(&self, first_page: usize, chunk: Chunk<'_>, packet: &Packet) -> bool {
        let (flags, bounds, textures) = chunk;
        let mut changed = false;
        let mut visit_pages = |mut writer: Option<&mut Writer>| {
            let mut quads = [NO_QUAD; PAGE];
            for (page, flags) in flags.iter_mut().enumerate() {
                let first = (first_page + page) * PAGE;
                let (was_seen, placed) = (flags.seen, flags.moved | flags.restyled);
                changed |= self.restyle(first, flags, &mut textures[page]);
                self.cull(first, placed, flags, &mut bounds[page], &mut quads);
                changed |= flags.seen != was_seen;
                if let Some(writer) = &mut writer {
                    self.stage(first, placed, flags, &mut quads, writer);
                }
            }
        };
        if packet.has_gpu() {
            packet.write(|writer| visit_pages(Some(writer)));
        } else {
            visit_pages(None);
        }
        changed
    }

    /// True if a seen node has a new texture.
    fn restyle(&self, first: usize, flags: &mut Flags, textures: &mut [TextureId; PAGE]) -> bool {
        let mut retextured = 0;
        for offset in ones(flags.restyled) {
            if let Some(sprite) = self.sprites[first + offset] {
                retextured |= u64::from(textures[offset] != sprite.texture) << offset;
                textures[offset] = sprite.texture;
            }
        }
        flags.stale_looks |= take(&mut flags.restyled) | if self.gpu_is_blank { !0 } else { 0 };
        retextured & flags.seen != 0
    }

    /// Works out quad and bounds of each node in `placed`, and which nodes are seen.
    fn cull(
        &self,
        first: usize,
        placed: u64,
        flags: &mut Flags,
        bounds: &mut [Vec4; PAGE],
        quads: &mut [Quad; PAGE],
    ) {
        let (mut drawable, mut seen, mut broken) = (0, 0, 0);
        let worlds = &self.worlds[first..][..PAGE];
        let (sprites, styles) =
            (&self.sprites[first..][..PAGE], &self.scene.inherited[first..][..PAGE]);
        for offset in ones(placed) {
            if !worlds[offset].is_finite() {
                broken |= 1 << offset;
            } else if let (Some(sprite), true) = (&sprites[offset], styles[offset].visible) {
                let cube;
                (quads[offset], cube) = place(sprite, worlds[offset]);
                bounds[offset] = cube;
                drawable |= 1 << offset;
                seen |= u64::from(self.frustum.touches(cube)) << offset;
            }
        }
        if self.view_moved {
            for offset in ones(flags.drawable & !placed) {
                seen |= u64::from(self.frustum.touches(bounds[offset])) << offset;
            }
        } else {
            seen |= flags.seen & !placed;
        }
        for offset in ones(broken & !flags.reported & self.scene.slots.live[first / PAGE]) {
            let node = self.scene.slots.id((first + offset) as u32);
            log::warn!("{node} has a non-finite transform, and is not drawn");
        }
        flags.reported = flags.reported & !placed | broken;
        flags.drawable = flags.drawable & !placed | drawable;
        flags.stale_quads |= if self.gpu_is_blank { !0 } else { placed };
        (flags.seen, flags.moved) = (seen, 0);
    }

    /// Writes out what is seen and stale. `quads` already holds the drawable ones of `placed`.
    fn stage(
        &self,
        first: usize,
        placed: u64,
        flags: &mut Flags,
        quads: &mut [Quad; PAGE],
        writer: &mut Writer,
    ) {
        if let Some((span, bits)) = span_of(flags.stale_quads & flags.seen) {
            for offset in ones(bits & flags.drawable & !placed) {
                if let Some(sprite) = &self.sprites[first + offset] {
                    quads[offset] = place(sprite, self.worlds[first + offset]).0;
                }
            }
            writer.quads((first + span.start) as u32, &quads[span]);
            flags.stale_quads &= !bits;
        }
        if let Some((span, bits)) = span_of(flags.stale_looks & flags.seen) {
            let looks: [Look; PAGE] = std::array::from_fn(|offset| {
                let tint = self.scene.inherited[first + offset].tint;
                let color = self.sprites[first + offset].map_or(tint, |sprite| sprite.color * tint);
                Look { color, region: [0; 4] }
            });
            writer.looks((first + span.start) as u32, &looks[span]);
            flags.stale_looks &= !bits;
        }
    }
}

const NO_QUAD: Quad = Quad { x: Vec3::ZERO, y: Vec3::ZERO, origin: Vec3::ZERO };

/// A sprite's corners in the world, and a cube around them.
#[inline(always)]
fn place(sprite: &Sprite, world: WorldMatrix) -> (Quad, Vec4) {
    let world = world.unpack();
    let (x, y) = (world.matrix3.x_axis * sprite.size.x, world.matrix3.y_axis * sprite.size.y);
    let origin = world.translation - x * sprite.anchor.x - y * sprite.anchor.y;
    let cube = (origin + (x + y) * 0.5).extend((x.abs() + y.abs()).max_element() * 0.5);
    (Quad { x: x.into(), y: y.into(), origin: origin.into() }, cube)
}

/// One range that covers the set bits, and its own bits. A busy page is taken whole, so that it
/// joins its neighbours in one copy.
fn span_of(bits: u64) -> Option<(std::ops::Range<usize>, u64)> {
    let (low, high) = (bits.trailing_zeros(), bits.leading_zeros());
    match bits.count_ones() {
        0 => None,
        1..8 => Some((low as usize..PAGE - high as usize, (!0 << low) & (!0 >> high))),
        _ => Some((0..PAGE, !0)),
    }
}
