//! The handle of a background task.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The handle of a background task. Both its owner and its own code get one.
// The flags are `Relaxed`, as they guard no data.
#[derive(Clone, Debug)]
pub struct Task {
    /// How many tasks the app had spawned before this one.
    pub(crate) number: u64,
    pub(crate) cancelled: Arc<AtomicBool>,
    pub(crate) app_dropped: Arc<AtomicBool>,
}

impl Task {
    /// Skips the task if it has not started, and in any case drops its result.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether the task was cancelled or its app dropped. Long work should check this now and then,
    /// since dropping the app waits for the running task.
    ///
    /// A job that asks must be ordered against any job that cancels, as for all shared state.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed) || self.app_dropped.load(Relaxed)
    }
}
