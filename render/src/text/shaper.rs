//! Chooses and places a label's glyphs. Lengths are in ems, so that lines break alike at every
//! scale.

use cosmic_text::fontdb::ID;
use cosmic_text::{
    Ellipsize, Hinting, LayoutGlyph, LayoutLine, ShapeBuffer, ShapeLine, Shaping, Wrap,
};
use glam::{Vec2, vec2};

use super::faces::Faces;
use crate::{Align, Label};

const SPACES_TO_A_TAB: u16 = 4;

/// Widens the wrap width a little, so that a label wrapped at its own measured width stays on one
/// line despite rounding.
const WRAP_SLACK: f32 = 1.0 + 1e-5;

/// The characters that end a line. All of Unicode's paragraph separators must be here, because the
/// shaper panics on one that stands between text of opposite directions.
const LINE_ENDS: [char; 8] =
    ['\n', '\r', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Debug)]
pub(super) struct ShapedGlyph {
    pub(super) font: ID,
    pub(super) glyph: u16,
    /// From the top left of the text's box to the glyph's origin, y up.
    pub(super) pen: Vec2,
    line_width: f32,
}

#[derive(Debug, Default)]
pub(super) struct Shaper {
    /// The glyphs of the label last shaped.
    pub(super) glyphs: Vec<ShapedGlyph>,
    lines: Vec<LayoutLine>,
    scratch: ShapeBuffer,
}

impl Shaper {
    /// Fills `glyphs`, and returns the size of the text's box.
    pub(super) fn shape(&mut self, faces: &mut Faces, label: &Label) -> Vec2 {
        self.glyphs.clear();
        if label.text().is_empty() || label.size == 0.0 {
            return Vec2::ZERO;
        }
        let (face, system) = faces.select(label.font);
        let wrap = label.wrap / label.size * WRAP_SLACK;
        let mut size = Vec2::ZERO;
        for text in label.text().split("\r\n").flat_map(|text| text.split(LINE_ENDS)) {
            if text.is_empty() {
                size.y += face.line_height;
                continue;
            }
            let mut shaped =
                ShapeLine::new(system, text, &face.attrs, Shaping::Advanced, SPACES_TO_A_TAB);
            // The width is only given if the text needs wrapping: right-to-left lines are placed
            // from it, so a huge width would lose precision.
            self.break_lines(&shaped, None);
            if self.lines.iter().any(|line| line.w > wrap) {
                join_blanks(&mut shaped);
                self.break_lines(&shaped, Some(wrap));
                trim_breaks(&mut self.lines, text, shaped.rtl, wrap);
            }
            self.lines.retain(|line| !line.glyphs.is_empty());
            if self.lines.is_empty() {
                size.y += face.line_height;
            }
            for line in &self.lines {
                let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
                let start = vec2(-left, -size.y - face.baseline);
                self.glyphs.extend(line.glyphs.iter().map(|glyph| ShapedGlyph {
                    font: glyph.font_id,
                    glyph: glyph.glyph_id,
                    pen: start + vec2(glyph.x + glyph.x_offset, glyph.y_offset - glyph.y),
                    line_width: line.w,
                }));
                size = vec2(size.x.max(line.w), size.y + face.line_height);
            }
        }
        let share = match label.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        for glyph in &mut self.glyphs {
            glyph.pen.x += (size.x - glyph.line_width) * share;
        }
        // In a font whose space has no width, a tab has no next stop, and the positions after it
        // are not finite.
        self.glyphs.retain(|glyph| glyph.pen.is_finite());
        size
    }

    fn break_lines(&mut self, shaped: &ShapeLine, width: Option<f32>) {
        shaped.layout_to_buffer(
            &mut self.scratch,
            1.0,
            width,
            if width.is_some() { Wrap::WordOrGlyph } else { Wrap::None },
            Ellipsize::None,
            None,
            &mut self.lines,
            None,
            Hinting::Disabled,
        );
    }
}

/// Makes each run of white space one word. The line breaker drops a single blank word at a break,
/// and would carry the rest of a run over to the next line.
fn join_blanks(paragraph: &mut ShapeLine) {
    for span in &mut paragraph.spans {
        span.words.dedup_by(|next, kept| {
            let is_run = kept.blank && next.blank;
            if is_run {
                kept.glyphs.append(&mut next.glyphs);
            }
            is_run
        });
    }
}

/// Removes the white space on both sides of each break in a wrapped paragraph. The line breaker
/// leaves some where the direction changes, and beside a word that it splits.
///
/// The paragraph's indent stays, and so does white space at its end if that fits in `width`.
fn trim_breaks(lines: &mut [LayoutLine], text: &str, is_right_to_left: bool, width: f32) {
    let is_visible = |glyph: &&LayoutGlyph| {
        text.get(glyph.start..glyph.end).is_none_or(|cluster| !cluster.trim().is_empty())
    };
    let last = lines.len().saturating_sub(1);
    for (number, line) in lines.iter_mut().enumerate() {
        // The range of the text to keep. With mixed directions, its ends may be anywhere on the line.
        let visible = line.glyphs.iter().filter(is_visible);
        let start = visible.clone().map(|glyph| glyph.start).min();
        let Some((start, end)) = start.zip(visible.map(|glyph| glyph.end).max()) else {
            line.glyphs.clear();
            continue;
        };
        let start = if number == 0 { 0 } else { start };
        let end = if number == last && line.w <= width { text.len() } else { end };

        // Glyphs are listed in the paragraph's direction, and each closes the gaps before it.
        let (count, mut gap) = (line.glyphs.len(), 0.0);
        line.glyphs.retain_mut(|glyph| {
            let is_kept = start <= glyph.start && glyph.end <= end;
            glyph.x += if is_right_to_left { gap } else { -gap };
            gap += if is_kept { 0.0 } else { glyph.w };
            is_kept
        });
        if line.glyphs.len() < count {
            line.w = line.glyphs.iter().map(|glyph| glyph.w).sum();
        }
    }
}
