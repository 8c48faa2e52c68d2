//! A draw call, as a run of the draw order.

use crate::Material;

/// The GPU state that all instances of one draw call share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DrawState {
    pub(crate) material: Material,
    /// The segment of the instance buffers that is bound. It is 0 unless the scene has more slots
    /// than the device can bind at once.
    pub(crate) segment: u32,
}

/// A run of neighbours in the draw order that share a state. It starts where the previous call
/// ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawCall {
    pub(crate) state: DrawState,
    pub(crate) end: u32,
}
