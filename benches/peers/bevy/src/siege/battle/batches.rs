//! How parallel queries are cut.

use bevy::ecs::batching::BatchingStrategy;

/// By default each thread gets one batch, and all wait for the one with the thickest fighting.
pub(crate) fn batches() -> BatchingStrategy {
    BatchingStrategy::new().batches_per_thread(8)
}
