//! Drawing packets with wgpu.

mod device;
mod draw;
mod readback;
mod renderer;
mod upload;
mod window;

pub use renderer::Renderer;
