//! Refuses fonts that the shaper would accept and then draw nothing with.

use std::collections::BTreeSet;

use cosmic_text::skrifa::raw::{FontRef, ReadError, TableProvider};
use cosmic_text::skrifa::{MetadataProvider, Tag};

/// How many of a font's characters are tried, spread evenly over its glyphs.
const SAMPLE_SIZE: usize = 64;

const SUPPORTED: &str = "use a font with outlines, COLRv0 layers or PNG bitmaps";

/// Checks that the tables which shaping needs are present and whole.
pub(super) fn check_tables(bytes: &[u8]) -> Result<FontRef<'_>, String> {
    let font = FontRef::from_index(bytes, 0)
        .map_err(|cause| format!("it is not a TrueType or OpenType font ({cause})"))?;
    for table in font.table_directory().table_records() {
        if u64::from(table.offset()) + u64::from(table.length()) > bytes.len() as u64 {
            return Err(format!("it is cut short: the table {} runs past its end", table.tag()));
        }
    }
    let broken = |cause: ReadError| format!("a table that it needs is unreadable ({cause})");
    if font.cmap().map_err(broken)?.encoding_records().is_empty() {
        return Err("its table cmap maps no character to a glyph".to_owned());
    }
    font.hmtx().map_err(broken)?;
    match font.head().map_err(broken)?.units_per_em() {
        16..=16_384 => Ok(font),
        units => Err(format!("it has {units} units to the em, but must have 16 to 16384")),
    }
}

/// Checks that the font's glyphs can be drawn. `draws` rasterises one, and says whether it shows.
///
/// Glyphs are tried rather than judged by the tables, because a font may have both a format that
/// the rasteriser lacks and outlines to fall back on.
pub(super) fn check_glyphs(
    font: &FontRef<'_>,
    mut draws: impl FnMut(u16) -> bool,
) -> Result<(), String> {
    let sample = sample_glyphs(font);
    if let Some(format) = doubtful_format(font) {
        let blank = sample.iter().filter(|&&glyph| !draws(glyph)).count();
        if blank > 0 && blank * 2 >= sample.len() {
            return Err(format!("its glyphs are {format} that cannot be drawn; {SUPPORTED}"));
        }
        if blank > 0 {
            log::warn!("a font has {format}, and some of its characters will be left blank");
        }
    }
    // An icon font may leave every letter blank, and reach its icons through ligatures. Glyph 0 does
    // not count: it is the sign for a missing character.
    let count = font.maxp().map_or(0, |table| table.num_glyphs());
    if sample.into_iter().chain(1..count).any(draws) {
        return Ok(());
    }
    Err(format!("none of its glyphs can be drawn: they are blank or damaged; {SUPPORTED}"))
}

/// The glyphs of up to [`SAMPLE_SIZE`] of the font's visible characters.
fn sample_glyphs(font: &FontRef<'_>) -> Vec<u16> {
    let is_visible =
        |code| char::from_u32(code).is_some_and(|it| !it.is_whitespace() && !it.is_control());
    // A damaged table could list the same ranges over and over.
    let mappings = font.charmap().mappings().take(char::MAX as usize);
    let glyphs: BTreeSet<u16> = mappings
        .filter(|&(code, _)| is_visible(code))
        .filter_map(|(_, glyph)| u16::try_from(glyph.to_u32()).ok().filter(|&glyph| glyph != 0))
        .collect();
    let step = glyphs.len().div_ceil(SAMPLE_SIZE).max(1);
    glyphs.into_iter().step_by(step).collect()
}

/// Names a format of glyphs in the font that the rasteriser cannot draw, or cannot always.
fn doubtful_format(font: &FontRef<'_>) -> Option<&'static str> {
    let has = |tag| font.table_data(Tag::new(tag)).is_some();
    [
        (font.colr().is_ok_and(|table| table.version() > 0), "COLRv1 paintings"),
        (has(b"SVG "), "SVG pictures"),
        (has(b"EBDT") || has(b"bdat"), "monochrome bitmaps"),
        (has(b"CBDT") || has(b"sbix"), "colour bitmaps"),
    ]
    .into_iter()
    .find_map(|(is_present, format)| is_present.then_some(format))
}
