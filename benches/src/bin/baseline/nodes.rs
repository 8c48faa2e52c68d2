//! The arrays, and the one parallel pass over them: move, transform, cull and stage.

use std::ops::Range;

use frameweave::Transform;
use glam::{Affine3A, Vec2, Vec3A};
use rayon::prelude::*;

use crate::gpu::{Quad, Staging};
use crate::order::{CULLED, Keys, Textures, key};
use crate::scene::TREE;
use crate::view::{HALF_VIEW, View};
use crate::world::{World, place};

/// The parent of a node that has none.
pub(crate) const ROOT: u32 = u32::MAX;

/// The nodes in a chunk. A chunk holds whole trees, so that each parent is in its child's chunk.
/// The count is even, so that a chunk's quads start on a multiple of 8 bytes.
const CHUNK: usize = 6 * TREE;
/// The number of nodes that go through each stage of the pass together. The processor overlaps the
/// iterations of short loops better than those of one long loop, and this many nodes stay in the
/// first-level cache between stages.
const STRIP: usize = 64;

/// What the last frame found out about a strip.
#[derive(Clone, Copy)]
struct Strip {
    keys: Keys,
    /// Whether all of its nodes were in view.
    was_in_view: bool,
}

type Strips = [Strip; CHUNK.div_ceil(STRIP)];

pub(crate) struct Mover {
    pub(crate) velocity: Vec2,
    pub(crate) spin: f32,
}

pub(crate) struct Twig {
    /// The index of an earlier node in the same tree, or [`ROOT`].
    pub(crate) parent: u32,
    pub(crate) spin: f32,
}

pub(crate) enum Motion {
    Fly(Vec<Mover>),
    /// Moves as `Fly` does, and is sorted by y.
    Walk(Vec<Mover>),
    Spin(Vec<Twig>),
}

pub(crate) struct Nodes {
    motion: Motion,
    locals: Vec<Transform>,
    pub(crate) worlds: Vec<World>,
    /// Of every sprite. The engine, too, reads a size once for sprites that share it.
    size: Vec2,
    strips: Vec<Strips>,
    pub(crate) global_z: Vec<f32>,
    pub(crate) textures: Textures,
    /// The sort key of each node, or [`CULLED`].
    pub(crate) keys: Vec<u32>,
}

impl Nodes {
    pub(crate) fn new(positions: Vec<Vec2>, motion: Motion) -> Self {
        let count = positions.len();
        let local = |at: Vec2| Transform { translation: at.extend(0.0), ..Transform::IDENTITY };
        let strips = [Strip { keys: Keys::NONE, was_in_view: false }; _];
        Self {
            motion,
            locals: positions.into_iter().map(local).collect(),
            worlds: vec![World::new(Affine3A::IDENTITY); count],
            size: Vec2::splat(4.0),
            strips: vec![strips; count.div_ceil(CHUNK)],
            global_z: vec![0.0; count],
            textures: Textures::Same(0),
            keys: vec![CULLED; count],
        }
    }

    pub(crate) fn advance(&mut self, delta: f32, view: &View, staging: &Staging) -> Keys {
        let Self { motion, locals, worlds, size, strips, global_z, keys, .. } = self;
        let frame =
            Frame { view, staging, size: *size, z_moves: matches!(motion, Motion::Walk(_)) };
        let columns = (
            locals.par_chunks_mut(CHUNK),
            worlds.par_chunks_mut(CHUNK),
            strips.par_iter_mut(),
            global_z.par_chunks_mut(CHUNK),
            keys.par_chunks_mut(CHUNK),
        );
        let chunks = columns.into_par_iter().enumerate().map(|(index, columns)| {
            let (locals, worlds, strips, global_z, keys) = columns;
            Chunk { first: index * CHUNK, locals, worlds, strips, global_z, keys, frame }
        });
        match motion {
            Motion::Fly(movers) => {
                run(chunks, movers, |_| ROOT, |mover, local, _| mover.fly(local, delta))
            }
            Motion::Walk(movers) => {
                let walk = |mover: &mut Mover, local: &mut Transform, z: &mut f32| {
                    mover.fly(local, delta);
                    *z = -local.translation.y;
                };
                run(chunks, movers, |_| ROOT, walk)
            }
            Motion::Spin(twigs) => run(
                chunks,
                twigs,
                |twig| twig.parent,
                |twig, local, _| local.rotate_z(twig.spin * delta),
            ),
        }
    }
}

