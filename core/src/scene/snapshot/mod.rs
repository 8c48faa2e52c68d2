//! Copies of a scene's simulated state, and going back to them. Cosmetic nodes and types are left
//! alone.
//!
//! A copy is kept by index and not by slot, in pages (`nodes.rs`) and for behaviours in groups of 64
//! pages (`stores.rs`). It shares those that have not changed with the copy before it. A restore
//! (`restore.rs`) likewise touches only those that differ. `file.rs` gives the nodes the form that
//! they have in a save.

mod file;
mod nodes;
mod restore;
mod stores;
mod values;

pub(crate) use file::{FileNodes, require};
pub(crate) use nodes::SavedNodes;
pub(crate) use stores::StoreOps;
pub use values::Saveable;
pub(crate) use values::{Values, decode};
