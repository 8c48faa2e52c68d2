//! Tells when a vertex has no predecessor left to wait for. `tests/loom.rs` checks this very file.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use super::sync::{AtomicBool, AtomicU32};

/// Counts a vertex's predecessors as they end, and resets itself for the next round or run.
pub(super) struct Countdown {
    expected: u32,
    /// From 0 to `expected - 1`. The last arrival puts it back to 0.
    arrived: AtomicU32,
    /// Set by a predecessor that failed or was skipped, before it arrives.
    failed: AtomicBool,
}

impl Countdown {
    pub(super) fn new() -> Self {
        Self { expected: 0, arrived: AtomicU32::new(0), failed: AtomicBool::new(false) }
    }

    pub(super) fn expect_one_more(&mut self) {
        self.expected += 1;
    }

    pub(super) fn expects_none(&self) -> bool {
        self.expected == 0
    }

    /// Counts one predecessor. Returns true for the last, which then sees all the others' writes.
    #[inline]
    pub(super) fn arrive(&self) -> bool {
        if self.expected == 1 {
            return true;
        }
        // Release pairs with the Acquire of the last arrival, in this same operation.
        let is_last = self.arrived.fetch_add(1, AcqRel) + 1 == self.expected;
        if is_last {
            // The next arrival comes in a later round, which follows this vertex.
            self.arrived.store(0, Relaxed);
        }
        is_last
    }

    /// Records that a predecessor failed. `Relaxed`, since the `arrive` that follows publishes it.
    pub(super) fn mark_failed(&self) {
        self.failed.store(true, Relaxed);
    }

    #[inline]
    pub(super) fn take_failed(&self) -> bool {
        self.failed.load(Relaxed) && self.failed.swap(false, Relaxed)
    }
}
