//! How a node looks.

use frameweave_render::{Color, TextureId};
use glam::Vec2;

/// A textured rectangle in its node's xy plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub(crate) texture: TextureId,
    pub(crate) size: Vec2,
    pub(crate) anchor: Vec2,
    pub(crate) color: Color,
}

impl Sprite {
    /// A texture stretched to `size`, centred on its node.
    pub fn new(texture: TextureId, size: Vec2) -> Self {
        Self { texture, size, anchor: Vec2::splat(0.5), color: Color::WHITE }
    }

    /// A square of one colour.
    pub fn solid(color: Color, side: f32) -> Self {
        Self::new(TextureId::WHITE, Vec2::splat(side)).color(color)
    }

    /// Multiplies the texture by `color`. Unlike a node's tint, this does not reach its children.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The point that lies on the node, from (0, 0) at the bottom left to (1, 1).
    #[must_use]
    pub fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }
}

/// The part of a node's look that its descendants inherit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Style {
    /// Multiplies colour and opacity.
    pub tint: Color,
    /// Whether the node and its descendants are drawn.
    pub visible: bool,
}

impl Style {
    #[inline]
    pub(super) fn under(self, parent: Self) -> Self {
        Self { tint: parent.tint * self.tint, visible: parent.visible && self.visible }
    }
}

impl Default for Style {
    fn default() -> Self {
        Self { tint: Color::WHITE, visible: true }
    }
}
