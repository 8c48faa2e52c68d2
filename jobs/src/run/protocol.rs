//! All the synchronisation that the executor does itself. `tests/loom.rs` checks this very file.

use std::sync::atomic::Ordering::{AcqRel, Relaxed, SeqCst};

use super::sync::{ArrayQueue, AtomicBool, AtomicU32, AtomicUsize, fence};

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

/// Vertices that are ready for the pool, and a count of the tasks that drain them.
///
/// A task never waits for work: rayon may have started it inside another job's `par_iter`, and
/// waiting there could deadlock. It leaves when the queue is empty, and whoever queues work
/// recruits a new one. No vertex may be left queued while a place is free:
///
/// - one side pushes, fences, then reads `tasks`;
/// - the other lowers `tasks`, fences, then reads the queue.
///
/// Whichever fence comes second sees the other side's write, so one of the two recruits.
pub(super) struct ReadyQueue {
    ready: ArrayQueue<u32>,
    /// Tasks that run, or are handed to rayon and yet to start. Never above the limit.
    tasks: AtomicUsize,
}

impl ReadyQueue {
    pub(super) fn new(vertices: usize) -> Self {
        Self { ready: ArrayQueue::new(vertices), tasks: AtomicUsize::new(0) }
    }

    /// Queues a vertex. The caller must call `recruit` before it does anything slow.
    #[inline]
    pub(super) fn push(&self, vertex: u32) {
        assert!(self.ready.push(vertex).is_ok(), "a vertex is queued at most once at a time");
    }

    #[inline]
    pub(super) fn pop(&self) -> Option<u32> {
        self.ready.pop()
    }

    /// Takes a place for a new task, if there is work and a free place. On true, the caller must
    /// start that task.
    #[inline]
    pub(super) fn recruit(&self, limit: usize) -> bool {
        // Pairs with this same fence on the other side: see the type's comment.
        fence(SeqCst);
        let take_place = |tasks| (tasks < limit).then_some(tasks + 1);
        !self.ready.is_empty() && self.tasks.fetch_update(Relaxed, Relaxed, take_place).is_ok()
    }

    /// A task's next vertex. After `None` the task has given up its place and must end.
    #[inline]
    pub(super) fn next_or_leave(&self, limit: usize) -> Option<u32> {
        loop {
            if let Some(vertex) = self.pop() {
                return Some(vertex);
            }
            self.tasks.fetch_sub(1, Relaxed);
            if !self.recruit(limit) {
                return None;
            }
        }
    }
}
