//! The flat scenes: `swarm`, `ysort`, `still` and `map`.

use frameweave::math;
use frameweave::prelude::*;

use crate::scenes::setup::{HALF_VIEW, Setup, direction, point};

/// How many views wide and high the map is.
const MAP_VIEWS: f32 = 10.0;

/// Moves and spins a node, and bounces it off the edges of a field that is `VIEWS` views across.
struct Mover<const VIEWS: u8> {
    velocity: Vec2,
    spin: f32,
}

impl<const VIEWS: u8> Mover<VIEWS> {
    const REACH: Vec2 = Vec2::new(HALF_VIEW.x * VIEWS as f32, HALF_VIEW.y * VIEWS as f32);

    fn new(random: &mut Random) -> Self {
        let velocity = direction(random) * random.range(20.0..120.0);
        Self { velocity, spin: random.range(-3.0..3.0) }
    }
}

impl<const VIEWS: u8> Behaviour for Mover<VIEWS> {
    const TOUCHES: Columns = Columns::TRANSFORM;

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let delta = frame.time().delta();
        let position = node.position() + self.velocity * delta;
        let outside = position.abs().cmpgt(Self::REACH);
        self.velocity = Vec2::select(outside, -self.velocity, self.velocity);
        node.set_position(position.clamp(-Self::REACH, Self::REACH));
        node.rotate_z(self.spin * delta);
    }
}

/// A [`Mover`] that is sorted by y, so that lower nodes are drawn in front.
struct Walker(Mover<1>);

impl Behaviour for Walker {
    const TOUCHES: Columns = Columns::TRANSFORM.union(Columns::GLOBAL_Z);

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0.update(node, frame);
        node.set_global_z(-node.position().y);
    }
}

pub(crate) fn swarm(app: &mut App, setup: &mut Setup) -> Result<()> {
    layers::<1>(app, setup, 1)
}

pub(crate) fn still(app: &mut App, setup: &mut Setup) -> Result<()> {
    layers::<1>(app, setup, 100)
}

pub(crate) fn map(app: &mut App, setup: &mut Setup) -> Result<()> {
    layers::<{ MAP_VIEWS as u8 }>(app, setup, 1000)?;
    app.add_job(Phase::PreLateUpdate, "pan", |time: Read<Time>, mut scene: Write<Scene>| {
        // The camera follows an ellipse that keeps the whole view inside the map.
        let along = math::vec2_from_angle(time.elapsed().as_secs_f32() * 0.1);
        scene.camera_mut().position = (along * HALF_VIEW * (MAP_VIEWS - 2.0)).extend(0.0);
    })
}

pub(crate) fn ysort(app: &mut App, setup: &mut Setup) -> Result<()> {
    let sprite = setup.dot(app, 0xffc857)?;
    let mut scene = app.scene_mut();
    for index in 0..setup.nodes {
        let random = &mut setup.random(index);
        let node = scene.spawn().at(point(random, HALF_VIEW)).sprite(sprite);
        node.behaviour(Walker(Mover::new(random)));
    }
    Ok(())
}

/// Spawns four interleaved layers, each with its own texture. One node in `stride` moves.
fn layers<const VIEWS: u8>(app: &mut App, setup: &mut Setup, stride: usize) -> Result<()> {
    let sprites = [0x3a86ff, 0x8338ec, 0xff006e, 0xffbe0b].map(|color| setup.dot(app, color));
    let sprites = sprites.into_iter().collect::<Result<Vec<_>>>()?;
    let mut scene = app.scene_mut();
    for index in 0..setup.nodes {
        let (random, layer) = (&mut setup.random(index), index % 4);
        let node = scene.spawn().at(point(random, Mover::<VIEWS>::REACH));
        let node = node.sprite(sprites[layer]).global_z(layer as f32);
        if index.is_multiple_of(stride) {
            node.behaviour(Mover::<VIEWS>::new(random));
        }
    }
    Ok(())
}
