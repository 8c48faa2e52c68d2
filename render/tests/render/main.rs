//! The render crate, from outside. The pixel tests need a graphics adapter; a software one will do.

mod colors;
mod draw_list;
mod font_formats;
mod images;
mod math;
#[cfg(feature = "gpu")]
mod meshes;
#[cfg(feature = "gpu")]
mod passes;
#[cfg(feature = "gpu")]
mod pixels;
#[cfg(feature = "gpu")]
mod sprites;
#[cfg(feature = "gpu")]
mod stage;
#[cfg(feature = "gpu")]
mod streaming;
#[cfg(feature = "gpu")]
mod submit;
mod text;
#[cfg(feature = "gpu")]
mod views;
