//! Determinants and inverses. glam's SIMD versions fuse their cross products on some processors.

use glam::{Affine3A, Mat3, Mat3A, Mat4, Quat, Vec3, Vec3Swizzles};

use super::rotation::quat_normalize;
use super::vector::vec4_length;

/// How far rounding alone may take the length of a rotation from 1.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The factor by which a transform scales volumes. It is negative if the transform mirrors.
#[inline]
pub fn affine_determinant(transform: Affine3A) -> f32 {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    x.dot((y.zxy() * z - y * z.zxy()).zxy())
}

/// The inverse of a transform. It is not finite if the determinant is 0.
pub fn affine_inverse(transform: Affine3A) -> Affine3A {
    // `Mat3` is scalar code on every platform.
    let matrix3 = Mat3A::from(Mat3::from(transform.matrix3).inverse());
    Affine3A { matrix3, translation: -(matrix3 * transform.translation) }
}

/// Splits a transform into its scale, rotation and translation. A mirror goes into the x scale.
///
/// Shear is lost, and the rotation has unit length even then. The rotation is not finite if an axis
/// has no length.
pub fn affine_to_scale_rotation_translation(transform: Affine3A) -> (Vec3, Quat, Vec3) {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3.into();
    let sign = affine_determinant(transform).signum();
    let scale = Vec3::new(x.length() * sign, y.length(), z.length());
    let inverse = scale.recip();
    let rotation = Quat::from_mat3(&Mat3::from_cols(x * inverse.x, y * inverse.y, z * inverse.z));
    // Axes that are not at right angles give a quaternion of another length.
    let is_unit = (vec4_length(rotation.into()) - 1.0).abs() <= ROUNDING;
    let rotation = if is_unit { rotation } else { quat_normalize(rotation) };
    (scale, rotation, transform.translation.into())
}

/// The inverse of a matrix. It is not finite if the determinant is 0.
pub fn mat4_inverse(matrix: Mat4) -> Mat4 {
    // `DMat4` is scalar code on every platform.
    matrix.as_dmat4().inverse().as_mat4()
}
