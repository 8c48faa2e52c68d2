//! How an instance is drawn, and so which neighbours share a draw call.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{MaterialId, MeshId, TextureId};

/// How a colour is combined with what is already drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it, whatever the alpha.
    Opaque,
    /// Covers it where the alpha is 0.5 or more, and leaves it elsewhere.
    Cutout,
    /// Covers it as far as the alpha says.
    #[default]
    Alpha,
    /// Adds to it, scaled by the alpha.
    Additive,
}

/// How a texture is read between the centres of its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// A weighted mix of the four nearest texels.
    #[default]
    Linear,
    /// The nearest texel, which keeps pixel art sharp.
    Nearest,
}

/// What a mesh shows of its texture where a texture coordinate is outside `0..1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The texels at its edge continue outwards.
    Clamp,
    /// It repeats, with every other copy mirrored.
    Mirror,
}

/// The wrap modes, indexed by their discriminants. `mesh.wgsl` uses the same numbers.
const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];
/// Where the two bits of each axis's wrap mode are in `Material::mesh`.
const WRAP_SHIFTS: [u32; 2] = [MeshId::BITS, MeshId::BITS + 2];

/// The blend modes, indexed by their bits in `Material::state`. The default comes first, so that a
/// default material is all zeros.
const BLENDS: [Blend; 4] = [Blend::Alpha, Blend::Additive, Blend::Opaque, Blend::Cutout];
const BLEND: u32 = 0b11;
const NEAREST: u32 = 1 << 2;
const UNLIT: u32 = 1 << 3;
const TWO_SIDED: u32 = 1 << 4;
const MIRRORED: u32 = 1 << 5;
const CLIP_SHIFT: u32 = 6;
/// Says that `Material::texture` also holds a `MaterialId`, for which there is no room elsewhere.
const SHADED: u32 = 1 << 31;
const FLAGS: u32 = ((1 << CLIP_SHIFT) - 1) | SHADED;
const SHADER_SHIFT: u32 = 23;
const SHADER: u32 = 0xff << SHADER_SHIFT;

/// What neighbours must share to be one draw call. The default is a white, alpha-blended sprite.
#[derive(Clone, Copy, Default, Eq)]
pub struct Material {
    texture: u32,
    /// The mesh's number in the low bits, and its wrap modes above. It is 0 for a sprite.
    mesh: u32,
    /// The flags in the low bits, and the clip's id from `CLIP_SHIFT` up.
    state: u32,
}

const _: () = assert!(size_of::<Material>() == 12);

impl Material {
    /// A sprite, which shows both its sides and neither tests nor writes depth.
    #[inline]
    pub fn sprite(texture: TextureId, blend: Blend, filter: Filter) -> Self {
        let state = match blend {
            Blend::Alpha => 0,
            Blend::Additive => 1,
            Blend::Opaque => 2,
            Blend::Cutout => 3,
        };
        Self { texture: texture.0, mesh: 0, state }.with(NEAREST, filter == Filter::Nearest)
    }

    /// A lit mesh that shows its anticlockwise faces, and over which the texture repeats.
    ///
    /// It is depth-tested, and drawn where depths are equal. If opaque or cut out, it also writes
    /// depth.
    #[inline]
    pub fn mesh(mesh: MeshId, texture: TextureId, blend: Blend, filter: Filter) -> Self {
        Self { mesh: mesh.bits(), ..Self::sprite(texture, blend, filter) }
    }

    /// Draws with a user's shader. A texture whose number is 2²³ or more is drawn without.
    #[inline]
    #[must_use]
    pub fn shaded(self, shader: MaterialId) -> Self {
        if shader == MaterialId::PLAIN || self.texture & SHADER != 0 {
            return self;
        }
        Self { texture: self.texture | u32::from(shader.0) << SHADER_SHIFT, ..self }
            .with(SHADED, true)
    }

    /// Whether it draws with a user's shader.
    #[inline]
    pub fn is_shaded(self) -> bool {
        self.state & SHADED != 0
    }

    #[inline]
    pub(crate) fn texture(self) -> TextureId {
        TextureId(self.texture & !self.shader_bits())
    }

    pub(crate) fn shader(self) -> MaterialId {
        MaterialId(((self.texture & self.shader_bits()) >> SHADER_SHIFT) as u8)
    }

