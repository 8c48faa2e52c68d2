use cosmic_text::fontdb::ID;
use cosmic_text::{CacheKeyFlags, Weight};

use super::*;

const INK: [u8; 4] = [10, 20, 30, 200];

fn key(glyph: u16) -> CacheKey {
    CacheKey::new(ID::dummy(), glyph, 16.0, (0.0, 0.0), Weight::NORMAL, CacheKeyFlags::empty()).0
}

fn add_square(atlas: &mut Atlas, glyph: u16, side: u32) -> Option<AtlasGlyph> {
    atlas.get_or_insert(key(glyph), || {
        let (texels, size) = (vec![INK; (side * side) as usize], UVec2::splat(side));
        Some(GlyphBitmap { texels, size, corner: Vec2::ZERO, stretch: 1.0, colored: true })
    })
}

/// Adds glyphs that each fill a page, and returns how many found room.
fn add_pages(atlas: &mut Atlas, count: u16) -> usize {
    (0..count).filter_map(|glyph| add_square(atlas, glyph, MAX_GLYPH_SIDE)).count()
}

#[test]
fn a_glyph_has_a_clear_border_even_over_old_texels() {
    let mut atlas = Atlas::default();
    add_pages(&mut atlas, 8);
    assert!(atlas.end_frame());
    for glyph in 0..2 {
        let region = add_square(&mut atlas, glyph, 3).unwrap().region;
        let [left, top, width, height] = region.map(usize::from);
        assert_eq!((width, height), (5, 5));
        let texels = atlas.pages[0].pixels.as_chunks::<4>().0;
        for (x, y) in (0..25).map(|index| (index % 5, index / 5)) {
            let expected = if x % 4 == 0 || y % 4 == 0 { CLEAR } else { INK };
            assert_eq!(texels[(top + y) * PAGE_SIDE as usize + left + x], expected);
        }
    }
}

#[test]
fn only_new_glyphs_change_rows() {
    let mut atlas = Atlas::default();
    add_square(&mut atlas, 0, 10);
    assert_eq!(std::mem::take(&mut atlas.pages[0].changed_rows), 0..12);
    add_square(&mut atlas, 0, 10);
    assert!(atlas.pages[0].changed_rows.is_empty());
    let first = add_square(&mut atlas, 1, 100).unwrap().region[1];
    let second = add_square(&mut atlas, 2, 300).unwrap().region[1];
    assert_eq!(atlas.pages[0].changed_rows, u32::from(first)..u32::from(second) + 302);
}

#[test]
fn an_atlas_with_a_page_to_spare_is_kept() {
    let mut atlas = Atlas::default();
    assert_eq!(add_pages(&mut atlas, 7), 7);
    assert!((0..1000).all(|_| !atlas.end_frame()));
}

#[test]
fn glyphs_that_can_never_fit_empty_the_atlas_only_rarely() {
    let mut atlas = Atlas::default();
    let mut emptied = 0;
    for _ in 0..MAX_HALVINGS + 2 * LONG_LIFE {
        assert_eq!(add_pages(&mut atlas, 9), MAX_PAGES);
        emptied += u32::from(atlas.end_frame());
    }
    assert_eq!((emptied, atlas.pages.len()), (MAX_HALVINGS + 2, MAX_PAGES));
}

#[test]
fn detail_is_given_up_under_pressure_and_comes_back() {
    let mut atlas = Atlas::default();
    add_pages(&mut atlas, 8);
    assert!(atlas.end_frame());
    assert_eq!(atlas.largest_em(), 128.0);
    assert!((0..LONG_LIFE).all(|_| !atlas.end_frame()));
    add_pages(&mut atlas, 8);
    assert!(atlas.end_frame());
    assert_eq!(atlas.largest_em(), 256.0);
}
