//! The pages that hold rasterised glyphs.
//!
//! Glyphs are never freed one by one, since any layout may still point at them. Instead the whole
//! atlas is emptied between frames, once its last page has come into use. That page has room for
//! the rest of the frame's glyphs, so text does not usually flicker.
//!
//! If the atlas fills again at once, the text in use does not fit, and emptying would repeat for
//! ever. So the largest raster size is halved. At the smallest size, the atlas is emptied only once
//! in `LONG_LIFE` frames. An atlas that lasted longer than that doubles the size again.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use cosmic_text::CacheKey;
use etagere::{AtlasAllocator, size2};
use glam::{UVec2, Vec2, uvec2};

use crate::TextureId;

pub(crate) const PAGE_SIDE: u32 = 1024;
const MAX_PAGES: usize = 8;

/// Transparent texels on each side of a glyph, so that filtering never reads its neighbour.
const PADDING: u32 = 1;
const CLEAR: [u8; 4] = [255, 255, 255, 0];
pub(super) const MAX_GLYPH_SIDE: u32 = PAGE_SIDE - 2 * PADDING;

/// The most pixels to an em, before any halving.
const LARGEST_EM: u32 = 256;
const MAX_HALVINGS: u32 = 4;

/// An atlas that fills within this many frames is too small for the text in use.
const SHORT_LIFE: u32 = 8;
/// An atlas that lasts this many frames has room to spare.
const LONG_LIFE: u32 = 120;

/// A rasterised glyph.
pub(super) struct GlyphBitmap {
    /// Row by row, from the top.
    pub(super) texels: Vec<[u8; 4]>,
    pub(super) size: UVec2,
    /// From the pen to the bottom left, in texels.
    pub(super) corner: Vec2,
    /// The factor that scales it up to the size asked for. It is 1 unless the glyph was too large
    /// for a page.
    pub(super) stretch: f32,
    pub(super) colored: bool,
}

/// A glyph in the atlas, with its padding. Lengths are in pixels of the size asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct AtlasGlyph {
    pub(super) texture: TextureId,
    pub(super) region: [u16; 4],
    /// From the pen to the bottom left.
    pub(super) corner: Vec2,
    pub(super) size: Vec2,
    pub(super) colored: bool,
}

pub(crate) struct AtlasPage {
    /// `PAGE_SIDE` squared texels of sRGB RGBA, with straight alpha.
    pub(crate) pixels: Vec<u8>,
    /// The rows that the GPU has not seen. The uploader empties it.
    pub(crate) changed_rows: Range<u32>,
    space: AtlasAllocator,
}

impl AtlasPage {
    fn new() -> Self {
        Self {
            pixels: vec![0; (PAGE_SIDE * PAGE_SIDE * 4) as usize],
            changed_rows: 0..0,
            space: AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)),
        }
    }

    /// Copies a bitmap in if there is room, and returns its padded region.
    fn insert(&mut self, bitmap: &GlyphBitmap) -> Option<[u16; 4]> {
        let size = bitmap.size + 2 * PADDING;
        let start = self.space.allocate(size2(size.x as i32, size.y as i32))?.rectangle.min;
        let start = uvec2(start.x as u32, start.y as u32);
        let texels = self.pixels.as_chunks_mut().0;
        let index = |x, y| ((start.y + y) * PAGE_SIDE + start.x + x) as usize;
        for y in 0..size.y {
            texels[index(0, y)..index(size.x, y)].fill(CLEAR);
        }
        for (y, row) in (PADDING..).zip(bitmap.texels.chunks(bitmap.size.x as usize)) {
            texels[index(PADDING, y)..][..row.len()].copy_from_slice(row);
        }
        let (old, new) = (&self.changed_rows, start.y..start.y + size.y);
        self.changed_rows =
            if old.is_empty() { new } else { old.start.min(new.start)..old.end.max(new.end) };
        Some([start.x, start.y, size.x, size.y].map(|value| value as u16))
    }
}

impl fmt::Debug for AtlasPage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page").field("changed_rows", &self.changed_rows).finish_non_exhaustive()
    }
}

#[derive(Debug, Default)]
pub(super) struct Atlas {
    pub(super) pages: Vec<AtlasPage>,
    /// Every glyph asked for since the atlas was emptied. One that draws nothing is `None`.
    glyphs: HashMap<CacheKey, Option<AtlasGlyph>>,
    /// Whether the last page has come into use, so that the atlas is due to be emptied.
    on_last_page: bool,
    /// Whether a glyph has found no room. Rasterising more would then be wasted.
    full: bool,
    /// Frames since the atlas was emptied.
    age: u32,
    /// How many times `LARGEST_EM` is halved at present.
    halvings: u32,
}

impl Atlas {
    /// The most pixels to an em that glyphs should be rasterised at.
    pub(super) fn largest_em(&self) -> f32 {
        (LARGEST_EM >> self.halvings) as f32
    }

    /// What [`get_or_insert`](Self::get_or_insert) would return, unless it would have to rasterise.
    pub(super) fn get(&self, key: CacheKey) -> Option<Option<AtlasGlyph>> {
        self.glyphs.get(&key).copied().or(self.full.then_some(None))
    }

    /// Finds a glyph, rasterising it first if it is new. Returns `None` if it is blank or finds no
    /// room.
    pub(super) fn get_or_insert(
        &mut self,
        key: CacheKey,
        draw: impl FnOnce() -> Option<GlyphBitmap>,
    ) -> Option<AtlasGlyph> {
        self.get(key).unwrap_or_else(|| {
            let glyph = draw().and_then(|bitmap| self.insert(&bitmap));
            self.glyphs.insert(key, glyph);
            glyph
        })
    }

    fn insert(&mut self, bitmap: &GlyphBitmap) -> Option<AtlasGlyph> {
        for number in 0..MAX_PAGES {
            if number == self.pages.len() {
                self.pages.push(AtlasPage::new());
            }
            self.on_last_page |= number == MAX_PAGES - 1;
            if let Some(region) = self.pages[number].insert(bitmap) {
                return Some(AtlasGlyph {
                    texture: TextureId::glyph_page(number as u32),
                    region,
                    corner: (bitmap.corner - PADDING as f32) * bitmap.stretch,
                    size: (bitmap.size + 2 * PADDING).as_vec2() * bitmap.stretch,
                    colored: bitmap.colored,
                });
            }
        }
        self.full = true;
        None
    }

    /// Empties the atlas if that is due, and says whether it did.
    pub(super) fn end_frame(&mut self) -> bool {
        self.age = self.age.saturating_add(1);
        if !self.on_last_page || (self.halvings == MAX_HALVINGS && self.age < LONG_LIFE) {
            return false;
        }
        if self.age < SHORT_LIFE {
            self.halvings += 1;
        } else if self.age > LONG_LIFE {
            self.halvings = self.halvings.saturating_sub(1);
        }
        // Old texels can stay: a new glyph overwrites all of its region.
        self.pages.iter_mut().for_each(|page| page.space.clear());
        self.glyphs.clear();
        (self.on_last_page, self.full, self.age) = (false, false, 0);
        true
    }
}

#[cfg(test)]
mod tests;
