//! The angle of a `Vec2`, and the sums over a `Vec4`.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::scalar::{atan2, sin_cos};

/// The unit vector at an angle anticlockwise from the x axis.
#[inline]
pub fn vec2_from_angle(angle: f32) -> Vec2 {
    let (sin, cos) = sin_cos(angle);
    Vec2::new(cos, sin)
}

/// A vector's angle anticlockwise from the x axis, from -π to π.
#[inline]
pub fn vec2_to_angle(vector: Vec2) -> f32 {
    atan2(vector.y, vector.x)
}

/// The dot product, summed as (x + z) + (y + w). For quaternions, convert them with `into`.
#[inline]
pub fn vec4_dot(a: Vec4, b: Vec4) -> f32 {
    let products = a * b;
    let pairs = products + products.zwxy();
    (pairs + pairs.yxwz()).x
}

/// A vector's length.
#[inline]
pub fn vec4_length(vector: Vec4) -> f32 {
    vec4_dot(vector, vector).sqrt()
}

/// A vector divided by its length. It is not finite if the length is 0.
#[inline]
pub fn vec4_normalize(vector: Vec4) -> Vec4 {
    vector / vec4_length(vector)
}
