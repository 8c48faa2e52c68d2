//! Where a node is, relative to its parent and to the world.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4};

/// A node's place under its parent: world = parent's world × translation × rotation × scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Right-handed, with y up.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Along the node's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// No change from the parent.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Turns anticlockwise about the parent's z axis.
    #[inline]
    pub fn rotate_z(&mut self, radians: f32) {
        let turned = Quat::from_rotation_z(radians) * self.rotation;
        // One Newton step towards unit length, or a node that spins for hours would grow.
        self.rotation = turned * (1.5 - 0.5 * turned.length_squared());
    }

    pub(crate) fn blend(self, to: Self, fraction: f32) -> Self {
        Self {
            translation: self.translation.lerp(to.translation, fraction),
            rotation: self.rotation.lerp(to.rotation, fraction),
            scale: self.scale.lerp(to.scale, fraction),
        }
    }

    #[inline]
    pub(crate) fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// An `Affine3A` in 48 bytes rather than 64: the translation rides in the axes' spare lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldMatrix([Vec4; 3]);

impl WorldMatrix {
    #[inline(always)]
    pub(crate) fn of(local: Transform, parent: Option<Self>) -> Self {
        let local = local.to_affine();
        Self::pack(parent.map_or(local, |parent| parent.unpack() * local))
    }

    #[inline]
    fn pack(Affine3A { matrix3: m, translation: t }: Affine3A) -> Self {
        Self([m.x_axis.extend(t.x), m.y_axis.extend(t.y), m.z_axis.extend(t.z)])
    }

    #[inline]
    pub(crate) fn unpack(self) -> Affine3A {
        let [x, y, z] = self.0;
        let axis = Vec3A::from_vec4;
        let matrix3 = Mat3A::from_cols(axis(x), axis(y), axis(z));
        Affine3A { matrix3, translation: Vec3A::new(x.w, y.w, z.w) }
    }

    #[inline]
    pub(crate) fn is_finite(self) -> bool {
        let [x, y, z] = self.0;
        (x + y + z).is_finite()
    }
}

impl Default for WorldMatrix {
    fn default() -> Self {
        Self([Vec4::X, Vec4::Y, Vec4::Z])
    }
}
