//! Deferred changes: recorded side by side, applied in serial order.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use frameweave_jobs::{Turn, contain_panic};

use super::Scene;
use crate::events::{MixedQueue, TypedQueue};

/// A queue of changes that all have the same closure type, so that none needs a box.
trait TypedCommandQueue: Any + Send {
    fn apply_next(&mut self, scene: &mut Scene);
}

impl<F: FnOnce(&mut Scene) + Send + 'static> TypedCommandQueue for VecDeque<F> {
    fn apply_next(&mut self, scene: &mut Scene) {
        if let Some(change) = self.pop_front() {
            change(scene);
        }
    }
}

impl TypedQueue for dyn TypedCommandQueue {
    fn as_any(&mut self) -> &mut dyn Any {
        self
    }
}

type Changes = MixedQueue<dyn TypedCommandQueue>;

/// The changes that one job or chunk has recorded. A buffer always serves the same job or chunk, so
/// it soon stops growing.
#[derive(Clone, Default)]
pub struct CommandBuffer(Arc<Mutex<Changes>>);

impl CommandBuffer {
    pub(crate) fn push(&self, change: impl FnOnce(&mut Scene) + Send + 'static) {
        lock(&self.0).push(change, |queue| queue);
    }
}

/// The `count` changes that one call of a job or chunk added to its buffer. `turn` and `chunk` give
/// their place in serial order.
pub(crate) struct Segment {
    pub(crate) turn: Turn,
    pub(crate) chunk: usize,
    pub(crate) buffer: CommandBuffer,
    pub(crate) count: usize,
}

/// The resource that collects the segments of all jobs until they are applied.
#[derive(Default)]
pub(crate) struct PendingCommands(Mutex<Vec<Segment>>);

impl PendingCommands {
    pub(crate) fn post(&self, segment: Segment) {
        lock(&self.0).push(segment);
    }

    /// Applies all changes in serial order, whether or not earlier ones panic. The error is the
    /// message of the first panic.
    pub(crate) fn apply(&mut self, scene: &mut Scene) -> Result<(), String> {
        let mut outcome = Ok(());
        while let Err(message) = contain_panic(|| self.apply_rest(scene)) {
            outcome = outcome.and(Err(message));
        }
        outcome
    }

    /// If a change panics, those after it stay for the next call.
    fn apply_rest(&mut self, scene: &mut Scene) {
        let segments = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        segments.sort_unstable_by_key(|segment| Reverse((segment.turn, segment.chunk)));
        while let Some(Segment { buffer, count, .. }) = segments.last_mut() {
            let mut changes = lock(&buffer.0);
            while *count > 0 {
                *count -= 1;
                if let Some(queue) = changes.next_queue() {
                    queue.apply_next(scene);
                }
            }
            drop(changes);
            segments.pop();
        }
    }
}

/// Locks `mutex` even if it is poisoned, since a panic never leaves a queue half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
