//! Names for the buffers on the GPU.

/// One of a packet's GPU buffers, as the destination of a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferId {
    Quads,
    Looks,
    ZAxes,
    /// The draw order of the view with this index.
    Order(u32),
    /// The camera and light of the view with this index.
    #[cfg(feature = "gpu")]
    Uniforms(u32),
    #[cfg(feature = "gpu")]
    Lines,
}
