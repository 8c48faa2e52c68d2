//! The editable tree of jobs.

pub(crate) mod access;
mod children;
pub(crate) mod context;
pub(crate) mod group;
pub(crate) mod job;
pub(crate) mod thread_bound;
pub(crate) mod tree;
