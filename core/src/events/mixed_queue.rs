//! A queue of values of many types, none of them boxed.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use crate::schedule::discard;

/// A trait object over the `VecDeque` of one type.
pub(crate) trait TypedQueue {
    fn as_any(&mut self) -> &mut dyn Any;
}

/// One `VecDeque` for each type, and the order in which they were pushed to. Their capacity is
/// kept, so nothing is allocated after the busiest frame.
pub(crate) struct MixedQueue<Q: ?Sized> {
    queues: Vec<(TypeId, Box<Q>, DiscardAll<Q>)>,
    order: VecDeque<u32>,
}

impl<Q: TypedQueue + ?Sized> MixedQueue<Q> {
    /// Adds a value. For the first of its type, `erase` turns a new `VecDeque` into a trait object.
    pub(crate) fn push<T: 'static>(&mut self, value: T, erase: fn(Box<VecDeque<T>>) -> Box<Q>) {
        let found = self.queues.iter().position(|(id, ..)| *id == TypeId::of::<T>());
        let number = found.unwrap_or_else(|| {
            self.queues.push((TypeId::of::<T>(), erase(Box::default()), discard_all::<T, Q>));
            self.queues.len() - 1
        });
        let queue = self.queues[number].1.as_any().downcast_mut::<VecDeque<T>>();
        queue.expect("a queue holds the type it is listed under").push_back(value);
        self.order.push_back(number as u32);
    }

    /// Returns the typed queue whose front is the oldest value. The caller must pop that value.
    pub(crate) fn next_queue(&mut self) -> Option<&mut Q> {
        self.order.pop_front().map(|number| &mut *self.queues[number as usize].1)
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.order.is_empty()
    }
}

impl<Q: ?Sized> Default for MixedQueue<Q> {
    fn default() -> Self {
        Self { queues: Vec::new(), order: VecDeque::new() }
    }
}

impl<Q: ?Sized> Drop for MixedQueue<Q> {
    fn drop(&mut self) {
        self.queues.iter_mut().for_each(|(_, queue, discard_all)| discard_all(queue));
    }
}

/// Drops a typed queue's values one by one, so that a panic in one does not reach the others.
type DiscardAll<Q> = fn(&mut Q);

fn discard_all<T: 'static, Q: TypedQueue + ?Sized>(queue: &mut Q) {
    if let Some(values) = queue.as_any().downcast_mut::<VecDeque<T>>() {
        values.drain(..).for_each(discard);
    }
}
