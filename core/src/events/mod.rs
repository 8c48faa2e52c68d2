//! Typed events: who hears them, in what order, and when.

mod dispatch;
mod listeners;
mod log;
mod picking;
mod pointer;

use std::cell::Cell;
use std::ops::Deref;

use crate::scene::NodeId;
pub(crate) use dispatch::{Dispatch, EventQueue, dispatcher};
pub(crate) use listeners::Listeners;
pub use listeners::{ListenerId, Priority};
pub(crate) use log::EventLog;
pub use log::Events;
pub use pointer::{Pointer, PointerId};
pub(crate) use pointer::{Pointers, send_input_events};

/// An event on its way through the listeners. It dereferences to what was sent.
#[derive(Debug)]
pub struct Event<E> {
    value: E,
    listener: ListenerId,
    node: Option<NodeId>,
    is_stopped: Cell<bool>,
    is_claimed: Cell<bool>,
}

impl<E> Event<E> {
    /// Keeps this one event from all later listeners.
    pub fn stop_propagation(&self) {
        self.is_stopped.set(true);
    }

    /// The listener being called, so that it can remove itself.
    pub fn listener(&self) -> ListenerId {
        self.listener
    }

    /// The node of the listener being called, if it has one.
    pub fn node(&self) -> Option<NodeId> {
        self.node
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
