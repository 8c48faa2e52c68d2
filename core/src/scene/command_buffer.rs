//! Deferred changes: recorded side by side, applied in serial order.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use frameweave_jobs::Turn;

use crate::events::mixed_queue::{Lane, Lanes};
use crate::scene::Scene;

/// The changes of one closure type.
trait ChangeLane: Any + Send {
    fn apply_next(&mut self, scene: &mut Scene);
}

impl<F: FnOnce(&mut Scene) + Send + 'static> ChangeLane for VecDeque<F> {
    fn apply_next(&mut self, scene: &mut Scene) {
        if let Some(change) = self.pop_front() {
            change(scene);
        }
    }
}

impl Lane for dyn ChangeLane {
    fn as_any(&mut self) -> &mut dyn Any {
        self
    }
}

type Changes = Lanes<dyn ChangeLane>;

/// The queue of one job or chunk. It always serves the same one, so its size settles.
#[derive(Clone, Default)]
pub struct Tray(Arc<Mutex<Changes>>);

impl Tray {
    pub(crate) fn push(&self, change: impl FnOnce(&mut Scene) + Send + 'static) {
        lock(&self.0).push(change, |lane| lane);
    }
}

/// What one call of a job or chunk added to its tray.
pub(crate) struct Posting {
    pub(crate) turn: Turn,
    pub(crate) chunk: usize,
    pub(crate) tray: Tray,
    pub(crate) count: usize,
}

/// The resource that jobs append their changes to.
#[derive(Default)]
pub(crate) struct Outbox(Mutex<Vec<Posting>>);

impl Outbox {
    pub(crate) fn post(&self, posting: Posting) {
        lock(&self.0).push(posting);
    }

    /// If a change panics, those after it stay for the next call.
    pub(crate) fn apply(&mut self, scene: &mut Scene) {
        let postings = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        postings.sort_unstable_by_key(|posting| Reverse((posting.turn, posting.chunk)));
        while let Some(Posting { tray, count, .. }) = postings.last_mut() {
            let mut changes = lock(&tray.0);
            while *count > 0 {
                *count -= 1;
                if let Some(lane) = changes.next_lane() {
                    lane.apply_next(scene);
                }
            }
            drop(changes);
            postings.pop();
        }
    }
}

/// A job's panic leaves the queues whole, so poison means nothing here.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
