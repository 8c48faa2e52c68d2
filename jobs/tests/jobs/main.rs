//! The job graph, through its public interface.

mod dot;
mod failures;
mod fixtures;
mod locks;
mod order;
mod plan;
mod random_graphs;
mod threads;
mod timeline;
mod wide;
