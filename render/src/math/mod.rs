//! Arithmetic that gives the same bits on every platform.
//!
//! `+`, `-`, `*`, `/`, `%` and `sqrt` are exact by the standard, but `f32::sin` and its kind come
//! from the platform's library, and each library rounds in its own way. Some of glam's operations
//! call those, and some add or fuse in another order on x86-64, on ARM and with FMA. Use the
//! functions here in their place for whatever reaches the state of a program whose replays or
//! hashes must agree between machines. The engine does.
//!
//! ```
//! # use frameweave_render::math;
//! # use glam::Vec3;
//! let turn = math::quat_from_rotation_z(math::atan2(4.0, 3.0));
//! let point = math::quat_mul_vec3(turn, Vec3::X * 5.0);
//! assert!(point.abs_diff_eq(Vec3::new(3.0, 4.0, 0.0), 1e-6));
//! ```
//!
//! Each function is named after the one that it replaces. The manual's page on determinism lists
//! what is safe as it is. Angles are in radians. The bits of a NaN may still differ.

// This folder has no state, and uses nothing else of the crate. Where glam's SSE2 code has an order
// of operations, the functions here keep it.

mod matrix;
mod rotation;
mod scalar;
mod vector;

pub use matrix::{
    affine_determinant, affine_inverse, affine_to_scale_rotation_translation, mat4_inverse,
};
pub use rotation::{
    quat_from_axis_angle, quat_from_rotation_x, quat_from_rotation_y, quat_from_rotation_z,
    quat_lerp, quat_mul, quat_mul_vec3, quat_normalize, quat_slerp,
};
pub use scalar::{
    acos, asin, atan, atan2, cbrt, cos, exp, hypot, ln, powf, powi, sin, sin_cos, tan,
};
pub use vector::{vec2_from_angle, vec2_to_angle, vec4_dot, vec4_length, vec4_normalize};
