//! Deferred changes: recorded side by side, applied in serial order.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use frameweave_jobs::Turn;

use super::Scene;
use crate::events::{MixedQueue, TypedQueue};

/// The changes of one closure type.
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

/// The queue of one job or chunk. It always serves the same one, so its size settles.
#[derive(Clone, Default)]
pub struct CommandBuffer(Arc<Mutex<Changes>>);

impl CommandBuffer {
    pub(crate) fn push(&self, change: impl FnOnce(&mut Scene) + Send + 'static) {
        lock(&self.0).push(change, |queue| queue);
    }
}

/// What one call of a job or chunk added to its tray.
pub(crate) struct Segment {
    pub(crate) turn: Turn,
    pub(crate) chunk: usize,
    pub(crate) buffer: CommandBuffer,
    pub(crate) count: usize,
}

/// The resource that jobs append their changes to.
#[derive(Default)]
pub(crate) struct PendingCommands(Mutex<Vec<Segment>>);

impl PendingCommands {
    pub(crate) fn post(&self, segment: Segment) {
        lock(&self.0).push(segment);
    }

    /// If a change panics, those after it stay for the next call.
    pub(crate) fn apply(&mut self, scene: &mut Scene) {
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

/// A job's panic leaves the queues whole, so poison means nothing here.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
