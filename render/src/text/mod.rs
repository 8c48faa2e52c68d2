//! Text: turns a [`Label`] into one sprite for each glyph.
//!
//! This folder works in main memory only, with the fonts that were added to it. It never reads the
//! system's fonts or locale, so a label is laid out alike on every machine.
//!
//! `layout.rs` runs the steps. `shaper.rs` chooses glyphs from the fonts in `faces.rs` and
//! breaks lines. `raster.rs` draws each glyph that is new, and `atlas.rs` packs it into a page. The
//! caller gets [`Glyph`]s that point into those pages, and the renderer uploads the rows that
//! changed.

mod atlas;
mod faces;
mod fonts;
mod label;
mod layout;
mod raster;
mod shaper;
mod validate;

#[cfg(feature = "gpu")]
pub(crate) use atlas::{AtlasPage, PAGE_SIDE};
pub use faces::FontId;
pub use fonts::Fonts;
pub use label::{Align, Label};
pub use layout::Glyph;
