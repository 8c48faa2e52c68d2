//! From a label's shaped glyphs to sprites on whole pixels.

use cosmic_text::{CacheKey, CacheKeyFlags, Weight};
use glam::{Vec2, vec2};

use super::atlas::AtlasGlyph;
use super::faces::Faces;
use super::shaper::Shaper;
use crate::{Color, Label, Look, TextureId};

/// Raster sizes are rounded to this fraction of a pixel, so that a slow zoom reuses its glyphs.
const EM_STEP: f32 = 0.25;

/// Up to this many pixels to an em, glyphs are also rasterised at quarter-pixel offsets, since
/// whole pixels would space them unevenly.
const MAX_SUBPIXEL_EM: f32 = 32.0;

/// One sprite of a laid-out label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its bottom left corner, in units from the label's anchor.
    pub origin: Vec2,
    /// Its width and height in units, with a clear border of one texel.
    pub size: Vec2,
    /// The page of the atlas that holds it.
    pub texture: TextureId,
    /// Its colour, and its region of that page.
    pub look: Look,
}

/// All that one thread needs to lay labels out.
#[derive(Debug, Default)]
pub(super) struct Typesetter {
    pub(super) faces: Faces,
    shaper: Shaper,
}

impl Typesetter {
    pub(super) fn with_faces_of(other: &Self) -> Self {
        Self { faces: other.faces.duplicate(), shaper: Shaper::default() }
    }

    pub(super) fn measure(&mut self, label: &Label) -> Vec2 {
        self.shaper.shape(&mut self.faces, label) * label.size
    }

    /// See [`Fonts::lay_out`](crate::Fonts::lay_out). `find` gives each glyph's place in the atlas.
    pub(super) fn lay_out(
        &mut self,
        label: &Label,
        (scale, largest_em): (f32, f32),
        glyphs: &mut Vec<Glyph>,
        mut find: impl FnMut(&mut Faces, CacheKey) -> Option<AtlasGlyph>,
    ) -> (Vec2, Vec2) {
        let scale = if scale.is_finite() && scale > 0.0 { scale } else { 1.0 };
        let scale = scale.clamp(Label::MAX_FACTOR.recip(), Label::MAX_FACTOR);
        let size = self.measure(label);
        let min = (-label.anchor * size * scale).round() / scale;

        // From here on, lengths are in texels of the atlas. A texel is a pixel, unless the label is
        // larger or smaller than any size that is rasterised.
        let em = (label.size * scale).clamp(1.0, largest_em);
        let raster_em = (em / EM_STEP).round() * EM_STEP;
        let texel = label.size / em;
        let top = size.y * em / label.size;
        glyphs.clear();
        glyphs.extend(self.shaper.glyphs.iter().filter_map(|shaped| {
            let pen = shaped.pen * em;
            let x = if em <= MAX_SUBPIXEL_EM { (pen.x * 4.0).round() / 4.0 } else { pen.x.round() };
            let pen = vec2(x.floor(), (top + pen.y).round());
            let (offset, flags) = ((x - pen.x, 0.0), CacheKeyFlags::empty());
            let (key, ..) =
                CacheKey::new(shaped.font, shaped.glyph, raster_em, offset, Weight::NORMAL, flags);
            let cached = find(&mut self.faces, key)?;
            let untinted = Color::WHITE.with_alpha(label.color.alpha());
            let color = if cached.colored { untinted } else { label.color };
            Some(Glyph {
                origin: min + (pen + cached.corner) * texel,
                size: cached.size * texel,
                texture: cached.texture,
                look: Look { color, region: cached.region },
            })
        }));
        (min, min + size)
    }
}
