//! Sorted draw lists, batches and their submission to a GPU.
//!
//! A frame is described by a [`Packet`]. Each sprite has a *slot*, where its [`Quad`] and [`Look`]
//! stay on the GPU until they are written again. A [`DrawList`] puts slots in order and groups
//! them into draw calls. With the feature `gpu`, a `Renderer` then submits the packet.
//!
//! ```
//! use frameweave_jobs::Workers;
//! use frameweave_render::{DrawList, Packet, TextureId};
//!
//! let depths = [2.0_f32, -1.0, 0.5];
//! let (mut list, mut packet) = (DrawList::default(), Packet::default());
//! packet.begin();
//! list.fill(Workers::SERIAL, depths.len(), |slots, list| {
//!     slots.for_each(|slot| list.push(depths[slot], slot as u32));
//! });
//! list.finish(Workers::SERIAL, &[TextureId::WHITE; 3], &mut packet);
//! assert_eq!(list.order(), [1, 2, 0]);
//! assert_eq!(packet.draw_calls(), 1);
//! ```

#![forbid(unsafe_code)]

mod backend;
mod color;
mod draw_list;
mod error;
#[cfg(feature = "gpu")]
mod gpu;
mod image;
mod instance;
mod packet;
mod text;
mod textures;
mod writer;

pub use self::image::Image;
pub use backend::Backend;
pub use color::Color;
pub use draw_list::DrawList;
pub use error::{Error, Result};
#[cfg(feature = "gpu")]
pub use gpu::Renderer;
pub use instance::{Look, Quad};
pub use packet::Packet;
pub use text::{Align, FontId, Fonts, Glyph, Label};
pub use textures::{TextureId, Textures};
pub use writer::Writer;
