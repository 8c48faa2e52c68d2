//! A compiled plan, and running it.

mod compile;
mod dot;
mod executor;
mod graph;
mod meter;
mod observe;
mod pool;
mod protocol;
mod step;
mod vertex;

/// What `protocol` is built from. The loom test builds it from loom's types instead.
mod sync {
    pub(super) use crossbeam::queue::ArrayQueue;
    pub(super) use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, fence};
}

pub use graph::{Graph, Timing};
pub use pool::Pool;
