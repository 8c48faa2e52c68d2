//! One copy in a batch.

use frameweave_render::Color;
use glam::{Affine3A, Quat, UVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::sprite::{pack_region, unpack_region};
use super::{Mesh, Sprite};
use crate::scene::hash::words::{Words, color_words, float_bits};
use crate::scene::interpolation::between;
use crate::scene::transform::Transform;

/// One copy of a node's sprite or mesh, placed in that node's space. See
/// [`Batches`](crate::Batches).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Instance {
    pub(super) position: Vec3,
    /// The rotation is an array, because a `Quat`'s alignment would add padding to every instance.
    rotation: [f32; 4],
    pub(super) scale: Vec3,
    pub(crate) color: Color,
    region: [u16; 4],
}

impl Instance {
    /// A plain copy at `position`.
    #[inline]
    pub fn at(position: Vec3) -> Self {
        let rotation = Quat::IDENTITY.to_array();
        Self { position, rotation, scale: Vec3::ONE, color: Color::WHITE, region: [0; 4] }
    }

    /// Turns it, by a rotation of unit length.
    #[inline]
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation: rotation.to_array(), ..self }
    }

    /// Stretches it along its own axes.
    #[inline]
    pub fn scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Multiplies its colour.
    #[inline]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// For a sprite, shows another [region](crate::Sprite::region) of its atlas.
    #[inline]
    pub fn region(self, corner: UVec2, size: UVec2) -> Self {
        Self { region: pack_region(corner, size), ..self }
    }

    /// Where it is in its node's space.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// How it is turned.
    #[inline]
    pub fn get_rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    /// How it is stretched.
    #[inline]
    pub fn get_scale(&self) -> Vec3 {
        self.scale
    }

    /// What multiplies its colour.
    #[inline]
    pub fn get_color(&self) -> Color {
        self.color
    }

    /// The corner and size of its own region, or `None` if it shows its sprite's.
    #[inline]
    pub fn get_region(&self) -> Option<(UVec2, UVec2)> {
        unpack_region(self.region)
    }

    #[inline(always)]
    pub(crate) fn to_affine(self) -> Affine3A {
        self.transform().to_affine()
    }

    /// `later`, but placed `fraction` of the way there from here.
    pub(super) fn towards(self, later: Self, fraction: f32) -> Self {
        let Transform { translation, rotation, scale } =
            between(self.transform(), later.transform(), fraction);
        Self { position: translation, rotation: rotation.to_array(), scale, ..later }
    }

    #[inline(always)]
    fn transform(self) -> Transform {
        Transform {
            translation: self.position,
            rotation: Quat::from_array(self.rotation),
            scale: self.scale,
        }
    }
}

impl Sprite {
    #[inline(always)]
    pub(crate) fn for_instance(mut self, instance: &Instance) -> Self {
        self.color = self.color * instance.color;
        self.region = if instance.region[2] == 0 { self.region } else { instance.region };
        self
    }
}

impl Mesh {
    #[inline(always)]
    pub(crate) fn for_instance(self, instance: &Instance) -> Self {
        self.color(self.color * instance.color)
    }
}

impl Words for Instance {
    type Row = [u32; 14];

    #[inline]
    fn words(&self) -> Self::Row {
        let Self { position: p, rotation: r, scale: s, color, region } = *self;
        let mut row = [0; 14];
        row[..10].copy_from_slice(
            &[p.x, p.y, p.z, r[0], r[1], r[2], r[3], s.x, s.y, s.z].map(float_bits),
        );
        row[10..].copy_from_slice([color_words(color), bytemuck::cast(region)].as_flattened());
        row
    }
}
