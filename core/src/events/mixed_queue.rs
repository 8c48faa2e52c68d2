//! A queue of values of many types, none of them boxed.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

/// A trait object over the `VecDeque` of one type.
pub(crate) trait Lane {
    fn as_any(&mut self) -> &mut dyn Any;
}

/// It stops allocating once it has seen its busiest frame.
pub(crate) struct Lanes<L: ?Sized> {
    lanes: Vec<(TypeId, Box<L>)>,
    order: VecDeque<u32>,
}

impl<L: Lane + ?Sized> Lanes<L> {
    /// `erase` makes the lane for the first value of a type.
    pub(crate) fn push<T: 'static>(&mut self, value: T, erase: fn(Box<VecDeque<T>>) -> Box<L>) {
        let found = self.lanes.iter().position(|(id, _)| *id == TypeId::of::<T>());
        let number = found.unwrap_or_else(|| {
            self.lanes.push((TypeId::of::<T>(), erase(Box::default())));
            self.lanes.len() - 1
        });
        let lane = self.lanes[number].1.as_any().downcast_mut::<VecDeque<T>>();
        lane.expect("a lane holds the type it is listed under").push_back(value);
        self.order.push_back(number as u32);
    }

    /// The lane whose front is the oldest value. The caller takes that value.
    pub(crate) fn next_lane(&mut self) -> Option<&mut L> {
        self.order.pop_front().map(|number| &mut *self.lanes[number as usize].1)
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.order.is_empty()
    }
}

impl<L: ?Sized> Default for Lanes<L> {
    fn default() -> Self {
        Self { lanes: Vec::new(), order: VecDeque::new() }
    }
}
