//! Measures runs: what ran when, and what keeps more cores from helping.
//!
//! This folder only observes. It holds no closures and calls no user code, and no result of a job
//! may depend on what it measures.
//!
//! The executor reads the [`clock`] around each call and chunk, and records the times. After a run
//! they fill a [`timeline`], which finds the critical path and can be written as a trace. A
//! profiler sums up many timelines in a [`report`]. [`profile`] sends the same calls and chunks to
//! Tracy while they run.

pub(crate) mod clock;
pub mod profile;
pub(crate) mod report;
pub(crate) mod timeline;
