//! Where a node is, relative to its parent and to the world.

use frameweave_render::math;
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};

use crate::scene::hash::words::{Words, float_bits};

/// A node's place under its parent: world = parent's world × translation × rotation × scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// Right-handed, with y up.
    pub translation: Vec3,
    /// Of unit length. Multiplying it in every frame lets the length drift, which changes the drawn
    /// size. [`rotate`](Self::rotate) and its like keep it.
    pub rotation: Quat,
    /// Along the node's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// No change from the parent.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Turns by a rotation about the parent's axes: `turn * rotation`, kept at unit length.
    #[inline]
    pub fn rotate(&mut self, turn: Quat) {
        self.rotation = math::quat_normalize(math::quat_mul(turn, self.rotation));
    }

    /// Turns by a rotation about the node's own axes: `rotation * turn`, kept at unit length.
    #[inline]
    pub fn rotate_local(&mut self, turn: Quat) {
        self.rotation = math::quat_normalize(math::quat_mul(self.rotation, turn));
    }

    /// Turns anticlockwise about the parent's x axis.
    #[inline]
    pub fn rotate_x(&mut self, radians: f32) {
        self.rotate(math::quat_from_rotation_x(radians));
    }

    /// Turns anticlockwise about the parent's y axis.
    #[inline]
    pub fn rotate_y(&mut self, radians: f32) {
        self.rotate(math::quat_from_rotation_y(radians));
    }

    /// Turns anticlockwise about the parent's z axis.
    #[inline]
    pub fn rotate_z(&mut self, radians: f32) {
        let ((sin, cos), old) = (math::sin_cos(radians / 2.0), Vec4::from(self.rotation));
        // One Newton step towards unit length, or a node that spins for hours would grow. Taken
        // before the turn, it need not wait for the sine.
        let old = old * (1.5 - 0.5 * math::vec4_dot(old, old));
        // The product of quaternions, less the terms that are 0.
        let turned = old * cos + old.yxwz() * Vec4::new(-1.0, 1.0, 1.0, -1.0) * sin;
        self.rotation = Quat::from_vec4(turned);
    }

    pub(crate) fn blend(self, to: Self, fraction: f32) -> Self {
        Self {
            translation: self.translation.lerp(to.translation, fraction),
            rotation: math::quat_lerp(self.rotation, to.rotation, fraction),
            scale: self.scale.lerp(to.scale, fraction),
        }
    }

    /// A node that is turned about z alone, as all are in 2D, is spared the terms that are 0.
    #[inline(always)]
    fn under(self, parent: Affine3A) -> Affine3A {
        let Self { translation, rotation, scale } = self;
        if Vec4::from(rotation).cmpeq(Vec4::ZERO).bitmask() & 0b11 != 0b11 {
            return parent * self.to_affine();
        }
        let (z, w) = (Vec3A::splat(rotation.z), Vec3A::splat(rotation.w));
        let (cos, sin) = (1.0 - (z + z) * z, (z + z) * w);
        let matrix3 = Mat3A::from_cols(
            (parent.x_axis * cos + parent.y_axis * sin) * scale.x,
            (parent.y_axis * cos - parent.x_axis * sin) * scale.y,
            parent.z_axis * scale.z,
        );
        Affine3A { matrix3, translation: parent.transform_point3a(translation.into()) }
    }

    /// glam's own conversion works lane by lane; this stays in SIMD registers.
    #[inline(always)]
    pub(crate) fn to_affine(self) -> Affine3A {
        let q = Vec4::from(self.rotation);
        let a = q.yxwz() * Vec4::new(-2.0, 2.0, -2.0, 0.0);
        let b = q.zwxy() * Vec4::new(-2.0, 2.0, 2.0, 0.0);
        let c = q.wzyx() * Vec4::new(-2.0, -2.0, 2.0, 0.0);
        let (x, y, z) = (q.xxxx(), q.yyyy(), q.zzzz());
        let axis = |unit: Vec4, turn: Vec4, scale: f32| Vec3A::from_vec4((unit + turn) * scale);
        let matrix3 = Mat3A::from_cols(
            axis(Vec4::X, y * a + z * b, self.scale.x),
            axis(Vec4::Y, z * c - x * a, self.scale.y),
            axis(Vec4::Z, -(x * b + y * c), self.scale.z),
        );
        Affine3A { matrix3, translation: self.translation.into() }
    }
}

