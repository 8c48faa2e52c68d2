//! Everything that touches wgpu.

mod buffers;
mod device;
mod pipeline;
mod readback;
mod renderer;
mod staging;
mod surface;
mod upload;

pub(crate) use buffers::Buffers;
pub use renderer::Renderer;
pub(crate) use staging::{Staged, Staging};