    #[inline]
    pub(super) fn without_texture(self) -> Self {
        Self { texture: self.texture & self.shader_bits(), ..self }
    }

    #[inline]
    fn shader_bits(self) -> u32 {
        if self.state & SHADED == 0 { 0 } else { SHADER }
    }

    /// How a mesh's texture wraps along u and along v. It does not change a sprite.
    #[inline]
    #[must_use]
    pub fn wrapped(self, [u, v]: [Wrap; 2]) -> Self {
        let bits = (u as u32) << WRAP_SHIFTS[0] | (v as u32) << WRAP_SHIFTS[1];
        if self.is_mesh() { Self { mesh: self.mesh_number() | bits, ..self } } else { self }
    }

    /// Whether a mesh ignores the light.
    #[inline]
    #[must_use]
    pub fn unlit(self, unlit: bool) -> Self {
        self.with(UNLIT, unlit)
    }

    /// Whether a mesh also shows its back faces, lit with their normals flipped.
    #[inline]
    #[must_use]
    pub fn two_sided(self, two_sided: bool) -> Self {
        self.with(TWO_SIDED, two_sided)
    }

    /// Whether a mesh's transform has a negative determinant, which winds its faces the other way.
    #[inline]
    #[must_use]
    pub fn mirrored(self, mirrored: bool) -> Self {
        self.with(MIRRORED, mirrored)
    }

    /// Clips drawing to the area in [`View::clips`](crate::View::clips) with this id, from 1 to `1
    /// << 24`. With 0, nothing is clipped.
    #[inline]
    #[must_use]
    pub fn clipped(self, clip: u32) -> Self {
        Self { state: self.state & FLAGS | clip << CLIP_SHIFT, ..self }
    }

    /// Whether it draws a mesh rather than a sprite.
    #[inline]
    pub fn is_mesh(self) -> bool {
        self.mesh != 0
    }

    /// The blend mode.
    #[inline]
    pub fn blend(self) -> Blend {
        BLENDS[(self.state & BLEND) as usize]
    }

    /// A sort key of 31 bits that brings equal materials together. Unequal ones rarely share it.
    #[inline]
    pub fn group(self) -> u32 {
        let mix = |hash: u64, word: u32| {
            (hash.rotate_left(32) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        ([self.mesh, self.texture, self.state].into_iter().fold(0, mix) >> 33) as u32
    }

    #[inline]
    fn with(self, flag: u32, on: bool) -> Self {
        Self { state: self.state & !flag | if on { flag } else { 0 }, ..self }
    }

    /// The [`MeshId::bits`] of its mesh, or 0 for a sprite.
    #[inline]
    pub(crate) fn mesh_number(self) -> u32 {
        self.mesh & MeshId::MAX_NUMBER
    }

    pub(crate) fn wrap(self) -> [Wrap; 2] {
        WRAP_SHIFTS.map(|shift| WRAPS[(self.mesh >> shift & 0b11) as usize])
    }

    pub(crate) fn filter(self) -> Filter {
        if self.state & NEAREST == 0 { Filter::Linear } else { Filter::Nearest }
    }

    pub(crate) fn is_unlit(self) -> bool {
        self.state & UNLIT != 0
    }

    pub(crate) fn is_two_sided(self) -> bool {
        self.state & TWO_SIDED != 0
    }

    pub(crate) fn is_mirrored(self) -> bool {
        self.state & MIRRORED != 0
    }

    pub(crate) fn clip(self) -> u32 {
        (self.state & !SHADED) >> CLIP_SHIFT
    }
}

impl PartialEq for Material {
    /// Compares with one branch instead of three, because batching calls it for every instance
    /// drawn.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let texture = self.texture ^ other.texture;
        texture | (self.mesh ^ other.mesh) | (self.state ^ other.state) == 0
    }
}

impl fmt::Debug for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Material")
            .field("texture", &self.texture())
            .field("shader", &self.shader())
            .field("mesh", &self.mesh_number())
            .field("wrap", &self.wrap())
            .field("blend", &self.blend())
            .field("filter", &self.filter())
            .field("unlit", &self.is_unlit())
            .field("two_sided", &self.is_two_sided())
            .field("mirrored", &self.is_mirrored())
            .field("clip", &self.clip())
            .finish()
    }
}
