//! Measures runs: what ran when, and what keeps more cores from helping.
//!
//! This folder only observes. It holds no closures and calls no user code, and no result of a job
//! may depend on what it measures.
//!
//! The executor reads the [`clock`] around each call and chunk, and records the times. After a run
//! they fill a [`timeline`], which finds the critical path and can be written as a trace. A
//! profiler sums up many timelines in a [`report`]. [`profile`] sends the same calls and chunks to
//! Tracy while they run.
//!
//! Not all of a call's time is work. [`waits`] counts the time that code has marked as waiting, and
//! [`absence`] the time in which its thread did not run. A report's prediction also takes in what
//! sharing work costs on this [`machine`].

pub(crate) mod absence;
pub(crate) mod clock;
pub(crate) mod machine;
pub mod profile;
pub(crate) mod report;
pub(crate) mod timeline;
pub(crate) mod waits;
