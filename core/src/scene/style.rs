//! What a node passes down to its descendants.

use frameweave_render::Color;
use serde::{Deserialize, Serialize};

use super::camera::Mask;
use crate::scene::hash::words::{Words, color_words};

/// The part of a node's look that its descendants inherit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Style {
    /// Multiplies colour and opacity.
    pub tint: Color,
    /// Whether the node and its descendants are drawn.
    pub visible: bool,
    /// Its layers. With `None` it has its parent's, or at the top level [`Mask::WORLD`].
    pub mask: Option<Mask>,
}

impl Style {
    #[inline]
    pub(super) fn under(self, parent: Self) -> Self {
        Self {
            tint: parent.tint * self.tint,
            visible: parent.visible && self.visible,
            mask: self.mask.or(parent.mask),
        }
    }

    /// Whether a camera with this mask draws a node that has inherited this style.
    #[inline]
    pub(crate) fn shows_in(self, mask: Mask) -> bool {
        self.visible && self.layers().shares(mask)
    }

    #[inline]
    pub(crate) fn layers(self) -> Mask {
        self.mask.unwrap_or(Mask::WORLD)
    }
}

impl Default for Style {
    fn default() -> Self {
        Self { tint: Color::WHITE, visible: true, mask: None }
    }
}

impl Words for Style {
    type Row = [u32; 3];

    #[inline]
    fn words(&self) -> Self::Row {
        let Self { tint, visible, mask } = *self;
        let [red_green, blue_alpha] = color_words(tint);
        [red_green, blue_alpha, u32::from(visible) << 16 | u32::from(mask.map_or(0, Mask::bits))]
    }
}
