//! Drawing packets with wgpu.

mod canvas;
mod draws;
mod mesh_buffers;
mod painter;
mod pipeline;
mod readback;
mod renderer;
mod surface;
mod swap_chain;
mod transfer;
mod upload;

pub use renderer::Renderer;
