//! What the samples' behaviours do, as parallel systems.

use std::f32::consts::TAU;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

use crate::random::Random;
use crate::scene::{HALF_VIEW, MAP_VIEWS};
use crate::{FRAME, math};

/// Not `Time::delta_secs`, which is 0 in the first frame and would lag behind the samples.
const DELTA: f32 = FRAME.as_secs_f32();

/// From the centre of the field in which movers bounce to its corner.
#[derive(Resource)]
pub(crate) struct Reach(pub(crate) Vec2);

#[derive(Component)]
pub(crate) struct Mover {
    velocity: Vec2,
    spin: f32,
}

impl Mover {
    pub(crate) fn new(random: &mut Random) -> Self {
        let velocity = direction(random) * random.range(20.0..120.0);
        Self { velocity, spin: random.range(-3.0..3.0) }
    }

    fn advance(&mut self, transform: &mut Transform, reach: Vec2) {
        let position = transform.translation.truncate() + self.velocity * DELTA;
        self.velocity = Vec2::select(position.abs().cmpgt(reach), -self.velocity, self.velocity);
        transform.translation = position.clamp(-reach, reach).extend(transform.translation.z);
        turn(transform, self.spin * DELTA);
    }
}

/// Radians a second.
#[derive(Component)]
pub(crate) struct Spin(f32);

impl Spin {
    pub(crate) fn new(random: &mut Random) -> Self {
        Self(random.range(-2.0..2.0))
    }
}

/// `Transform::rotate_z`, with Frameweave's short form of the sine.
fn turn(transform: &mut Transform, radians: f32) {
    transform.rotate(math::quat_from_rotation_z(radians));
}

pub(crate) fn direction(random: &mut Random) -> Vec2 {
    Vec2::from_angle(random.range(0.0..TAU))
}

pub(crate) fn fly(mut movers: Query<(&mut Mover, &mut Transform)>, reach: Res<Reach>) {
    movers.par_iter_mut().for_each(|(mut mover, mut transform)| {
        mover.advance(&mut transform, reach.0);
    });
}

/// Bevy orders sprites by the z of their translation.
pub(crate) fn walk(mut movers: Query<(&mut Mover, &mut Transform)>) {
    movers.par_iter_mut().for_each(|(mut mover, mut transform)| {
        mover.advance(&mut transform, HALF_VIEW);
        transform.translation.z = -transform.translation.y;
    });
}

pub(crate) fn spin(mut nodes: Query<(&Spin, &mut Transform)>) {
    nodes.par_iter_mut().for_each(|(spin, mut transform)| turn(&mut transform, spin.0 * DELTA));
}

pub(crate) fn pan(mut camera: Single<&mut Transform, With<Camera>>, frames: Res<FrameCount>) {
    let along = Vec2::from_angle((FRAME * (frames.0 + 1)).as_secs_f32() * 0.1);
    camera.translation = (along * HALF_VIEW * (MAP_VIEWS - 2.0)).extend(0.0);
}
