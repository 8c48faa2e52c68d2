//! A piece of text and its style.

use std::hash::{Hash, Hasher};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Color, FontId, MaterialId};

/// Where the shorter lines of a label sit beside its longest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Align {
    /// Their left ends line up.
    #[default]
    Left,
    /// Their middles line up.
    Center,
    /// Their right ends line up.
    Right,
}

/// Text in one font, size and colour.
///
/// `\n`, `\r\n`, `\r` and Unicode's line and paragraph separators end a line. Tab stops are four
/// spaces apart. Each paragraph runs in the direction of its first letter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "UncheckedLabel")]
#[must_use]
pub struct Label {
    text: String,
    pub(super) size: f32,
    pub(super) color: Color,
    pub(super) font: FontId,
    pub(super) anchor: Vec2,
    pub(super) align: Align,
    pub(super) wrap: f32,
    material: MaterialId,
}

/// A label from a file, whose values have yet to be brought within their limits.
#[derive(Deserialize)]
struct UncheckedLabel {
    text: String,
    size: f32,
    color: Color,
    font: FontId,
    anchor: Vec2,
    align: Align,
    wrap: f32,
    #[serde(default)]
    material: MaterialId,
}

impl From<UncheckedLabel> for Label {
    fn from(
        UncheckedLabel { text, size, color, font, anchor, align, wrap, material }: UncheckedLabel,
    ) -> Self {
        Self::new(text)
            .size(size)
            .color(color)
            .font(font)
            .anchor(anchor)
            .align(align)
            .wrap(wrap)
            .material(material)
    }
}

impl Label {
    /// The longest text, in bytes of UTF-8.
    pub const MAX_BYTES: usize = 16_384;

    /// Bounds sizes, anchors and scales, so that their products stay finite.
    pub(super) const MAX_FACTOR: f32 = 1e9;

    /// White text of size 16 in the default font, centred on its anchor.
    /// Text past [`MAX_BYTES`](Self::MAX_BYTES) is cut off, with a warning in the log.
    pub fn new(text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.len() > Self::MAX_BYTES {
            log::warn!("a label of {} bytes was cut to the limit, {}", text.len(), Self::MAX_BYTES);
            text = text[..text.floor_char_boundary(Self::MAX_BYTES)].to_owned();
        }
        Self {
            text,
            size: 16.0,
            color: Color::WHITE,
            font: FontId::default(),
            anchor: Vec2::splat(0.5),
            align: Align::default(),
            wrap: f32::INFINITY,
            material: MaterialId::PLAIN,
        }
    }

    /// A label with this style and the given text.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self { text: Self::new(text).text, ..*self }
    }

    /// The height of an em in units, up to 10⁹. Unless it is positive and finite, nothing shows.
    pub fn size(self, size: f32) -> Self {
        let size = if size.is_finite() { size.clamp(0.0, Self::MAX_FACTOR) } else { 0.0 };
        Self { size, ..self }
    }

    /// The colour of the letters. Glyphs with colours of their own take only its alpha.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The font to try first.
    pub fn font(self, font: FontId) -> Self {
        Self { font, ..self }
    }

    /// The point of the text's box that lies at the origin: (0, 0) is its bottom left and (1, 1)
    /// its top right. One that is not finite means the centre.
    pub fn anchor(self, anchor: Vec2) -> Self {
        let limit = Vec2::splat(Self::MAX_FACTOR);
        let anchor =
            if anchor.is_finite() { anchor.clamp(-limit, limit) } else { Vec2::splat(0.5) };
        Self { anchor, ..self }
    }

    /// How the lines are aligned with each other.
    pub fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Breaks lines wider than `width` units: between words, or else inside one. White space at
    /// such a break takes no room on either line. A line keeps one glyph however small the width.
    /// NaN and infinity do not wrap.
    pub fn wrap(self, width: f32) -> Self {
        Self { wrap: if width.is_nan() { f32::INFINITY } else { width.max(0.0) }, ..self }
    }

    /// The shader that each of its glyphs is drawn with.
    pub fn material(self, material: MaterialId) -> Self {
        Self { material, ..self }
    }

    /// The shader that its glyphs are drawn with.
    pub fn get_material(&self) -> MaterialId {
        self.material
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The height of an em in units.
    pub fn get_size(&self) -> f32 {
        self.size
    }

    /// The colour of the letters.
    pub fn get_color(&self) -> Color {
        self.color
    }

    /// The font that is tried first.
    pub fn get_font(&self) -> FontId {
        self.font
    }

    /// The point of the text's box that lies at the origin.
    pub fn get_anchor(&self) -> Vec2 {
        self.anchor
    }

    /// How the lines are aligned with each other.
    pub fn get_align(&self) -> Align {
        self.align
    }

    /// The width at which lines break, which is infinite if they do not.
    pub fn get_wrap(&self) -> f32 {
        self.wrap
    }

    /// Hashes the text and its style. No number in it is a NaN.
    #[doc(hidden)]
    pub fn hash_contents(&self, hasher: &mut impl Hasher) {
        let Self { text, size, color, font, anchor, align, wrap, material } = self;
        if *material != MaterialId::PLAIN {
            material.hash(hasher);
        }
        (text, color, font, align, [*size, anchor.x, anchor.y, *wrap].map(f32::to_bits))
            .hash(hasher);
    }
}
