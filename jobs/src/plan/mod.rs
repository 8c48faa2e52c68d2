//! The plan: a tree of jobs and groups, whose order is the serial order.
//!
//! This folder only describes work. It stores users' closures and what they declare, and starts no
//! thread and no run.
//!
//! A user builds each [`Job`] with its [`Access`], gathers jobs in [`Group`]s, and inserts them in
//! a [`Plan`]. Every edit is checked at once, so every plan compiles. `run` then reads the tree,
//! and calls each closure with a [`Run`].

mod access;
mod children;
mod context;
mod group;
mod job;
mod thread_bound;
mod tree;

pub use access::Access;
pub(crate) use access::AccessKind;
pub use context::{Run, Turn};
pub use group::{Condition, Entry, Group};
pub(crate) use group::{ConditionKind, EntryKind, join};
pub use job::Job;
pub(crate) use job::{CallError, NamedOrder, SharedClosure};
pub(crate) use thread_bound::drop_returned;
pub use tree::{Place, Plan};
