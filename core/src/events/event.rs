//! The wrapper in which a listener receives an event, and the events that the frame itself sends.

use std::any::Any;
use std::cell::Cell;
use std::ops::Deref;

use super::ListenerId;
use crate::id::{CallbackId, NodeId};

/// An event on its way through the listeners. It dereferences to what was sent.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// struct Hit(u32);
/// struct Health(u32);
///
/// app.insert(Health(10));
/// app.listen(0, |hit: &Event<Hit>, mut health: Write<Health>| health.0 -= hit.0)?;
/// app.scene_mut().send(Hit(3));
/// app.step(Duration::ZERO)?;
/// assert_eq!(app.get::<Health>()?.0, 7);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Event<E> {
    pub(super) value: E,
    pub(super) call: ListenerCall,
}

/// Which listener is being called, and whether it has stopped or claimed the event.
#[derive(Debug, Default)]
pub(crate) struct ListenerCall {
    pub(crate) listener: CallbackId,
    pub(crate) node: Option<NodeId>,
    pub(crate) is_stopped: Cell<bool>,
    pub(crate) is_claimed: Cell<bool>,
}

/// An [`Event`] of any type.
pub(crate) trait AnyEvent: Any {
    fn call(&mut self) -> &mut ListenerCall;
}

impl<E: 'static> AnyEvent for Event<E> {
    fn call(&mut self) -> &mut ListenerCall {
        &mut self.call
    }
}

impl<E> Event<E> {
    pub(crate) fn new(value: E) -> Self {
        Self { value, call: ListenerCall::default() }
    }

    /// Keeps this one event from all later listeners.
    pub fn stop_propagation(&self) {
        self.call.is_stopped.set(true);
    }

    /// The listener being called, so that it can remove itself.
    pub fn listener(&self) -> ListenerId {
        ListenerId(self.call.listener)
    }

    /// The node of the listener being called, if it has one.
    pub fn node(&self) -> Option<NodeId> {
        self.call.node
    }
}

impl<E> Deref for Event<E> {
    type Target = E;

    fn deref(&self) -> &E {
        &self.value
    }
}

/// Sent once a frame before the behaviours' `update`, unless the app is paused.
#[derive(Clone, Copy, Debug)]
pub struct BeforeUpdate;

/// Sent once a frame at the end of `Update`, unless the app is paused.
#[derive(Clone, Copy, Debug)]
pub struct AfterUpdate;

/// Sent once a frame after the visit. Changes to the scene show in the next frame.
#[derive(Clone, Copy, Debug)]
pub struct AfterVisit;

/// Sent once a frame after submit, on the main thread.
#[derive(Clone, Copy, Debug)]
pub struct AfterDraw;
