//! Everything that touches wgpu.

mod buffers;
mod canvas;
mod device;
mod draws;
mod layouts;
mod mesh_buffers;
mod painter;
mod pipeline;
mod readback;
mod renderer;
mod staging;
mod surface;
mod swap_chain;
mod table;
mod upload;
mod zones;

pub(crate) use buffers::Buffers;
pub use renderer::Renderer;
pub(crate) use staging::{Staged, Staging};
