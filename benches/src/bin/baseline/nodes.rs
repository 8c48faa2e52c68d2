//! The arrays, and the one parallel pass over them: move, transform, cull and stage.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

use crate::gpu::{Quad, Staging};
use crate::order::{CULLED, Keys, key};
use crate::scene::TREE;
use crate::view::{HALF_VIEW, View};

/// The parent of a node that has none.
pub(crate) const ROOT: u32 = u32::MAX;

/// The nodes in a chunk. A chunk holds whole trees, so that each parent is in its child's chunk.
/// The count is even, so that a chunk's quads start on a multiple of 8 bytes.
const CHUNK: usize = 6 * TREE;
/// The number of nodes that go through each stage of the pass together. The processor overlaps the
/// iterations of short loops better than those of one long loop, and this many nodes stay in the
/// first-level cache between stages.
const STRIP: usize = 64;

#[derive(Clone, Copy)]
struct Transform {
    rotation: Quat,
    translation: Vec3,
    scale: Vec3,
}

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
    pub(crate) worlds: Vec<Affine3A>,
    sizes: Vec<Vec2>,
    pub(crate) global_z: Vec<f32>,
    pub(crate) textures: Vec<u8>,
    /// The sort key of each node, or [`CULLED`].
    pub(crate) keys: Vec<u32>,
}

impl Nodes {
    pub(crate) fn new(positions: Vec<Vec2>, motion: Motion) -> Self {
        let count = positions.len();
        let local = |position: Vec2| Transform {
            rotation: Quat::IDENTITY,
            translation: position.extend(0.0),
            scale: Vec3::ONE,
        };
        Self {
            motion,
            locals: positions.into_iter().map(local).collect(),
            worlds: vec![Affine3A::IDENTITY; count],
            sizes: vec![Vec2::splat(4.0); count],
            global_z: vec![0.0; count],
            textures: vec![0; count],
            keys: vec![CULLED; count],
        }
    }

    pub(crate) fn advance(&mut self, delta: f32, view: &View, staging: &Staging) -> Keys {
        let Self { motion, locals, worlds, sizes, global_z, keys, .. } = self;
        let columns = (
            locals.par_chunks_mut(CHUNK),
            worlds.par_chunks_mut(CHUNK),
            sizes.par_chunks(CHUNK),
            global_z.par_chunks_mut(CHUNK),
            keys.par_chunks_mut(CHUNK),
        );
        let chunks = columns.into_par_iter().enumerate().map(|(index, columns)| {
            let (locals, worlds, sizes, global_z, keys) = columns;
            Chunk { first: index * CHUNK, locals, worlds, sizes, global_z, keys, view, staging }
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
                |twig, local, _| local.turn(twig.spin * delta),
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

struct Chunk<'a> {
    first: usize,
    locals: &'a mut [Transform],
    worlds: &'a mut [Affine3A],
    sizes: &'a [Vec2],
    global_z: &'a mut [f32],
    keys: &'a mut [u32],
    view: &'a View,
    staging: &'a Staging,
}

impl Chunk<'_> {
    fn advance<S>(
        self,
        states: &mut [S],
        parent: impl Fn(&S) -> u32,
        update: impl Fn(&mut S, &mut Transform, &mut f32),
    ) -> Keys {
        let Self { first, locals, worlds, sizes, global_z, keys, view, staging } = self;
        let mut mapped = staging.quads(first, states.len());
        let (mut quads, _) = mapped.slice(..).into_chunks::<{ size_of::<Quad>() }>();
        let mut summary = Keys::NONE;
        for start in (0..states.len()).step_by(STRIP) {
            let strip = start..states.len().min(start + STRIP);
            for node in strip.clone() {
                update(&mut states[node], &mut locals[node], &mut global_z[node]);
            }
            for node in strip.clone() {
                let Transform { rotation, translation, scale } = locals[node];
                let local = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
                worlds[node] = match parent(&states[node]) {
                    ROOT => local,
                    parent => worlds[parent as usize - first] * local,
                };
            }
            quads.slice(strip.clone()).write_iter(strip.map(|node| {
                let Affine3A { matrix3, translation: centre } = worlds[node];
                let (x, y) = (matrix3.x_axis * sizes[node].x, matrix3.y_axis * sizes[node].y);
                let seen = view.sees(centre, (x.abs() + y.abs()).max_element() * 0.5);
                summary.replace(&mut keys[node], if seen { key(global_z[node]) } else { CULLED });
                let quad: Quad = [x, y, centre].map(Vec3A::into);
                bytemuck::cast(quad)
            }));
        }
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
        local.turn(self.spin * delta);
    }
}

impl Transform {
    #[inline(always)]
    fn turn(&mut self, radians: f32) {
        let turned = Quat::from_rotation_z(radians) * self.rotation;
        // One Newton step towards unit length.
        self.rotation = turned * (1.5 - 0.5 * turned.length_squared());
    }
}
