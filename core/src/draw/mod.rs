//! From the scene to the GPU.

pub(crate) mod debug_lines;
pub(crate) mod labels;
pub(crate) mod stats;
#[cfg(feature = "gpu")]
pub(crate) mod submit;
pub(crate) mod visit;
