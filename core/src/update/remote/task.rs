//! The handle of a background task.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A background task, as both its owner and its own code see it.
// The flags are `Relaxed`: they publish nothing but themselves.
#[derive(Clone, Debug)]
pub struct Task {
    /// How many the app had spawned before it.
    pub(crate) number: u64,
    pub(crate) cancelled: Arc<AtomicBool>,
    pub(crate) app_dropped: Arc<AtomicBool>,
}

impl Task {
    /// Skips the task if it has not started, and in any case drops its result.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Long work should ask now and then: dropping the app waits for the running task.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed) || self.app_dropped.load(Relaxed)
    }
}
