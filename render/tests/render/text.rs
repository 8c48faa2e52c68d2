//! Shaping, layout, font files and the glyph atlas.

use epaint_default_fonts::{EGUI_ICONS, HACK_REGULAR};
use frameweave_render::{Align, Color, FontId, Fonts, Glyph, Label};
use glam::{Vec2, vec2};

/// A size so large that glyphs get no subpixel offsets, so a letter has the same region wherever it
/// stands.
fn label(text: &str) -> Label {
    Label::new(text).size(40.0).anchor(Vec2::ZERO)
}

fn glyphs(fonts: &mut Fonts, label: &Label) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    fonts.lay_out(label, 1.0, &mut glyphs);
    glyphs
}

/// A store with a font whose characters are all one width.
fn monospaced() -> (Fonts, FontId) {
    let mut fonts = Fonts::default();
    let font = fonts.add(HACK_REGULAR.to_vec()).unwrap();
    (fonts, font)
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.abs_diff_eq(expected, 0.01), "{found} is not {expected}");
}

#[test]
fn fonts_can_be_shared_between_threads_and_lay_out_alike() {
    let (fonts, label) = (Fonts::default(), label("Same\teverywhere"));
    let there = std::thread::scope(|scope| {
        scope.spawn(|| (fonts.generation(), glyphs(&mut Fonts::default(), &label))).join().unwrap()
    });
    assert_eq!(there, (0, glyphs(&mut { fonts }, &label)));
}

#[test]
fn pairs_are_kerned_and_ligatures_joined() {
    let fonts = &mut Fonts::default();
    let [a, v, pair] = ["A", "V", "AV"].map(|text| fonts.measure(&label(text)).x);
    assert!(pair < a + v - 0.5);
    assert_eq!(glyphs(fonts, &label("fi")).len(), 1);
}

#[test]
fn each_line_ending_starts_one_line_below() {
    let fonts = &mut Fonts::default();
    let line = fonts.measure(&label("x"));
    for text in ["x\nx", "x\r\nx", "x\rx", "x\u{2029}x"] {
        assert_near(fonts.measure(&label(text)), line * vec2(1.0, 2.0));
        let glyphs = glyphs(fonts, &label(text));
        assert!((glyphs[0].origin - glyphs[1].origin).abs_diff_eq(line * Vec2::Y, 1.0));
    }
    assert_near(fonts.measure(&label("x\n\n \nx\n")), line * vec2(1.0, 5.0));
}

#[test]
fn lines_wrap_between_words_or_else_inside_them() {
    let (mut fonts, font) = monospaced();
    let cell = fonts.measure(&label("x").font(font));
    for (text, width, expected) in [
        ("abc def gh", 6.5, vec2(6.0, 2.0)),
        ("abcdefgh", 3.5, vec2(3.0, 3.0)),
        ("abc def", 7.0, vec2(7.0, 1.0)),
        ("abc", -1.0, vec2(1.0, 3.0)),
    ] {
        assert_near(fonts.measure(&label(text).font(font).wrap(width * cell.x)), cell * expected);
    }
}

#[test]
fn short_lines_are_aligned_with_the_longest() {
    let (mut fonts, font) = monospaced();
    for (align, above) in [(Align::Left, 0), (Align::Center, 1), (Align::Right, 2)] {
        let glyphs = glyphs(&mut fonts, &label("xxx\nx").font(font).align(align));
        assert_eq!(glyphs[3].origin.x, glyphs[above].origin.x);
    }
}

/// Checks that `text`, wrapped at `cells` characters, is laid out as `lines` is without wrapping.
#[track_caller]
fn assert_wraps_as(text: &str, cells: f32, lines: &str) {
    let (mut fonts, font) = monospaced();
    let width = fonts.measure(&label("x").font(font)).x * cells;
    for align in [Align::Left, Align::Center, Align::Right] {
        let wrapped = label(text).font(font).align(align).wrap(width);
        let broken = label(lines).font(font).align(align);
        let [found, wanted] = [wrapped, broken].map(|label| {
            let corners = glyphs(&mut fonts, &label).into_iter().map(|glyph| glyph.origin);
            corners.chain([fonts.measure(&label)]).collect::<Vec<_>>()
        });
        // A glyph that lies midway between two pixels may be rounded to either.
        let is_near = found.iter().zip(&wanted).all(|(a, b)| a.abs_diff_eq(*b, 1.01));
        assert!(is_near && found.len() == wanted.len(), "{text:?}, {align:?}: {found:?}");
    }
}

