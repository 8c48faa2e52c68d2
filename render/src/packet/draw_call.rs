//! What one draw call draws.

use crate::Material;

/// What one draw call cannot change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DrawState {
    pub(crate) material: Material,
    /// Which part of the slots is bound, when the device cannot bind them all.
    pub(crate) segment: u32,
}

/// Neighbours in the draw order that share a binding. It starts where the batch before it ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawCall {
    pub(crate) state: DrawState,
    pub(crate) end: u32,
}
