//! Snapshots of all that decides later fixed steps, and save files.
//!
//! Users name their types and functions once (`register.rs`, `registry.rs`). A snapshot is first
//! checked for state that it would leave out (`refusals.rs`), and then taken (`capture.rs`) as a
//! `State` (`state.rs`). A restore (`restore.rs`) first makes the stack of scenes what it was
//! (`stack.rs`), and then overwrites the rest. A save (`file.rs`) is a `State` in MessagePack, which
//! is checked as it is loaded (`load.rs`). `recent.rs` keeps a ring, and `check.rs` reruns steps.

mod callbacks;
mod capture;
mod check;
mod file;
mod load;
mod methods;
mod recent;
mod refusals;
mod register;
mod registry;
mod restore;
mod stack;
mod state;
mod step_jobs;

use std::collections::VecDeque;

pub use file::Save;
pub(super) use registry::CosmeticTypes;
pub use state::Snapshot;

/// The engine's part in snapshots.
#[derive(Default)]
pub(super) struct Snapshots {
    registry: registry::Registry,
    /// The resources as of the last snapshot or restore, each with its version then.
    last_resources: Vec<(state::SavedResource, (u64, u64))>,
    /// Oldest first.
    recent: VecDeque<Snapshot>,
    pub(super) kept: usize,
    check: check::RollbackCheck,
}
