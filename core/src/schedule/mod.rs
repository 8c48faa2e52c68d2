//! Resources, parameters, jobs and the loop.

pub(crate) mod bind;
pub(crate) mod callback;
#[cfg(doctest)]
mod compile_fail;
pub(crate) mod job;
pub(crate) mod loop_entry;
pub(crate) mod main_loop;
pub(crate) mod mode;
pub(crate) mod param;
pub(crate) mod phase;
pub(crate) mod resources;
pub(crate) mod signature;
