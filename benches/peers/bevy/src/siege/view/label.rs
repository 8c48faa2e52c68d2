//! Labels.

use bevy::prelude::*;

use super::layer;
use crate::scene::at;

/// An empty text, to be the child of what it is written on.
pub(super) fn label(size: f32, color: LinearRgba) -> (Text2d, TextFont, TextColor, Transform) {
    let (font, color) = (TextFont::from_font_size(size), TextColor(color.into()));
    (Text2d::default(), font, color, at(Vec2::ZERO, layer::TEXT))
}

/// As in Frameweave, the text that a label already has costs no layout.
pub(super) fn write(mut label: Mut<Text2d>, text: String) {
    if label.0 != text {
        label.0 = text;
    }
}
