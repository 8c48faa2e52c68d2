//! World matrices, with the engine's short form for nodes that are turned about z alone.

use frameweave::Transform;
use glam::{Affine3A, Mat3A, Vec3A, Vec4};

/// A world matrix in 48 bytes. The translation is in the fourth lane of each axis.
#[derive(Clone, Copy)]
pub(crate) struct World([Vec4; 3]);

impl World {
    #[inline(always)]
    pub(crate) fn new(matrix: Affine3A) -> Self {
        let (axes, at) = (matrix.matrix3, matrix.translation);
        Self([axes.x_axis.extend(at.x), axes.y_axis.extend(at.y), axes.z_axis.extend(at.z)])
    }

    #[inline(always)]
    pub(crate) fn matrix(self) -> Affine3A {
        let [x_axis, y_axis, z_axis] = self.0.map(Vec3A::from_vec4);
        let translation = Vec3A::from_array(self.0.map(|axis| axis.w));
        Affine3A::from_cols(x_axis, y_axis, z_axis, translation)
    }
}

/// The world matrix of a node under this parent, if it has one.
#[inline(always)]
pub(crate) fn place(local: &Transform, parent: Option<World>) -> Affine3A {
    let Transform { translation, rotation, scale } = *local;
    if Vec4::from(rotation).cmpne(Vec4::ZERO).bitmask() & 0b11 != 0 {
        return place_tilted(local, parent);
    }
    let (z, w) = (Vec3A::splat(rotation.z), Vec3A::splat(rotation.w));
    let (cos, sin) = (1.0 - (z + z) * z, (z + z) * w);
    let (axes, translation) = match parent.map(World::matrix) {
        Some(parent) => (parent.matrix3, parent.transform_point3a(translation.into())),
        None => (Mat3A::IDENTITY, translation.into()),
    };
    Affine3A::from_cols(
        (axes.x_axis * cos + axes.y_axis * sin) * scale.x,
        (axes.y_axis * cos - axes.x_axis * sin) * scale.y,
        axes.z_axis * scale.z,
        translation,
    )
}

/// No scene here tilts a node, but the test for it is part of the work.
#[inline(always)]
fn place_tilted(local: &Transform, parent: Option<World>) -> Affine3A {
    let Transform { translation, rotation, scale } = *local;
    let local = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
    parent.map_or(local, |parent| parent.matrix() * local)
}
