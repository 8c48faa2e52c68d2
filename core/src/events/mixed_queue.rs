//! A queue of values of many types, none of them boxed.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

/// A trait object over the `VecDeque` of one type.
pub(crate) trait TypedQueue {
    fn as_any(&mut self) -> &mut dyn Any;
}

/// It stops allocating once it has seen its busiest frame.
pub(crate) struct MixedQueue<L: ?Sized> {
    queues: Vec<(TypeId, Box<L>)>,
    order: VecDeque<u32>,
}

impl<L: TypedQueue + ?Sized> MixedQueue<L> {
    /// `erase` makes the lane for the first value of a type.
    pub(crate) fn push<T: 'static>(&mut self, value: T, erase: fn(Box<VecDeque<T>>) -> Box<L>) {
        let found = self.queues.iter().position(|(id, _)| *id == TypeId::of::<T>());
        let number = found.unwrap_or_else(|| {
            self.queues.push((TypeId::of::<T>(), erase(Box::default())));
            self.queues.len() - 1
        });
        let queue = self.queues[number].1.as_any().downcast_mut::<VecDeque<T>>();
        queue.expect("a queue holds the type it is listed under").push_back(value);
        self.order.push_back(number as u32);
    }

    /// The lane whose front is the oldest value. The caller takes that value.
    pub(crate) fn next_queue(&mut self) -> Option<&mut L> {
        self.order.pop_front().map(|number| &mut *self.queues[number as usize].1)
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.order.is_empty()
    }
}

impl<L: ?Sized> Default for MixedQueue<L> {
    fn default() -> Self {
        Self { queues: Vec::new(), order: VecDeque::new() }
    }
}