#[test]
fn white_space_at_a_wrap_takes_no_room() {
    for gap in
        [" ", "  ", "            ", "\t", " \t\t", "\u{2003}\u{2003}", "\u{3000} ", "\u{a0} "]
    {
        assert_wraps_as(&format!("abc{gap}de fg"), 5.5, "abc\nde fg");
        assert_wraps_as(&format!("abcde{gap}fg"), 5.5, "abcde\nfg");
        assert_wraps_as(&format!("ab{gap}cdefghi"), 5.5, "ab\ncdefg\nhi");
        assert_wraps_as(&format!("a{gap}b"), 0.0, "a\nb");
    }
}

#[test]
fn white_space_at_a_wrap_takes_no_room_in_either_direction() {
    assert_wraps_as("\u{202e}abc  defgh", 5.5, "\u{202e}abc\n\u{202e}defgh");
    assert_wraps_as("\u{200f}abc  defgh", 5.5, "\u{200f}abc\n\u{200f}defgh");
    assert_wraps_as("ab\u{202e}c\u{202c}  \u{202e}defgh", 5.5, "abc\n\u{202e}defgh");
}

#[test]
fn wrapping_keeps_an_indent_and_inner_spaces_and_adds_no_blank_line() {
    assert_wraps_as("  a  b cdefgh", 6.5, "  a  b\ncdefgh");
    assert_wraps_as("abcde f ", 5.5, "abcde\nf ");
    assert_wraps_as("abc            \nd", 5.5, "abc\nd");
    assert_wraps_as("a\n            \nb", 5.5, "a\n\nb");
}

#[test]
fn tabs_stop_every_four_spaces() {
    let (mut fonts, font) = monospaced();
    let tabbed = glyphs(&mut fonts, &label("a\tb\tc").font(font));
    assert_eq!(tabbed, glyphs(&mut fonts, &label("a   b   c").font(font)));
}

#[test]
fn empty_text_has_no_box_and_replaces_old_glyphs() {
    let fonts = &mut Fonts::default();
    let mut glyphs = glyphs(fonts, &label("old"));
    assert_eq!(fonts.lay_out(&label(""), 1.0, &mut glyphs), (Vec2::ZERO, Vec2::ZERO));
    assert!(glyphs.is_empty());
}

#[test]
fn glyphs_lie_on_whole_pixels_in_a_box_about_the_anchor() {
    let (mut fonts, mut glyphs) = (Fonts::default(), Vec::new());
    for anchor in [Vec2::ZERO, Vec2::splat(0.5), vec2(1.0, 0.25)] {
        let label = Label::new("Hang on").anchor(anchor).color(Color::RED);
        let (min, max) = fonts.lay_out(&label, 1.5, &mut glyphs);
        assert_near(max - min, fonts.measure(&label));
        assert!((min + anchor * (max - min)).abs_diff_eq(Vec2::ZERO, 0.34));
        assert_eq!(glyphs.len(), 6);
        for Glyph { origin, size, look, .. } in glyphs.iter().copied() {
            assert_near(origin * 1.5, (origin * 1.5).round());
            assert_near(size * 1.5, vec2(look.region[2].into(), look.region[3].into()));
            assert!(origin.cmpge(min - 2.0).all() && (origin + size).cmple(max + 2.0).all());
            assert_eq!(look.color, Color::RED);
        }
    }
}

#[test]
fn right_to_left_text_is_reordered() {
    let fonts = &mut Fonts::default();
    let mut left_to_right = |text| {
        let mut glyphs = glyphs(fonts, &label(text));
        glyphs.sort_by(|a, b| a.origin.x.total_cmp(&b.origin.x));
        assert!(glyphs[0].origin.x.abs() < 10.0);
        glyphs.iter().map(|glyph| glyph.look).collect::<Vec<_>>()
    };
    assert_eq!(left_to_right("\u{202e}abc"), left_to_right("cba"));
    assert_eq!(left_to_right("\u{200f}12 34"), left_to_right("34 12"));
    // Paragraphs of opposite directions.
    assert_eq!(left_to_right("a\u{1c}\u{200f}1\u{85}a").len(), 3);
}

