//! Gets each frame's texture from a window, and presents it.
//!
//! It knows a window only by its handles, and nothing of what is drawn. `surface.rs` makes the
//! calls to wgpu. `swap_chain.rs` decides how to recover when they fail, behind a trait, so that
//! tests can give it failures in any order.

pub(crate) mod handles;
pub(crate) mod surface;
mod swap_chain;
