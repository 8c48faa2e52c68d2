//! The store of fonts, which turns labels into glyphs to draw.

use std::path::Path;
use std::{fmt, fs, io};

use cosmic_text::SwashCache;
use frameweave_jobs::Scratch;
use glam::Vec2;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::atlas::Atlas;
use super::layout::Typesetter;
use super::raster::rasterise;
use crate::{Error, FontId, Glyph, Label, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// Fonts, and an atlas of the glyphs in use.
///
/// The default font is Ubuntu Light, which is built in, under the Ubuntu Font Licence 1.0. It
/// covers Greek, Cyrillic and the Latin of European languages, but not Vietnamese. A character that
/// a label's font lacks comes from the first font that has it, in the order added, or else shows as
/// the font's sign for a missing one. The system's fonts and locale play no part.
///
/// The atlas has at most 8 pages of 4 MB. Glyphs are rasterised at up to 256 pixels to the em and
/// stretched beyond that. If the text in use does not fit, that limit falls, to 16 at the least.
/// A glyph that finds no room is left out until the atlas is next emptied.
///
/// ```
/// # use frameweave_render::{Fonts, Label};
/// # let mut fonts = Fonts::default();
/// let size = fonts.measure(&Label::new("Score: 7").size(24.0));
/// assert!(size.x > size.y);
/// ```
#[derive(Default)]
pub struct Fonts {
    /// The fonts are loaded on first use, so that a program without text pays nothing.
    typesetter: Option<Typesetter>,
    /// Copies of that one, for threads that lay labels out at the same time.
    spares: Scratch<Option<Typesetter>>,
    scaler: Option<SwashCache>,
    atlas: Atlas,
    generation: u64,
    /// A hash of the font files that have been added.
    digest: u64,
}

impl Fonts {
    /// Adds a TrueType or OpenType font, or the first of a collection. A variable font is used at
    /// its regular weight.
    ///
    /// Outlines, COLRv0 layers and PNG bitmaps are drawn. A font that would draw nothing, or whose
    /// characters are mostly in another format (COLRv1, SVG, monochrome bitmaps), is refused with
    /// the reason.
    pub fn add(&mut self, bytes: Vec<u8>) -> Result<FontId> {
        self.load(bytes).map_err(|cause| Error::ReadFont { cause })
    }

    /// Like [`add`](Self::add), from a file of up to 256 MB.
    pub fn open(&mut self, path: impl AsRef<Path>) -> Result<FontId> {
        let path = path.as_ref();
        read_file(path)
            .map_err(|cause| cause.to_string())
            .and_then(|bytes| self.load(bytes))
            .map_err(|cause| Error::OpenFont { path: path.to_owned(), cause })
    }

    /// The size of a label's box in units: its widest line by the height of all its lines.
    /// It is zero for empty text.
    pub fn measure(&mut self, label: &Label) -> Vec2 {
        self.typesetter.get_or_insert_default().measure(label)
    }

    /// Replaces `glyphs` with a label's, and returns its box's bottom left and top right.
    ///
    /// All lengths are in units from the label's anchor, with y up. Glyphs are rasterised at
    /// `scale` pixels to a unit. They and the box start on whole pixels, unless the glyphs are
    /// stretched. A scale that is not positive and finite counts as 1.
    #[doc(hidden)]
    pub fn lay_out(&mut self, label: &Label, scale: f32, glyphs: &mut Vec<Glyph>) -> (Vec2, Vec2) {
        let (scaler, atlas) = (self.scaler.get_or_insert_with(SwashCache::new), &mut self.atlas);
        let typesetter = self.typesetter.get_or_insert_default();
        typesetter.lay_out(label, (scale, atlas.largest_em()), glyphs, |faces, key| {
            atlas.get_or_insert(key, || rasterise(scaler, faces.system(), key))
        })
    }

    /// As [`lay_out`](Self::lay_out), on any number of threads at once. Returns `None`, and leaves
    /// `glyphs` incomplete, if one of them has yet to be rasterised.
    #[doc(hidden)]
    pub fn try_lay_out(
        &self,
        label: &Label,
        scale: f32,
        glyphs: &mut Vec<Glyph>,
    ) -> Option<(Vec2, Vec2)> {
        let original = self.typesetter.as_ref()?;
        self.spares.lease(|spare| {
            let typesetter = spare.get_or_insert_with(|| Typesetter::with_faces_of(original));
            let mut is_whole = true;
            let extent =
                typesetter.lay_out(label, (scale, self.atlas.largest_em()), glyphs, |_, key| {
                    let known = self.atlas.get(key);
                    is_whole &= known.is_some();
                    known?
                });
            is_whole.then_some(extent)
        })
    }

    /// A counter that rises when labels must be laid out again: a font was added, or the atlas was
    /// emptied.
    #[doc(hidden)]
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Empties the atlas if it has run out of pages. Call it once a frame.
    #[doc(hidden)]
    pub fn end_frame(&mut self) {
        self.generation += u64::from(self.atlas.end_frame());
    }

    /// The atlas's pages. Page `n` is the texture `TextureId::glyph_page(n)`. Pages are never
    /// removed.
    #[cfg(feature = "gpu")]
    pub(crate) fn pages(&mut self) -> &mut [super::AtlasPage] {
        &mut self.atlas.pages
    }

    /// Hashes the fonts that have been added.
    #[doc(hidden)]
    pub fn hash_contents(&self, hasher: &mut impl std::hash::Hasher) {
        hasher.write_u64(self.digest);
    }

    fn load(&mut self, bytes: Vec<u8>) -> Result<FontId, String> {
        let digest = xxh3_64_with_seed(&bytes, self.digest);
        let id = self.typesetter.get_or_insert_default().faces.add(bytes)?;
        self.spares = Scratch::default();
        self.generation += 1;
        self.digest = digest;
        Ok(id)
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fonts")
            .field("pages", &self.atlas.pages.len())
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Reading a pipe or a device might never end.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    match metadata.len() {
        ..=MAX_FILE_BYTES => fs::read(path),
        bytes => {
            Err(io::Error::other(format!("it has {bytes} bytes, of {MAX_FILE_BYTES} allowed")))
        }
    }
}
