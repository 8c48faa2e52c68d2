//! Deferred changes: recorded side by side, applied in serial order.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use frameweave_jobs::Turn;

use crate::scene::Scene;

/// The changes of one closure type, stored unboxed.
trait Lane: Any + Send {
    fn apply_next(&mut self, scene: &mut Scene);
}

impl<F: FnOnce(&mut Scene) + Send + 'static> Lane for VecDeque<F> {
    fn apply_next(&mut self, scene: &mut Scene) {
        if let Some(change) = self.pop_front() {
            change(scene);
        }
    }
}

/// A queue of closures of any type, which stops allocating once it has seen its busiest frame.
#[derive(Default)]
pub(crate) struct Changes {
    lanes: Vec<Box<dyn Lane>>,
    order: VecDeque<u32>,
}

impl Changes {
    pub(crate) fn push<F: FnOnce(&mut Scene) + Send + 'static>(&mut self, change: F) {
        for (lane, number) in self.lanes.iter_mut().zip(0..) {
            if let Some(lane) = (&mut **lane as &mut dyn Any).downcast_mut::<VecDeque<F>>() {
                lane.push_back(change);
                return self.order.push_back(number);
            }
        }
        self.order.push_back(self.lanes.len() as u32);
        self.lanes.push(Box::new(VecDeque::from([change])));
    }

    fn apply_next(&mut self, scene: &mut Scene) {
        if let Some(lane) = self.order.pop_front() {
            self.lanes[lane as usize].apply_next(scene);
        }
    }
}

/// The queue of one job or chunk. It always serves the same one, so its size settles.
#[derive(Clone, Default)]
pub struct Tray(Arc<Mutex<Changes>>);

impl Tray {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Changes> {
        lock(&self.0)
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
            let mut changes = tray.lock();
            while *count > 0 {
                *count -= 1;
                changes.apply_next(scene);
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
