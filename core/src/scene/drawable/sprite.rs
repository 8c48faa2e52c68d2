//! Textured rectangles.

use frameweave_render::{Blend, Color, Filter, Glyph, MaterialId, TextureId};
use glam::{BVec2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Outline;
use super::switches::Switches;
use crate::scene::camera::Rect;
use crate::scene::hash::words::{Words, color_words, float_bits};

/// A textured rectangle in its node's xy plane. It is painted over what is drawn before it, with
/// no depth test and no light.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// let atlas = app.get_mut::<Textures>()?.add(Image::from_rgba(2, 1, vec![255; 8])?);
/// let right_half = Sprite::new(atlas, Vec2::splat(32.0)).region(UVec2::X, UVec2::ONE);
/// app.scene_mut().spawn().sprite(right_half.filter(Filter::Nearest));
/// app.step(Duration::ZERO)?;
/// assert_eq!(app.get::<Stats>()?.visible, 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Sprite {
    pub(super) texture: TextureId,
    /// The size and anchor with any flip already applied, so that drawing need not read `flipped`.
    pub(super) outline: Outline,
    flipped: Switches,
    pub(super) color: Color,
    pub(super) region: [u16; 4],
    pub(super) blend: Blend,
    pub(super) filter: Filter,
    #[serde(default)]
    pub(super) material: MaterialId,
}

impl Sprite {
    /// A texture stretched to `size`, centred on its node.
    #[inline]
    pub fn new(texture: TextureId, size: Vec2) -> Self {
        Self {
            texture,
            outline: Outline { size, anchor: Vec2::splat(0.5) },
            flipped: Switches::default(),
            color: Color::WHITE,
            region: [0; 4],
            blend: Blend::Alpha,
            filter: Filter::Linear,
            material: MaterialId::PLAIN,
        }
    }

    /// A square of one colour, which [`size`](Self::size) can make a rectangle.
    pub fn solid(color: Color, side: f32) -> Self {
        Self::new(TextureId::WHITE, Vec2::splat(side)).color(color)
    }

    /// Its width and height.
    pub fn size(self, size: Vec2) -> Self {
        let size = Vec2::select(self.flips(), -size, size);
        Self { outline: Outline { size, ..self.outline }, ..self }
    }

    /// Multiplies the texture by `color`. Unlike a node's tint, this does not reach its children.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The point that lies on the node, from (0, 0) at the bottom left to (1, 1).
    pub fn anchor(self, anchor: Vec2) -> Self {
        let anchor = Vec2::select(self.flips(), 1.0 - anchor, anchor);
        Self { outline: Outline { anchor, ..self.outline }, ..self }
    }

    /// Shows only `size` texels of an atlas, from `corner`, which is counted from its top left.
    /// Filtering never reads beyond them. A width of 0 shows the whole texture again.
    pub fn region(self, corner: UVec2, size: UVec2) -> Self {
        Self { region: pack_region(corner, size), ..self }
    }

    /// Whether the picture is mirrored left to right, and top to bottom. The rectangle stays put.
    pub fn flip(self, x: bool, y: bool) -> Self {
        let flipped = BVec2::new(x, y);
        let (turns, Outline { size, anchor }) = (flipped ^ self.flips(), self.outline);
        let outline = Outline {
            size: Vec2::select(turns, -size, size),
            anchor: Vec2::select(turns, 1.0 - anchor, anchor),
        };
        Self { outline, flipped: (x, y).into(), ..self }
    }

    /// How it mixes with what is behind it. The default is [`Blend::Alpha`].
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// How its texture is read between texels. The default is [`Filter::Linear`].
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The shader that it is drawn with.
    pub fn material(self, material: MaterialId) -> Self {
        Self { material, ..self }
    }

    /// The shader that it is drawn with.
    #[inline]
    pub fn get_material(&self) -> MaterialId {
        self.material
    }

    /// Its texture.
    #[inline]
    pub fn texture(&self) -> TextureId {
        self.texture
    }

    /// Its width and height, whether or not it is flipped.
    #[inline]
    pub fn get_size(&self) -> Vec2 {
        Vec2::select(self.flips(), -self.outline.size, self.outline.size)
    }

    /// The colour that multiplies its texture.
    #[inline]
    pub fn get_color(&self) -> Color {
        self.color
    }

    /// The point that lies on the node. A flip may round its last bits.
    #[inline]
    pub fn get_anchor(&self) -> Vec2 {
        Vec2::select(self.flips(), 1.0 - self.outline.anchor, self.outline.anchor)
    }

    /// The corner and size of the texels that it shows, or `None` for the whole texture.
    #[inline]
    pub fn get_region(&self) -> Option<(UVec2, UVec2)> {
        unpack_region(self.region)
    }

    /// Whether it is mirrored left to right, and top to bottom.
    #[inline]
    pub fn get_flip(&self) -> (bool, bool) {
        self.flipped.get()
    }

    /// How it mixes with what is behind it.
    #[inline]
    pub fn get_blend(&self) -> Blend {
        self.blend
    }

    /// How its texture is read between texels.
    #[inline]
    pub fn get_filter(&self) -> Filter {
        self.filter
    }

    #[inline]
    fn flips(&self) -> BVec2 {
        let (x, y) = self.flipped.get();
        BVec2::new(x, y)
    }

    /// The sprite that draws a glyph, anchored at its bottom left.
    #[inline]
    pub(super) fn of_glyph(glyph: &Glyph) -> Self {
        let (color, region) = (glyph.look.color, glyph.look.region);
        Self { color, region, ..Self::new(glyph.texture, glyph.size).anchor(Vec2::ZERO) }
    }

    /// What it covers of its node's xy plane.
    pub fn rect(&self) -> Rect {
        let Outline { size, anchor } = self.outline;
        Rect::new(-anchor * size, (1.0 - anchor) * size)
    }
}

pub(super) fn pack_region(corner: UVec2, size: UVec2) -> [u16; 4] {
    [corner.x, corner.y, size.x, size.y].map(|texels| texels.min(u16::MAX.into()) as u16)
}

#[inline]
pub(super) fn unpack_region(region: [u16; 4]) -> Option<(UVec2, UVec2)> {
    let [x, y, width, height] = region.map(u32::from);
    (width > 0).then_some((UVec2::new(x, y), UVec2::new(width, height)))
}

impl Words for Sprite {
    type Row = [u32; 10];

    #[inline]
    fn words(&self) -> Self::Row {
        let Self {
            texture,
            outline: Outline { size, anchor },
            flipped,
            color,
            region,
            blend,
            filter,
            material,
        } = *self;
        let [a, b, c, d] = [size.x, size.y, anchor.x, anchor.y].map(float_bits);
        let ([e, f], [g, h]) = (color_words(color), bytemuck::cast::<_, [u32; 2]>(region));
        let switches = u32::from_le_bytes([b'S', blend as u8, filter as u8, flipped.0]);
        [switches, texture.bits() ^ u32::from(material.bits()) << 24, a, b, c, d, e, f, g, h]
    }
}