#[test]
fn a_missing_character_shows_a_sign_until_a_font_has_it() {
    let fonts = &mut Fonts::default();
    let sign = glyphs(fonts, &label("語"));
    assert_eq!((sign.len(), &sign), (1, &glyphs(fonts, &label("╬"))));
    fonts.add(EGUI_ICONS.to_vec()).unwrap();
    let font = fonts.add(HACK_REGULAR.to_vec()).unwrap();
    assert_eq!(fonts.generation(), 2);
    let found = glyphs(fonts, &label("╬"))[0].look;
    assert_ne!(found, sign[0].look);
    assert_eq!(found, glyphs(fonts, &label("╬").font(font))[0].look);
    assert_eq!(glyphs(fonts, &label("語")), sign);
}

#[test]
fn a_huge_glyph_is_stretched_to_its_size() {
    let fonts = &mut Fonts::default();
    let [small, huge] = [256.0, 25_600.0].map(|size| glyphs(fonts, &label("H").size(size))[0]);
    assert_eq!(huge.look, small.look);
    assert_near(huge.size, small.size * 100.0);
}

#[test]
fn any_numbers_give_a_finite_layout() {
    let (mut fonts, mut glyphs) = (Fonts::default(), Vec::new());
    let numbers = [f32::NAN, f32::INFINITY, -f32::INFINITY, -1.0, 0.0, 1e-42, 20.0, f32::MAX];
    for (size, other) in numbers.into_iter().flat_map(|size| numbers.map(|other| (size, other))) {
        for scale in numbers {
            let label = label("a b\n\u{200f}1").size(size).wrap(other).anchor(Vec2::splat(other));
            let (min, max) = fonts.lay_out(&label, scale, &mut glyphs);
            assert!(min.is_finite() && max.is_finite());
            assert!(glyphs.iter().all(|glyph| (glyph.origin + glyph.size).is_finite()));
            assert_eq!(glyphs.len(), if size > 0.0 && size.is_finite() { 3 } else { 0 });
        }
    }
}

#[test]
fn long_text_is_cut_between_characters() {
    assert_eq!(Label::new("€".repeat(100_000)).text(), "€".repeat(Label::MAX_BYTES / 3));
}

#[test]
fn a_bad_font_file_is_named_with_the_cause() {
    let (mut fonts, folder) = (Fonts::default(), tempfile::tempdir().unwrap());
    let path = folder.path().join("title.ttf");
    let mut refusal = |path| fonts.open(path).unwrap_err().to_string();
    let missing = refusal(path.as_path());
    assert!(missing.contains("title.ttf") && missing.contains("os error 2"), "{missing}");
    assert!(refusal(folder.path()).contains("not a file"));
    for (bytes, cause) in [
        (&b""[..], "not a TrueType"),
        (b"these are only words", "not a TrueType"),
        (&HACK_REGULAR[..50_000], "cut short"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let message = refusal(path.as_path());
        assert!(message.contains("title.ttf") && message.contains(cause), "{message}");
    }
    assert!(fonts.add(vec![1, 2, 3]).unwrap_err().to_string().contains("not a TrueType"));
    assert_eq!(fonts.generation(), 0);
    std::fs::write(&path, HACK_REGULAR).unwrap();
    assert_ne!(fonts.open(&path).unwrap(), FontId::default());
}

#[test]
fn a_counter_stays_on_the_first_page() {
    let fonts = &mut Fonts::default();
    for frame in 0..300 {
        let glyphs = glyphs(fonts, &Label::new(format!("Frame {frame}")));
        assert!(glyphs.iter().all(|glyph| glyph.texture.bits() == 1 << 31));
        fonts.end_frame();
    }
    assert_eq!(fonts.generation(), 0);
}

#[test]
fn more_text_than_fits_settles_with_every_glyph_shown() {
    let fonts = &mut Fonts::default();
    let frames = [(); 4].map(|()| {
        let generation = fonts.generation();
        let labels = (200..256).map(|size| label("ABCDGHMNOQW").size(size as f32));
        let shown: Vec<_> = labels.flat_map(|label| glyphs(fonts, &label)).collect();
        assert!(shown.iter().all(|glyph| glyph.texture.bits() - (1 << 31) < 8));
        assert_eq!(fonts.generation(), generation);
        fonts.end_frame();
        (shown.len(), fonts.generation())
    });
    assert!(frames[0].0 < 56 * 11);
    assert_eq!(frames[1..], [(56 * 11, 1); 3]);
}
