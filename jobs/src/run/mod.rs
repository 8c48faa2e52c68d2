//! Compiles a plan to a graph, and runs that on one thread or many.
//!
//! This folder may use all the others. It is the only one that starts threads or calls jobs.
//!
//! `compile` turns a plan into vertices, with an edge for each conflict. A [`Graph`] owns them.
//! For each run, `step` executes one vertex at a time: in order on the caller, or wherever the
//! `executor` sends it once its `countdown` of predecessors has ended. Each vertex keeps its times
//! in a `meter`, from which `observe` fills a timeline.

mod calibration;
mod compile;
mod countdown;
mod dot;
mod executor;
mod graph;
mod meter;
mod observe;
mod pool;
mod stack;
mod step;
#[cfg(test)]
mod tests;
mod vertex;

/// What `countdown` is built from. The loom test builds it from loom's types instead.
mod sync {
    pub(super) use std::sync::atomic::{AtomicBool, AtomicU32};
}

pub use graph::{Graph, Timing};
pub use pool::Pool;
pub use stack::StackSize;
