//! The delivered events of one type. They are numbered from 0, in the order of their delivery.

use std::any::Any;
use std::ops::Range;

use crate::schedule::discard;

/// A `Vec` of events.
trait AnyEvents: Any + Send + Sync {
    fn drop_first(&mut self, count: usize);
}

impl<E: Send + Sync + 'static> AnyEvents for Vec<E> {
    fn drop_first(&mut self, count: usize) {
        self.drain(..count).for_each(discard);
    }
}

/// Every number here is that of an event.
#[derive(Default)]
pub(super) struct EventLog {
    /// `None` until the first event, since a reader cannot make a list of its type.
    events: Option<Box<dyn AnyEvents>>,
    /// The oldest that is still stored.
    pub(super) first: u64,
    /// The next to be delivered.
    pub(super) end: u64,
    /// Those before it have expired. Only a reader that was held back still gets them.
    pub(super) fresh: u64,
    /// The value of `fresh` after the next ageing.
    pub(super) next_fresh: u64,
    /// The oldest that some reader has yet to get.
    pub(super) wanted: u64,
    /// The first of the running frame.
    pub(super) frame_start: u64,
    /// Where a new reader in `FixedUpdate` starts: the first since the last fixed step began.
    pub(super) step_start: u64,
    /// The first after the last scene switch.
    pub(super) scene_start: u64,
    /// Those that the last fixed step delivered.
    pub(super) last_step: Range<u64>,
    /// Whether the step hash covers those, so that they must be kept until the next step.
    pub(super) is_hashed: bool,
}

impl EventLog {
    pub(super) fn push<E: Send + Sync + 'static>(&mut self, event: E) {
        let events: &mut dyn Any =
            &mut **self.events.get_or_insert_with(|| Box::<Vec<E>>::default());
        events.downcast_mut::<Vec<E>>().expect("a log holds one type").push(event);
        self.end += 1;
    }

    /// The stored events from number `start` on.
    pub(super) fn since<E: 'static>(&self, start: u64) -> &[E] {
        let events =
            self.events.as_deref().and_then(|it| (it as &dyn Any).downcast_ref::<Vec<E>>());
        events.map_or(&[], |events| &events[start.saturating_sub(self.first) as usize..])
    }

    /// Lets the events expire that were already here at the last call.
    pub(super) fn age(&mut self) {
        (self.fresh, self.next_fresh) = (self.next_fresh, self.end);
    }

    /// Drops the events that have expired and that no reader wants.
    pub(super) fn drop_unwanted(&mut self) {
        let count = self.wanted.min(self.fresh).saturating_sub(self.first);
        // A reader at its limit gives up a few events in each frame. They are dropped in bulk,
        // since each drop shifts all that remain.
        let is_worthwhile = self.wanted >= self.fresh || count * 8 >= self.end - self.first;
        if let Some(events) = self.events.as_mut().filter(|_| count > 0 && is_worthwhile) {
            self.first += count;
            events.drop_first(count as usize);
        }
    }
}

impl Drop for EventLog {
    fn drop(&mut self) {
        let count = (self.end - self.first) as usize;
        self.events.iter_mut().for_each(|events| events.drop_first(count));
    }
}
