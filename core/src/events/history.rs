//! Delivered events, kept for the jobs that read them.

use std::any::Any;

use crate::schedule::discard;

pub(crate) struct TypedHistory<E> {
    pub(crate) events: Vec<E>,
    /// How many events of this type have been dropped, which is the number of `events[0]`.
    pub(crate) dropped: u64,
    /// How many events were here at the last call of `age`. The next call drops them.
    old: usize,
}

impl<E> Drop for TypedHistory<E> {
    fn drop(&mut self) {
        self.events.drain(..).for_each(discard);
    }
}

trait AnyHistory: Any + Send + Sync {
    fn age(&mut self);
}

impl<E: Send + Sync + 'static> AnyHistory for TypedHistory<E> {
    fn age(&mut self) {
        self.dropped += self.old as u64;
        self.events.drain(..self.old).for_each(discard);
        self.old = self.events.len();
    }
}

#[derive(Default)]
pub(crate) struct EventHistory(Vec<Box<dyn AnyHistory>>);

impl EventHistory {
    pub(super) fn push<E: Send + Sync + 'static>(&mut self, event: E) {
        let mut histories = self.0.iter_mut();
        match histories
            .find_map(|history| (&mut **history as &mut dyn Any).downcast_mut::<TypedHistory<E>>())
        {
            Some(history) => history.events.push(event),
            None => self.0.push(Box::new(TypedHistory { events: vec![event], dropped: 0, old: 0 })),
        }
    }

    /// Drops the events that were already here at the last call.
    pub(crate) fn age(&mut self) {
        self.0.iter_mut().for_each(|history| history.age());
    }

    pub(crate) fn of<E: 'static>(&self) -> Option<&TypedHistory<E>> {
        self.0.iter().find_map(|history| (&**history as &dyn Any).downcast_ref())
    }
}
