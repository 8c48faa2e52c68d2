//! The choice of graphics API.

use std::fmt;

/// A graphics API to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The best one that has an adapter: hardware before software, and GL last. wgpu's variable
    /// `WGPU_BACKEND` can name another.
    #[default]
    Auto,
    /// Does the CPU's share of the work and draws nothing. It has no window and no screenshots.
    Noop,
    /// Vulkan.
    Vulkan,
    /// Metal.
    Metal,
    /// Direct3D 12.
    Dx12,
    /// OpenGL or OpenGL ES, where vertex shaders can read storage buffers.
    Gl,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Noop => "noop",
            Self::Vulkan => "vulkan",
            Self::Metal => "metal",
            Self::Dx12 => "dx12",
            Self::Gl => "gl",
        })
    }
}
