//! What a program loads or builds for drawing: colours, images, geometry, materials and effects, and
//! the stores that give them ids. `shaders/` is the WGSL that a material is joined with.
//!
//! This folder works in main memory only, and never touches the GPU.
//!
//! An [`Image`] is added to [`Textures`], and a [`Geometry`] to [`Meshes`]. The id comes back at
//! once, and materials refer to it. Each store queues the ids that were added, replaced or freed,
//! and the renderer empties that queue when it uploads. The stores keep their data, so that a new
//! device can be given all of it again.

pub(crate) mod color;
mod digests;
mod effects;
mod geometry;
mod image;
mod jpeg;
pub(crate) mod materials;
mod meshes;
mod mipmaps;
mod replace;
pub(crate) mod shader;
mod target;
mod textures;

pub use self::image::Image;
pub use color::Color;
pub use effects::{Effect, EffectId, Effects};
pub use geometry::Geometry;
pub use materials::{MaterialId, Materials};
pub use meshes::{MeshId, Meshes};
pub use replace::{replace_file, replace_file_durably};
pub use target::Target;
pub use textures::{TextureId, Textures};
