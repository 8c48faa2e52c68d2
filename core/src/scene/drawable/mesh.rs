//! Triangles with a colour or texture.

use frameweave_render::{Blend, Color, Filter, Material, MaterialId, MeshId, TextureId, Wrap};
use serde::{Deserialize, Serialize};

use super::switches::Switches;
use crate::scene::hash::words::{Words, color_words};

/// Geometry from [`Meshes`](crate::Meshes), with a surface. It is lit, and tested for depth.
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// let cube = app.get_mut::<Meshes>()?.add(Geometry::cube());
/// app.scene_mut().spawn().mesh(Mesh::new(cube).color(Color::RED));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Mesh {
    pub(super) geometry: MeshId,
    texture: TextureId,
    pub(super) color: Color,
    blend: Blend,
    sampler: Sampler,
    /// Whether it is two-sided, and whether it is unlit.
    switches: Switches,
    pub(super) material: MaterialId,
}

impl Mesh {
    /// White and opaque.
    pub fn new(geometry: MeshId) -> Self {
        Self {
            geometry,
            texture: TextureId::WHITE,
            color: Color::WHITE,
            blend: Blend::Opaque,
            sampler: Sampler::new(Filter::Linear, [Wrap::Repeat; 2]),
            switches: Switches::default(),
            material: MaterialId::PLAIN,
        }
    }

    /// Its base colour, which multiplies the texture.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Its texture, which repeats unless [`wrap`](Self::wrap) says otherwise.
    pub fn texture(self, texture: TextureId) -> Self {
        Self { texture, ..self }
    }

    /// How it mixes with what is behind it. The default, [`Blend::Opaque`], acts as
    /// [`Blend::Alpha`] while its colour or tint is not wholly opaque, so that it can fade.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// How its texture is read between texels. The default is [`Filter::Linear`].
    pub fn filter(self, filter: Filter) -> Self {
        Self { sampler: Sampler::new(filter, self.sampler.wrap()), ..self }
    }

    /// What shows where a texture coordinate is outside `0..1`, along u and along v. The default is
    /// [`Wrap::Repeat`].
    pub fn wrap(self, u: Wrap, v: Wrap) -> Self {
        Self { sampler: Sampler::new(self.sampler.filter(), [u, v]), ..self }
    }

    /// Whether it ignores the scene's light.
    pub fn unlit(self, unlit: bool) -> Self {
        Self { switches: (self.is_two_sided(), unlit).into(), ..self }
    }

    /// Whether its triangles show from behind too. Their front is where they wind anticlockwise.
    pub fn two_sided(self, two_sided: bool) -> Self {
        Self { switches: (two_sided, self.is_unlit()).into(), ..self }
    }

    /// The shader that it is drawn with, which gets its colour after the light.
    pub fn material(self, material: MaterialId) -> Self {
        Self { material, ..self }
    }

    /// The shader that it is drawn with.
    pub fn get_material(&self) -> MaterialId {
        self.material
    }

    /// Its triangles.
    pub fn geometry(&self) -> MeshId {
        self.geometry
    }

    /// Its base colour.
    pub fn get_color(&self) -> Color {
        self.color
    }

    /// Its texture.
    pub fn get_texture(&self) -> TextureId {
        self.texture
    }

    /// How it mixes with what is behind it.
    pub fn get_blend(&self) -> Blend {
        self.blend
    }

    /// How its texture is read between texels.
    pub fn get_filter(&self) -> Filter {
        self.sampler.filter()
    }

    /// How its texture wraps along u and along v.
    pub fn get_wrap(&self) -> (Wrap, Wrap) {
        self.sampler.wrap().into()
    }

    /// Whether it ignores the scene's light.
    pub fn is_unlit(&self) -> bool {
        self.switches.get().1
    }

    /// Whether its triangles show from behind too.
    pub fn is_two_sided(&self) -> bool {
        self.switches.get().0
    }

    #[inline]
    pub(super) fn draw_state(&self, tint: Color) -> Material {
        let fades = self.blend == Blend::Opaque && (self.color * tint).alpha() < 1.0;
        let blend = if fades { Blend::Alpha } else { self.blend };
        Material::mesh(self.geometry, self.texture, blend, self.sampler.filter())
            .wrapped(self.sampler.wrap())
            .unlit(self.is_unlit())
            .two_sided(self.is_two_sided())
            .shaded(self.material)
    }
}

impl Words for Mesh {
    type Row = [u32; 10];

    #[inline]
    fn words(&self) -> Self::Row {
        let Self { geometry, texture, color, blend, sampler, switches, material } = *self;
        let [red_green, blue_alpha] = color_words(color);

        let switches = u32::from_le_bytes([b'M', blend as u8, sampler.0, switches.0]);
        [
            switches,
            texture.bits(),
            geometry.bits(),
            red_green,
            blue_alpha,
            material.bits().into(),
            0,
            0,
            0,
            0,
        ]
    }
}

/// A filter and two wrap modes in one byte. With three, a `Mesh` would leave no room for the tag of
/// `Shape`, and every node would grow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "(Filter, [Wrap; 2])", from = "(Filter, [Wrap; 2])")]
struct Sampler(u8);

impl From<Sampler> for (Filter, [Wrap; 2]) {
    fn from(sampler: Sampler) -> Self {
        (sampler.filter(), sampler.wrap())
    }
}

impl From<(Filter, [Wrap; 2])> for Sampler {
    fn from((filter, wrap): (Filter, [Wrap; 2])) -> Self {
        Self::new(filter, wrap)
    }
}

impl Sampler {
    #[inline]
    fn new(filter: Filter, [u, v]: [Wrap; 2]) -> Self {
        Self(u as u8 | (v as u8) << 2 | u8::from(filter == Filter::Nearest) << 4)
    }

    #[inline]
    fn filter(self) -> Filter {
        if self.0 >> 4 == 0 { Filter::Linear } else { Filter::Nearest }
    }

    #[inline]
    fn wrap(self) -> [Wrap; 2] {
        [self.0 & 0b11, self.0 >> 2 & 0b11].map(|bits| match bits {
            _ if bits == Wrap::Clamp as u8 => Wrap::Clamp,
            _ if bits == Wrap::Mirror as u8 => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    }
}