fn run<'a, S: Send>(
    chunks: impl IndexedParallelIterator<Item = Chunk<'a>>,
    states: &mut [S],
    parent: impl Fn(&S) -> u32 + Sync,
    update: impl Fn(&mut S, &mut Transform, &mut f32) + Sync,
) -> Keys {
    let chunks = chunks.zip(states.par_chunks_mut(CHUNK)).with_max_len(1);
    let keys = chunks.map(|(chunk, states)| chunk.advance(states, &parent, &update));
    keys.reduce(|| Keys::NONE, Keys::join)
}

/// What all chunks share.
#[derive(Clone, Copy)]
struct Frame<'a> {
    view: &'a View,
    staging: &'a Staging,
    size: Vec2,
    /// Whether the motion changes the global z.
    z_moves: bool,
}

struct Chunk<'a> {
    first: usize,
    locals: &'a mut [Transform],
    worlds: &'a mut [World],
    strips: &'a mut Strips,
    global_z: &'a mut [f32],
    keys: &'a mut [u32],
    frame: Frame<'a>,
}

impl Chunk<'_> {
    fn advance<S>(
        mut self,
        states: &mut [S],
        parent: impl Fn(&S) -> u32,
        update: impl Fn(&mut S, &mut Transform, &mut f32),
    ) -> Keys {
        let Frame { staging, size, .. } = self.frame;
        let mut mapped = staging.quads(self.first, states.len());
        let (mut quads, _) = mapped.slice(..).into_chunks::<{ size_of::<Quad>() }>();
        let mut summary = Keys::NONE;
        for (states, start) in states.chunks_mut(STRIP).zip((0..).step_by(STRIP)) {
            let strip = start..start + states.len();
            let (locals, worlds) = (&mut self.locals[strip.clone()], &mut *self.worlds);
            let global_z = &mut self.global_z[strip.clone()];
            for ((state, local), z) in states.iter_mut().zip(&mut *locals).zip(global_z) {
                update(state, local, z);
            }

            let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
            let nodes = states.iter().zip(&*locals).zip(strip.clone());
            quads.slice(strip.clone()).write_iter(nodes.map(|((state, local), node)| {
                let parent = Some(parent(state)).filter(|&parent| parent != ROOT);
                let world = place(local, parent.map(|parent| worlds[parent as usize - self.first]));
                worlds[node] = World::new(world);
                (min, max) = (min.min(world.translation), max.max(world.translation));
                let quad: Quad = [world.x_axis * size.x, world.y_axis * size.y, world.translation]
                    .map(Vec3A::into);
                bytemuck::cast(quad)
            }));
            summary = summary.join(self.cull(strip, min, max));
        }
        summary
    }

    /// Brings a strip's keys up to date. `min` and `max` are the box around its centres.
    fn cull(&mut self, nodes: Range<usize>, min: Vec3A, max: Vec3A) -> Keys {
        let Frame { view, size, z_moves, .. } = self.frame;
        let strip = &mut self.strips[nodes.start / STRIP];
        let holds_all = view.holds(min, max);
        if holds_all && strip.was_in_view && !z_moves {
            return strip.keys.unchanged();
        }

        let mut summary = Keys::NONE;
        let keys = self.keys[nodes.clone()].iter_mut().zip(&self.global_z[nodes.clone()]);
        if holds_all {
            keys.for_each(|(old, &z)| summary.replace(old, key(z)));
        } else {
            for ((old, &z), world) in keys.zip(&self.worlds[nodes]) {
                let world = world.matrix();
                let reach = (world.x_axis * size.x).abs() + (world.y_axis * size.y).abs();
                let seen = view.sees(world.translation, reach.max_element() * 0.5);
                summary.replace(old, if seen { key(z) } else { CULLED });
            }
        }
        *strip = Strip { keys: summary, was_in_view: holds_all };
        summary
    }
}

impl Mover {
    #[inline(always)]
    fn fly(&mut self, local: &mut Transform, delta: f32) {
        let position = local.translation.truncate() + self.velocity * delta;
        let outside = position.abs().cmpgt(HALF_VIEW);
        self.velocity = Vec2::select(outside, -self.velocity, self.velocity);
        local.translation = position.clamp(-HALF_VIEW, HALF_VIEW).extend(local.translation.z);
        local.rotate_z(self.spin * delta);
    }
}
