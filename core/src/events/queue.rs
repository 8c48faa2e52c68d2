//! Events that have been sent and not yet delivered.

use std::any::{Any, type_name};
use std::collections::VecDeque;

use super::mixed_queue::{MixedQueue, TypedQueue};
use super::{AnyEvent, Event, EventHistory, Reader};
use crate::error::Result;
use crate::id::NodeId;
use crate::schedule::{Contained, Resources, discard};

/// Calls the listeners of an event: all of them, or those on one node.
pub(crate) type CallListeners<'a> = dyn FnMut(&mut dyn AnyEvent, Option<NodeId>) -> Result<()> + 'a;

/// Calls the listeners of `value`, and then keeps it for the jobs that read its type.
pub(crate) fn deliver<E: Send + Sync + 'static>(
    value: E,
    from: &Resources,
    call_listeners: &mut CallListeners<'_>,
) -> Result<()> {
    let mut event = Event::new(value);
    call_listeners(&mut event, None)?;
    from.borrow_mut::<EventHistory>()?.push(event.value);
    Ok(())
}

pub(crate) struct Undelivered<'a> {
    pub(crate) event: &'a dyn Any,
    pub(crate) name: &'static str,
    pub(crate) only_for: Option<NodeId>,
}

pub(crate) trait TypedEventQueue: Any + Send + Sync {
    fn deliver_next(
        &mut self,
        from: &Resources,
        call_listeners: &mut CallListeners<'_>,
    ) -> Result<()>;

    fn move_next(&mut self, to: &mut Sent);

    fn peek(&self, place: usize) -> Undelivered<'_>;

    /// The `VecDeque` that is pushed to.
    fn values(&mut self) -> &mut dyn Any;
}

impl<E: Send + Sync + 'static> TypedEventQueue for VecDeque<E> {
    fn deliver_next(
        &mut self,
        from: &Resources,
        call_listeners: &mut CallListeners<'_>,
    ) -> Result<()> {
        self.pop_front().map_or(Ok(()), |value| deliver(value, from, call_listeners))
    }

    fn move_next(&mut self, to: &mut Sent) {
        self.pop_front().into_iter().for_each(|event| to.push(event, |queue| queue));
    }

    fn peek(&self, place: usize) -> Undelivered<'_> {
        Undelivered { event: &self[place], name: type_name::<E>(), only_for: None }
    }

    fn values(&mut self) -> &mut dyn Any {
        self
    }
}

/// An event for one node. Users cannot name this type, so it never shares a queue with their own.
struct Addressed<E>(NodeId, Contained<E>);

/// The events of one type that are each for one node. No reader gets them.
struct AddressedQueue<E>(VecDeque<Addressed<E>>);

impl<E: Send + Sync + 'static> Addressed<E> {
    fn push_onto(self, sent: &mut Sent) {
        sent.push(self, |queue| Box::new(AddressedQueue(*queue)));
    }
}

impl<E: Send + Sync + 'static> TypedEventQueue for AddressedQueue<E> {
    fn deliver_next(
        &mut self,
        _: &Resources,
        call_listeners: &mut CallListeners<'_>,
    ) -> Result<()> {
        let Some(Addressed(node, value)) = self.0.pop_front() else { return Ok(()) };
        let mut event = Event::new(value.into_inner());
        let result = call_listeners(&mut event, Some(node));
        discard(event.value);
        result
    }

    fn move_next(&mut self, to: &mut Sent) {
        self.0.pop_front().into_iter().for_each(|event| event.push_onto(to));
    }

    fn peek(&self, place: usize) -> Undelivered<'_> {
        let Addressed(node, event) = &self.0[place];
        Undelivered { event: &**event, name: type_name::<E>(), only_for: Some(*node) }
    }

    fn values(&mut self) -> &mut dyn Any {
        &mut self.0
    }
}

impl TypedQueue for dyn TypedEventQueue {
    fn as_any(&mut self) -> &mut dyn Any {
        self.values()
    }
}

type Sent = MixedQueue<dyn TypedEventQueue>;

#[derive(Default)]
pub(crate) struct EventQueue {
    pub(crate) sent: Sent,
    /// Events that a new scene has sent, and that wait for its listeners to start.
    pub(crate) held: Sent,
    /// The readers of new timers and listeners, which the history has yet to hear of.
    pub(crate) new_readers: Vec<Reader>,
    /// The number of the running or last outermost dispatch. An outermost dispatch delivers one
    /// event, and then all the events that its listeners send.
    pub(crate) dispatch: u64,
}

impl EventQueue {
    pub(crate) fn push<E: Send + Sync + 'static>(&mut self, event: E) {
        self.sent.push(event, |queue| queue);
    }

    pub(crate) fn push_to<E: Send + Sync + 'static>(&mut self, node: NodeId, event: E) {
        Addressed(node, Contained::new(event)).push_onto(&mut self.sent);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sent.is_empty()
    }

    /// In the order in which they will be delivered.
    pub(crate) fn undelivered(&self) -> impl Iterator<Item = Undelivered<'_>> {
        self.held.places().chain(self.sent.places()).map(|(queue, place)| queue.peek(place))
    }

    /// Takes over what a scene queued while it was being built.
    pub(crate) fn append(&mut self, other: &mut Self) {
        move_all(&mut other.sent, &mut self.sent);
        self.new_readers.append(&mut other.new_readers);
    }

    /// Keeps the events sent so far from being delivered, until [`release`](Self::release).
    pub(crate) fn hold(&mut self) {
        move_all(&mut self.sent, &mut self.held);
    }

    /// Puts the held events back, ahead of those sent since.
    pub(crate) fn release(&mut self) {
        if !self.held.is_empty() {
            self.hold();
            move_all(&mut self.held, &mut self.sent);
        }
    }
}

fn move_all(from: &mut Sent, to: &mut Sent) {
    while let Some(queue) = from.next_queue() {
        queue.move_next(to);
    }
}
