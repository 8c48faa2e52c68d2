//! From a glyph's outline to its pixels.

use cosmic_text::{CacheKey, Command, FontSystem, SwashCache, SwashContent, SwashImage};
use glam::{UVec2, Vec2, uvec2, vec2};

use super::atlas::{GlyphBitmap, MAX_GLYPH_SIDE};

/// Rasterises a glyph, at a smaller size if it would not fit a page. Returns `None` if it is blank.
pub(super) fn rasterise(
    scaler: &mut SwashCache,
    system: &mut FontSystem,
    key: CacheKey,
) -> Option<GlyphBitmap> {
    let em = f32::from_bits(key.font_size_bits);
    for stretch in (0..10).map(|halvings| (1 << halvings) as f32) {
        let key = CacheKey { font_size_bits: (em / stretch).to_bits(), ..key };
        // The outline is measured before it is drawn, because a damaged one could need a bitmap of
        // gigabytes.
        let outline = scaler.get_outline_commands_uncached(system, key);
        if outline.is_some_and(|outline| span(&outline) > MAX_GLYPH_SIDE as f32) {
            continue;
        }
        let image = scaler.get_image_uncached(system, key)?;
        let size = uvec2(image.placement.width, image.placement.height);
        if size.max_element() > MAX_GLYPH_SIDE {
            continue;
        }
        let corner = vec2(image.placement.left as f32, image.placement.top as f32 - size.y as f32);
        let colored = image.content != SwashContent::Mask;
        // The rasteriser premultiplies the layers of a font with a palette, but not embedded
        // bitmaps.
        let font = system.get_font(key.font_id, key.font_weight)?;
        let texels = straight_texels(&image, font.as_swash().color_palettes().next().is_some());
        let whole =
            size.cmpgt(UVec2::ZERO).all() && texels.len() == size.element_product() as usize;
        return (whole && texels.iter().any(|texel| texel[3] > 0)).then_some(GlyphBitmap {
            texels,
            size,
            corner,
            stretch,
            colored,
        });
    }
    None
}

/// The longer side of a box about the outline's points and its origin.
fn span(outline: &[Command]) -> f32 {
    let points = outline.iter().filter_map(|command| match *command {
        Command::MoveTo(to) | Command::LineTo(to) => Some([to; 3]),
        Command::QuadTo(control, to) => Some([control, to, to]),
        Command::CurveTo(first, second, to) => Some([first, second, to]),
        Command::Close => None,
    });
    let (min, max) = points
        .flatten()
        .map(|point| vec2(point.x, point.y))
        .fold((Vec2::ZERO, Vec2::ZERO), |(min, max), point| (min.min(point), max.max(point)));
    (max - min).max_element()
}

fn straight_texels(image: &SwashImage, premultiplied: bool) -> Vec<[u8; 4]> {
    if image.content == SwashContent::Mask {
        return image.data.iter().map(|&coverage| [255, 255, 255, coverage]).collect();
    }
    let unpremultiply = |&[red, green, blue, alpha]: &[u8; 4]| {
        let divisor = if premultiplied { u16::from(alpha.max(1)) } else { 255 };
        let divide = |value| (u16::from(value) * 255 / divisor).min(255) as u8;
        [divide(red), divide(green), divide(blue), alpha]
    };
    image.data.as_chunks().0.iter().map(unpremultiply).collect()
}

#[cfg(test)]
mod tests {
    use cosmic_text::{CacheKeyFlags, Weight};

    use super::super::{faces::Faces, shaper::Shaper};
    use super::*;
    use crate::Label;

    fn image(content: SwashContent, data: &[u8]) -> SwashImage {
        SwashImage { content, data: data.to_vec(), ..SwashImage::default() }
    }

    #[test]
    fn masks_are_white_with_coverage_as_alpha() {
        let texels = straight_texels(&image(SwashContent::Mask, &[0, 90]), true);
        assert_eq!(texels, [[255, 255, 255, 0], [255, 255, 255, 90]]);
    }

    #[test]
    fn colour_glyphs_keep_their_colours_with_straight_alpha() {
        let image = image(SwashContent::Color, &[51, 17, 0, 51]);
        assert_eq!(straight_texels(&image, false), [[51, 17, 0, 51]]);
        assert_eq!(straight_texels(&image, true), [[255, 85, 0, 51]]);
    }

    #[test]
    fn a_glyph_larger_than_a_page_is_rasterised_smaller() {
        let (mut faces, mut shaper) = (Faces::default(), Shaper::default());
        shaper.shape(&mut faces, &Label::new("l"));
        let (font, glyph) = (shaper.glyphs[0].font, shaper.glyphs[0].glyph);
        let flags = CacheKeyFlags::empty();
        let (key, ..) = CacheKey::new(font, glyph, 4000.0, (0.0, 0.0), Weight::NORMAL, flags);
        let bitmap = rasterise(&mut SwashCache::new(), faces.system(), key).unwrap();
        assert!(bitmap.size.y <= MAX_GLYPH_SIDE);
        assert!((2500.0..4000.0).contains(&(bitmap.size.y as f32 * bitmap.stretch)));
    }
}
