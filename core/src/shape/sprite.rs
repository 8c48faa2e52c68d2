//! Textured rectangles.

use frameweave_render::{Blend, Color, Filter, Glyph, Quad, TextureId};
use glam::{Affine3A, BVec2, UVec2, Vec2, Vec3A, Vec4};

use crate::camera::Rect;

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
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    pub(super) texture: TextureId,
    /// Flipping is worked into these two, so that drawing need not look at `flipped`.
    size: Vec2,
    anchor: Vec2,
    flipped: BVec2,
    pub(super) color: Color,
    pub(super) region: [u16; 4],
    pub(super) blend: Blend,
    pub(super) filter: Filter,
}

impl Sprite {
    /// A texture stretched to `size`, centred on its node.
    #[inline]
    pub fn new(texture: TextureId, size: Vec2) -> Self {
        Self {
            texture,
            size,
            anchor: Vec2::splat(0.5),
            flipped: BVec2::FALSE,
            color: Color::WHITE,
            region: [0; 4],
            blend: Blend::Alpha,
            filter: Filter::Linear,
        }
    }

    /// A square of one colour, which [`size`](Self::size) can make a rectangle.
    pub fn solid(color: Color, side: f32) -> Self {
        Self::new(TextureId::WHITE, Vec2::splat(side)).color(color)
    }

    /// Its width and height.
    pub fn size(self, size: Vec2) -> Self {
        Self { size: Vec2::select(self.flipped, -size, size), ..self }
    }

    /// Multiplies the texture by `color`. Unlike a node's tint, this does not reach its children.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The point that lies on the node, from (0, 0) at the bottom left to (1, 1).
    pub fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor: Vec2::select(self.flipped, 1.0 - anchor, anchor), ..self }
    }

    /// Shows only `size` texels of an atlas, from `corner`, which is counted from its top left.
    /// Filtering never reads beyond them. A width of 0 shows the whole texture again.
    pub fn region(self, corner: UVec2, size: UVec2) -> Self {
        Self { region: pack_region(corner, size), ..self }
    }

    /// Whether the picture is mirrored left to right, and top to bottom. The rectangle stays put.
    pub fn flip(self, x: bool, y: bool) -> Self {
        let flipped = BVec2::new(x, y);
        let turns = flipped ^ self.flipped;
        Self {
            size: Vec2::select(turns, -self.size, self.size),
            anchor: Vec2::select(turns, 1.0 - self.anchor, self.anchor),
            flipped,
            ..self
        }
    }

    /// How it mixes with what is behind it. The default is [`Blend::Alpha`].
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// How its texture is read between texels. The default is [`Filter::Linear`].
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// With its bottom left on the node.
    #[inline]
    pub(super) fn of_glyph(glyph: &Glyph) -> Self {
        let (color, region) = (glyph.look.color, glyph.look.region);
        Self { anchor: Vec2::ZERO, color, region, ..Self::new(glyph.texture, glyph.size) }
    }

    /// What it covers of its node's xy plane.
    pub fn rect(&self) -> Rect {
        Rect::new(-self.anchor * self.size, (1.0 - self.anchor) * self.size)
    }

    /// Its corners in the world, and its centre.
    #[inline(always)]
    pub(crate) fn quad(&self, world: Affine3A) -> (Quad, Vec3A) {
        let (x, y) = (world.matrix3.x_axis * self.size.x, world.matrix3.y_axis * self.size.y);
        let origin = world.translation - x * self.anchor.x - y * self.anchor.y;
        (Quad { x: x.into(), y: y.into(), origin: origin.into() }, origin + (x + y) * 0.5)
    }

    /// Its corners in the world, and a cube around them.
    #[inline(always)]
    pub(super) fn place(&self, world: Affine3A) -> (Quad, Vec4) {
        let (quad, centre) = self.quad(world);
        let reach = (world.x_axis * self.size.x).abs() + (world.y_axis * self.size.y).abs();
        (quad, centre.extend(reach.max_element() * 0.5))
    }
}

pub(super) fn pack_region(corner: UVec2, size: UVec2) -> [u16; 4] {
    [corner.x, corner.y, size.x, size.y].map(|texels| texels.min(u16::MAX.into()) as u16)
}
