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
//! Each module uses only those above it:
//!
//! | Module | Holds |
//! |---|---|
//! | `backend`, `error` | The choice of graphics API, and the errors |
//! | `math` | Arithmetic that gives the same bits on every platform |
//! | `assets` | Colours, images, geometry, and the stores of textures, meshes, materials and effects |
//! | `packet` | One frame as data: instances, materials, views and draw calls |
//! | `text` | Fonts, the layout of labels, and the glyph atlas |
//! | `raw` | The interface for users' own wgpu passes |
//! | `gpu` | The renderer, which uploads assets and draws packets |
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
//! assert_eq!(*list.order(), [1, 2, 0]);
//! assert_eq!(packet.draw_calls(), 1);
//! ```

#![forbid(unsafe_code)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod assets;
mod backend;
mod error;
#[cfg(feature = "gpu")]
mod gpu;
pub mod math;
mod packet;
#[cfg(feature = "gpu")]
pub mod raw;
mod text;

pub use assets::{
    Color, Effect, EffectId, Effects, Geometry, Image, MaterialId, Materials, MeshId, Meshes,
    Target, TextureId, Textures,
};
pub use backend::Backend;
pub use error::{Error, Result};
pub use packet::{Blend, Filter, Light, Wrap};
pub use text::{Align, FontId, Fonts, Label};

// Hidden from users: what `frameweave` needs to build and submit packets, and to write files.
#[cfg(feature = "gpu")]
#[doc(hidden)]
pub use gpu::{Renderer, WindowHandles};
#[doc(hidden)]
pub use {
    assets::{replace_file, replace_file_durably},
    packet::{Area, DrawList, Line, Look, Material, Packet, Quad, View, Writer, order_targets},
    text::Glyph,
};
