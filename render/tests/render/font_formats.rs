//! Fonts of each format of glyphs, built here table by table: each is drawn, or refused.

use frameweave_render::{Color, Fonts, Glyph, Label};

/// The fonts map the letters from `A` to `D` to the glyphs from 1 to 4. Glyph 5 has no character.
const GLYPHS: u16 = 6;

type Table = (&'static [u8; 4], Vec<u8>);

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// A font file of `tables`, and of those that every font needs unless `tables` replaces them.
fn font(mut tables: Vec<Table>) -> Vec<u8> {
    let mut head = vec![0; 27];
    (head[0], head[6], head[7], head[9]) = (1, 0x5f0f, 0x3cf5, 1000);
    let mut hhea = vec![0; 18];
    (hhea[0], hhea[2], hhea[17]) = (1, 1000, GLYPHS);
    // One subtable of format 12, with one range.
    let cmap = [0, 1, 3, 10, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, 0, 65, 0, 68, 0, 1];
    tables.extend([
        (b"head", words(&head)),
        (b"hhea", words(&hhea)),
        (b"maxp", words(&[1, 0, GLYPHS, 4, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])),
        (b"hmtx", words(&[1000, 0].repeat(GLYPHS.into()))),
        (b"cmap", words(&cmap)),
    ]);
    tables.sort_by_key(|(tag, _)| *tag);
    tables.dedup_by_key(|(tag, _)| *tag);

    let (mut file, mut data) = (words(&[1, 0, tables.len() as u16, 0, 0, 0]), Vec::new());
    for (tag, table) in &tables {
        let offset = 12 + 16 * tables.len() + data.len();
        file.extend([&tag[..], &words(&[0, 0, 0, offset as u16, 0, table.len() as u16])].concat());
        data.extend(table);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    [file, data].concat()
}

/// Outlines in which the glyphs `inked` are triangles, and the others are blank.
fn outlines(inked: &[u16]) -> Vec<Table> {
    // A contour of three points: bounds, the last point, no instructions, flags, then x and y.
    let triangle = [words(&[1, 0, 0, 800, 800, 2, 0]), vec![1; 3], words(&[0, 800, 0, 0, 0, 800])];
    let (mut glyf, mut loca) = (vec![0; 2], vec![1]);
    for glyph in 0..GLYPHS {
        if inked.contains(&glyph) {
            glyf.extend(triangle.concat());
            glyf.push(0);
        }
        loca.push(glyf.len() as u16 / 2);
    }
    vec![(b"glyf", glyf), (b"loca", words(&loca))]
}

fn red_palette() -> Table {
    (b"CPAL", words(&[0, 1, 1, 1, 0, 14, 0, 0x0000, 0xffff]))
}

/// Each letter is glyph 5, filled with the palette's colour, in version 0 of the table.
fn colr_v0() -> Vec<Table> {
    let letters = (1..=4).flat_map(|glyph| [glyph, 0, 1]);
    let table: Vec<_> = [0, 4, 0, 14, 0, 38, 1].into_iter().chain(letters).chain([5, 0]).collect();
    vec![(b"COLR", words(&table)), red_palette()]
}

/// The same picture in version 1, as a `PaintGlyph` of a `PaintSolid`.
fn colr_v1() -> Vec<Table> {
    let header = [1, 0, 0, 0, 0, 0, 0, 0, 34, 0, 0, 0, 0, 0, 0, 0, 0];
    let letters: Vec<_> = (1..=4).flat_map(|glyph| [glyph, 0, 28]).collect();
    let paints = vec![10, 0, 0, 6, 0, 5, 2, 0, 0, 0x40, 0];
    let table = [words(&header), words(&[0, 4]), words(&letters), paints].concat();
    vec![(b"COLR", table), red_palette()]
}

fn svg() -> Vec<Table> {
    let document = br#"<svg xmlns="http://www.w3.org/2000/svg"/>"#;
    let index = words(&[0, 0, 10, 0, 0, 1, 1, 4, 0, 14, 0, document.len() as u16]);
    vec![(b"SVG ", [&index[..], document].concat())]
}

/// One strike of 8 pixels to the em, in which each letter is a full square of one bit a pixel.
fn monochrome_bitmaps() -> Vec<Table> {
    let strike = [words(&[0, 56, 0, 36, 0, 1, 0, 0]), vec![0; 24], words(&[1, 4, 0x0808, 0x0101])];
    let index = words(&[1, 4, 0, 8, 1, 1, 0, 4, 0, 0, 0, 13, 0, 26, 0, 39, 0, 52]);
    let square = [&[8, 8, 0, 8, 8][..], &[0xff; 8]].concat();
    vec![
        (b"EBLC", [words(&[2, 0, 0, 1]), strike.concat(), index].concat()),
        (b"EBDT", [words(&[2, 0]), square.repeat(4)].concat()),
    ]
}

/// One strike of 32 pixels to the em, in which every glyph is a red square in this format.
fn colour_bitmaps(tag: &[u8; 4], format: image::ImageFormat) -> Vec<Table> {
    let mut picture = std::io::Cursor::new([&[0; 4], &tag[..]].concat());
    picture.set_position(8);
    let square = image::RgbImage::from_pixel(32, 32, image::Rgb([255, 0, 0]));
    square.write_to(&mut picture, format).unwrap();
    let picture = picture.into_inner();
    let offset = |glyph| [0, 4 + 4 * (GLYPHS + 1) + glyph * picture.len() as u16];
    let offsets: Vec<_> = (0..=GLYPHS).flat_map(offset).collect();
    let header = words(&[1, 1, 0, 1, 0, 12, 32, 72]);
    vec![(b"sbix", [header, words(&offsets), picture.repeat(GLYPHS.into())].concat())]
}

/// The glyphs of a green `ABCD` in a font of these tables, or why the font was refused.
fn letters(tables: impl IntoIterator<Item = Vec<Table>>) -> Result<Vec<Glyph>, String> {
    let (mut fonts, mut glyphs) = (Fonts::default(), Vec::new());
    let file = font(tables.into_iter().flatten().collect());
    let font = fonts.add(file).map_err(|error| error.to_string())?;
    fonts.lay_out(&Label::new("ABCD").font(font).color(Color::GREEN), 1.0, &mut glyphs);
    Ok(glyphs)
}

#[test]
fn outlines_layers_and_png_bitmaps_are_drawn() {
    let all = || outlines(&[1, 2, 3, 4, 5]);
    for (what, tables, tint) in [
        ("outlines", vec![all()], Color::GREEN),
        ("COLRv0", vec![outlines(&[5]), colr_v0()], Color::WHITE),
        ("PNG", vec![colour_bitmaps(b"png ", image::ImageFormat::Png)], Color::WHITE),
        ("COLRv1 with outlines", vec![all(), colr_v1()], Color::GREEN),
        ("SVG with outlines", vec![all(), svg()], Color::GREEN),
        ("bitmaps with outlines", vec![all(), monochrome_bitmaps()], Color::GREEN),
    ] {
        let glyphs = letters(tables).unwrap_or_else(|error| panic!("{what}: {error}"));
        let tints: Vec<_> = glyphs.iter().map(|glyph| glyph.look.color).collect();
        assert_eq!(tints, [tint; 4], "{what}");
    }
}

#[test]
fn a_font_that_would_draw_nothing_is_refused_with_the_reason() {
    for (tables, reason) in [
        (vec![outlines(&[0, 5]), colr_v1()], "COLRv1 paintings"),
        (vec![outlines(&[1, 5]), colr_v1()], "COLRv1 paintings"),
        (vec![outlines(&[]), svg()], "SVG pictures"),
        (vec![monochrome_bitmaps()], "monochrome bitmaps"),
        (vec![outlines(&[0]), monochrome_bitmaps()], "monochrome bitmaps"),
        (vec![colour_bitmaps(b"jpg ", image::ImageFormat::Jpeg)], "colour bitmaps"),
        (vec![], "none of its glyphs"),
        (vec![outlines(&[0])], "none of its glyphs"),
        (vec![vec![(b"glyf", vec![0x7f; 200])], outlines(&[1, 2, 3, 4])], "none of its glyphs"),
        (vec![vec![(b"cmap", vec![0; 4])], outlines(&[1, 2, 3, 4])], "maps no character"),
    ] {
        let message = letters(tables).unwrap_err();
        assert!(message.contains(reason), "{message} does not say {reason}");
    }
}

#[test]
fn a_font_that_is_only_partly_blank_is_kept() {
    assert_eq!(letters([outlines(&[1, 2, 3, 5]), colr_v1()]).unwrap().len(), 3);
    // An icon font's letters may all be blank, with ligatures leading to its icons.
    assert_eq!(letters([outlines(&[5])]).unwrap().len(), 0);
}

#[test]
fn a_refused_font_does_not_serve_as_a_fallback() {
    let (mut fonts, mut glyphs) = (Fonts::default(), Vec::new());
    // This character map gives the letters' glyphs to arrows, which the built-in font lacks.
    let arrows = [0, 1, 3, 10, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, 0, 0x2190, 0, 0x2193, 0, 1];
    let arrows = |inked| font([vec![(b"cmap", words(&arrows))], outlines(inked)].concat());
    fonts.add(arrows(&[])).unwrap_err();
    fonts.add(arrows(&[1, 2, 3, 4])).unwrap();
    fonts.lay_out(&Label::new("←↑"), 1.0, &mut glyphs);
    assert_eq!((glyphs.len(), fonts.measure(&Label::new("←↑")).x), (2, 32.0));
}
