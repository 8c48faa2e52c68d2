pub(crate) mod color;
mod geometry;
mod image;
mod meshes;
mod textures;

pub use self::image::Image;
pub use color::Color;
pub use geometry::Geometry;
pub use meshes::{MeshId, Meshes};
pub use textures::{TextureId, Textures};