impl Words for Transform {
    type Row = [u32; 10];

    #[inline]
    fn words(&self) -> Self::Row {
        let Self { translation: t, rotation: r, scale: s } = *self;
        [t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z].map(float_bits)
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
        match parent {
            Some(parent) => Self::pack(local.under(parent.unpack())),
            None => Self::of_flat(local).unwrap_or_else(|| Self::pack(local.to_affine())),
        }
    }

    /// The same bits as `to_affine` gives, in half the steps, if the turn is finite and about z.
    #[inline(always)]
    fn of_flat(Transform { translation: t, rotation, scale }: Transform) -> Option<Self> {
        let q = Vec4::from(rotation);
        let twice = q + q;
        // Times 0, a z or w that is not finite gives a NaN.
        (twice * Vec4::new(1.0, 1.0, 0.0, 0.0)).cmpeq(Vec4::ZERO).all().then(|| {
            let turn = twice.zwwz() * Vec4::new(-1.0, 1.0, -1.0, -1.0) * q.zzzz();
            let scale = scale.extend(0.0);
            let axes = (Vec4::new(1.0, 0.0, 0.0, 1.0) + turn) * scale.xxyy();
            let zeros = scale * 0.0;
            Self([
                Vec4::new(axes.x, axes.y, zeros.x, t.x),
                Vec4::new(axes.z, axes.w, zeros.y, t.y),
                Vec4::new(zeros.z, zeros.z, scale.z, t.z),
            ])
        })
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

impl Words for WorldMatrix {
    type Row = [u32; 12];

    #[inline]
    fn words(&self) -> Self::Row {
        self.unpack().to_cols_array().map(float_bits)
    }
}

impl Default for WorldMatrix {
    fn default() -> Self {
        Self([Vec4::X, Vec4::Y, Vec4::Z])
    }
}

#[cfg(test)]
mod tests {
    use frameweave_jobs::Random;

    use super::*;

    #[test]
    fn a_flat_turn_has_the_bits_of_the_general_form() {
        let values = [0.0, -0.0, 0.6, -0.8, 1.0, -3e-30, 3e38, f32::INFINITY, f32::NAN];
        let mut flat = 0;
        for index in 0..100_000 {
            let random = &mut Random::new(1, index);
            let mut any_of = |count| values[random.below(count)];
            let rotation = Quat::from_array([2, 2, 9, 9].map(&mut any_of));
            let [translation, scale] = [(); 2].map(|()| Vec3::from_array([9; 3].map(&mut any_of)));
            let local = Transform { translation, rotation, scale };
            flat += usize::from(WorldMatrix::of_flat(local).is_some());
            let expected = WorldMatrix::pack(local.to_affine());
            assert_eq!(WorldMatrix::of(local, None).words(), expected.words(), "{local:?}");
        }
        assert!(flat > 30_000);
    }

    #[test]
    fn the_fast_paths_agree_with_glam() {
        for index in 0..10_000 {
            let random = &mut Random::new(1, index);
            let mut any = || Vec3::from_array([(); 3].map(|()| random.range(-3.0..3.0)));
            let (translation, rotation, scale) = (any(), Quat::from_scaled_axis(any()), any());
            let mut transform = Transform { translation, rotation, scale };
            let expected = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
            assert!(transform.to_affine().abs_diff_eq(expected, 2e-6));

            let radians = any().x / 4.0;
            transform.rotate_z(radians);
            let expected = Quat::from_rotation_z(radians) * rotation;
            assert!(transform.rotation.abs_diff_eq(expected, 4e-7));

            let flat = Transform { rotation: Quat::from_rotation_z(any().x), ..transform };
            let parent = transform.to_affine();
            assert!(flat.under(parent).abs_diff_eq(parent * flat.to_affine(), 1e-5));
        }
    }
}
