//! One property of one node, over time.

use std::sync::Arc;

use gltf::json::animation::Interpolation;

use super::accessors::Floats;
use crate::glam::Vec4;
use crate::{Quat, Transform, math};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Debug)]
pub(super) struct Track {
    pub(super) property: Property,
    pub(super) interpolation: Interpolation,
    /// The times of the keys, in seconds and in ascending order. There is at least one.
    pub(super) times: Arc<[f32]>,
    /// One value for each time. A spline has three: the in-tangent, the value and the out-tangent.
    pub(super) values: Floats,
    /// The length of the track's animation in seconds, after which it loops.
    pub(super) period: f32,
}

impl Track {
    #[inline]
    pub(super) fn apply(&self, seconds: f64, transform: &mut Transform) {
        let period = f64::from(self.period);
        let value = self.at(if period > 0.0 { (seconds % period) as f32 } else { 0.0 });
        match self.property {
            Property::Translation => transform.translation = value.truncate(),
            Property::Rotation => transform.rotation = unit_rotation(value),
            Property::Scale => transform.scale = value.truncate(),
        }
    }

    fn at(&self, time: f32) -> Vec4 {
        let item = |index| Vec4::from(self.values.get(index));
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        let value = |key| item(if is_spline { 3 * key + 1 } else { key });
        let next = self.times.partition_point(|&key| key <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return value(last);
        }
        let span = self.times[next] - self.times[last];
        let (from, to, t) = (value(last), value(next), (time - self.times[last]) / span);
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation => {
                math::quat_slerp(Quat::from_vec4(from), Quat::from_vec4(to), t).into()
            }
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::CubicSpline => {
                let tangents = item(3 * last + 2) * (1.0 - t) - item(3 * next) * t;
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + tangents * (span * t * (1.0 - t))
            }
        }
    }
}

/// Scales a file's quaternion to unit length. One that has no length does not turn.
pub(super) fn unit_rotation(value: Vec4) -> Quat {
    let scale = math::vec4_length(value).recip();
    if scale.is_finite() && scale > 0.0 { Quat::from_vec4(value * scale) } else { Quat::IDENTITY }
}
