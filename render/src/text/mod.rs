//! From a [`Label`] to sprites: shaped into lines, rasterised, and packed into an atlas.

mod atlas;
mod faces;
mod fonts;
mod label;
mod raster;
mod shaper;

#[cfg(feature = "gpu")]
pub(crate) use atlas::{AtlasPage, PAGE_SIDE};
pub use faces::FontId;
pub use fonts::{Fonts, Glyph};
pub use label::{Align, Label};
