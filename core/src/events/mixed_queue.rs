//! A queue of values of many types, none of them boxed.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, VecDeque};

use crate::schedule::discard;

/// A trait object over the `VecDeque` of one type.
pub(crate) trait TypedQueue {
    fn as_any(&mut self) -> &mut dyn Any;
}

/// One `VecDeque` for each type, and the order in which they were pushed to. Their capacity is
/// kept, so nothing is allocated after the busiest frame.
pub(crate) struct MixedQueue<Q: ?Sized> {
    queues: Vec<(Box<Q>, DiscardAll<Q>)>,
    numbers: BTreeMap<TypeId, u32>,
    order: VecDeque<u32>,
}

impl<Q: TypedQueue + ?Sized> MixedQueue<Q> {
    /// Adds a value. For the first of its type, `erase` turns a new `VecDeque` into a trait object.
    pub(crate) fn push<T: 'static>(&mut self, value: T, erase: fn(Box<VecDeque<T>>) -> Box<Q>) {
        let number = *self.numbers.entry(TypeId::of::<T>()).or_insert_with(|| {
            self.queues.push((erase(Box::default()), discard_all::<T, Q>));
            self.queues.len() as u32 - 1
        });
        let queue = self.queues[number as usize].0.as_any().downcast_mut::<VecDeque<T>>();
        queue.expect("a queue holds the type it is listed under").push_back(value);
        self.order.push_back(number);
    }

    /// Returns the typed queue whose front is the oldest value. The caller must pop that value.
    pub(crate) fn next_queue(&mut self) -> Option<&mut Q> {
        self.order.pop_front().map(|number| &mut *self.queues[number as usize].0)
    }

    /// For each value, oldest first, its typed queue and its place there.
    pub(crate) fn places(&self) -> impl Iterator<Item = (&Q, usize)> {
        let mut passed = vec![0; if self.is_empty() { 0 } else { self.queues.len() }];
        self.order.iter().map(move |&number| {
            passed[number as usize] += 1;
            (&*self.queues[number as usize].0, passed[number as usize] - 1)
        })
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
        Self { queues: Vec::new(), numbers: BTreeMap::new(), order: VecDeque::new() }
    }
}

impl<Q: ?Sized> Drop for MixedQueue<Q> {
    fn drop(&mut self) {
        self.queues.iter_mut().for_each(|(queue, discard_all)| discard_all(queue));
    }
}

/// Drops a typed queue's values one by one, so that a panic in one does not reach the others.
type DiscardAll<Q> = fn(&mut Q);

fn discard_all<T: 'static, Q: TypedQueue + ?Sized>(queue: &mut Q) {
    if let Some(values) = queue.as_any().downcast_mut::<VecDeque<T>>() {
        values.drain(..).for_each(discard);
    }
}
