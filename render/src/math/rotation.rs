//! Quaternions.

use glam::{Quat, Vec3, Vec4, Vec4Swizzles};

use super::scalar::{acos, sin, sin_cos};
use super::vector::{vec4_dot, vec4_normalize};

/// A rotation about an axis of unit length, anticlockwise as seen from its tip.
#[inline]
pub fn quat_from_axis_angle(axis: Vec3, angle: f32) -> Quat {
    let (sin, cos) = sin_cos(angle * 0.5);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// A rotation about the x axis.
#[inline]
pub fn quat_from_rotation_x(angle: f32) -> Quat {
    let (sin, cos) = sin_cos(angle * 0.5);
    Quat::from_xyzw(sin, 0.0, 0.0, cos)
}

/// A rotation about the y axis.
#[inline]
pub fn quat_from_rotation_y(angle: f32) -> Quat {
    let (sin, cos) = sin_cos(angle * 0.5);
    Quat::from_xyzw(0.0, sin, 0.0, cos)
}

/// A rotation about the z axis.
#[inline]
pub fn quat_from_rotation_z(angle: f32) -> Quat {
    let (sin, cos) = sin_cos(angle * 0.5);
    Quat::from_xyzw(0.0, 0.0, sin, cos)
}

/// `a * b`: the rotation `b`, and then `a`.
#[inline]
pub fn quat_mul(a: Quat, b: Quat) -> Quat {
    let (a, b) = (Vec4::from(a), Vec4::from(b));
    let by_w = a.wwww() * b;
    let by_x = a.xxxx() * b.wzyx() * Vec4::new(1.0, -1.0, 1.0, -1.0);
    let by_y = a.yyyy() * b.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0);
    let by_z = a.zzzz() * b.yxwz() * Vec4::new(-1.0, 1.0, 1.0, -1.0);
    Quat::from_vec4((by_w + by_x) + (by_y + by_z))
}

/// `rotation * vector`: the vector, turned by a rotation of unit length.
#[inline]
pub fn quat_mul_vec3(rotation: Quat, vector: Vec3) -> Vec3 {
    let (axis, w) = (rotation.xyz(), rotation.w);
    vector * (w * w - axis.dot(axis))
        + axis * (vector.dot(axis) * 2.0)
        + axis.cross(vector) * (w * 2.0)
}

/// A quaternion divided by its length. It is not finite if the length is 0.
#[inline]
pub fn quat_normalize(rotation: Quat) -> Quat {
    Quat::from_vec4(vec4_normalize(rotation.into()))
}

/// A rotation between two others, by the shorter way. It is cheaper than [`quat_slerp`], but turns
/// faster in the middle than at the ends.
#[inline]
pub fn quat_lerp(from: Quat, to: Quat, fraction: f32) -> Quat {
    let (from, to) = (Vec4::from(from), Vec4::from(to));
    let to = to * 1.0_f32.copysign(vec4_dot(from, to));
    Quat::from_vec4(vec4_normalize(from * (1.0 - fraction) + to * fraction))
}

/// A rotation between two others of unit length, by the shorter way and at an even speed.
pub fn quat_slerp(from: Quat, to: Quat, fraction: f32) -> Quat {
    let dot = vec4_dot(from.into(), to.into());
    // Between rotations this close, the sine that divides below would be 0.
    if dot.abs() > 1.0 - f32::EPSILON {
        return quat_lerp(from, to, fraction);
    }
    let (from, to) = (Vec4::from(from), Vec4::from(to) * 1.0_f32.copysign(dot));
    let angle = acos(dot.abs());
    let sum = from * sin(angle * (1.0 - fraction)) + to * sin(angle * fraction);
    Quat::from_vec4(sum / sin(angle))
}
