//! How the parts of the city move.

use frameweave::math;
use frameweave::prelude::*;

/// Turns a node about one of its own axes.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    axis: Vec3,
    /// In radians a second.
    speed: f32,
}

impl Turn {
    pub(super) fn about(axis: Vec3, speed: f32) -> Self {
        Self { axis, speed }
    }
}

impl Behaviour for Turn {
    const TOUCHES: Columns = Columns::TRANSFORM;

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let turn = math::quat_from_axis_angle(self.axis, self.speed * frame.time().delta());
        node.rotate_local(turn);
    }
}

/// Drives a car round its block. The car's front is its local +z.
pub(super) struct Drive {
    /// The distance from the block's centre to the street.
    reach: f32,
    /// The fraction of the lap that the car has driven.
    lap: f32,
}

impl Drive {
    const LAPS_A_SECOND: f32 = 0.07;

    pub(super) fn new(reach: f32, lap: f32) -> Self {
        Self { reach, lap }
    }
}

impl Behaviour for Drive {
    const TOUCHES: Columns = Columns::TRANSFORM;

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.lap = (self.lap + Self::LAPS_A_SECOND * frame.time().delta()).fract();
        // The street is the rounded square x⁸ + z⁸ = reach⁸. `across` is its gradient, which is
        // perpendicular to the street.
        let out = math::vec2_from_angle(self.lap * std::f32::consts::TAU);
        let across = out * (out * out) * (out * out) * (out * out);
        let place = out * self.reach / across.dot(out).sqrt().sqrt().sqrt();
        let transform = node.transform_mut();
        (transform.translation.x, transform.translation.z) = place.into();
        transform.rotation = math::quat_from_rotation_y(-math::vec2_to_angle(across));
    }
}
