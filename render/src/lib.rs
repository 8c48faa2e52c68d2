//! Sorted draw lists, batches and their submission to a GPU.
//!
//! This crate is a part of `frameweave`, which re-exports all of it that a program needs. The rest,
//! described here for those who work on it, may change in any release.
//!
//! A frame is described by a `Packet`. Each sprite or mesh instance has a *slot*, where its
//! `Quad` and `Look` stay on the GPU until they are written again. For each `View`, a
//! `DrawList` puts slots in order and groups those of one `Material` into draw calls. With the
//! feature `gpu`, a `Renderer` then submits the packet.
//!
//! ```
//! use frameweave_jobs::Workers;
//! use frameweave_render::{DrawList, Material, Packet, View};
//!
//! let depths = [2.0_f32, -1.0, 0.5];
//! let (mut list, mut packet) = (DrawList::default(), Packet::default());
//! packet.views.push(View::default());
//! packet.begin();
//! list.fill(Workers::SERIAL, depths.len(), |slots, list| {
//!     slots.for_each(|slot| list.push(depths[slot], slot as u32));
//! });
//! list.finish(Workers::SERIAL, &[Material::default(); 3], &mut packet, 0);
//! assert_eq!(list.order(), [1, 2, 0]);
//! assert_eq!(packet.draw_calls(), 1);
//! ```

#![forbid(unsafe_code)]

mod backend;
mod batch;
mod color;
#[cfg(feature = "gpu")]
mod device;
mod draw_list;
mod error;
mod geometry;
#[cfg(feature = "gpu")]
mod gpu;
mod image;
mod instance;
mod light;
mod limits;
mod material;
mod meshes;
mod packet;
#[cfg(feature = "gpu")]
pub mod raw;
mod target;
mod text;
mod textures;
mod view;
mod writer;

pub use self::image::Image;
pub use backend::Backend;
pub use color::Color;
pub use error::{Error, Result};
pub use geometry::Geometry;
pub use light::Light;
pub use material::{Blend, Filter};
pub use meshes::{MeshId, Meshes};
pub use text::{Align, FontId, Fonts, Label};
pub use textures::{TextureId, Textures};

// The way from `frameweave`'s visit to the GPU.
#[cfg(feature = "gpu")]
#[doc(hidden)]
pub use gpu::Renderer;
#[doc(hidden)]
pub use {
    draw_list::DrawList,
    instance::{Line, Look, Quad},
    material::Material,
    packet::Packet,
    text::Glyph,
    view::{Area, View},
    writer::Writer,
};
