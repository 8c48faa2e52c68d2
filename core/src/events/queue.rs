//! Events that have been sent and not yet delivered.

use std::any::Any;
use std::collections::VecDeque;

use super::mixed_queue::{MixedQueue, TypedQueue};
use super::{AnyEvent, Event, EventHistory};
use crate::error::Result;
use crate::schedule::Resources;

/// Calls the listeners of an event.
pub(crate) type CallListeners<'a> = dyn FnMut(&mut dyn AnyEvent) -> Result<()> + 'a;

/// Calls the listeners of `value`, and then keeps it for the jobs that read its type.
pub(crate) fn deliver<E: Send + Sync + 'static>(
    value: E,
    from: &Resources,
    call_listeners: &mut CallListeners<'_>,
) -> Result<()> {
    let mut event = Event::new(value);
    call_listeners(&mut event)?;
    from.borrow_mut::<EventHistory>()?.push(event.value);
    Ok(())
}

pub(crate) trait TypedEventQueue: Any + Send + Sync {
    fn deliver_next(
        &mut self,
        from: &Resources,
        call_listeners: &mut CallListeners<'_>,
    ) -> Result<()>;
}

impl<E: Send + Sync + 'static> TypedEventQueue for VecDeque<E> {
    fn deliver_next(
        &mut self,
        from: &Resources,
        call_listeners: &mut CallListeners<'_>,
    ) -> Result<()> {
        self.pop_front().map_or(Ok(()), |value| deliver(value, from, call_listeners))
    }
}

impl TypedQueue for dyn TypedEventQueue {
    fn as_any(&mut self) -> &mut dyn Any {
        self
    }
}

#[derive(Default)]
pub(crate) struct EventQueue {
    pub(crate) sent: MixedQueue<dyn TypedEventQueue>,
    /// The number of the running or last outermost dispatch. An outermost dispatch delivers one
    /// event, and then all the events that its listeners send.
    pub(crate) dispatch: u64,
}

impl EventQueue {
    pub(crate) fn push<E: Send + Sync + 'static>(&mut self, event: E) {
        self.sent.push(event, |queue| queue);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sent.is_empty()
    }
}
