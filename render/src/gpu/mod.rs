//! The renderer: uploads assets and draws packets with wgpu.
//!
//! This is the only folder that opens a device or records GPU commands. It reads packets, and
//! empties the upload queues of the texture, mesh and font stores. It runs on one thread, except
//! that workers take blocks from its staging pool.
//!
//! [`Renderer::submit`] is the place to start. Its parts are listed here so that each uses only
//! those above it:
//!
//! - `device/` opens the device, and collects its errors.
//! - `window/` gets each frame's texture from a window, and presents it.
//! - `upload/` copies textures, meshes and each packet's staged writes to the GPU.
//! - `draw/` records the render passes of the views, and runs users' passes between them.
//! - `readback.rs` copies a drawn frame back, for a screenshot.

mod device;
mod draw;
mod readback;
mod renderer;
mod upload;
mod window;

pub use renderer::Renderer;
pub use window::handles::WindowHandles;
