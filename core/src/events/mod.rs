//! Typed events and their listeners.

mod event;
mod history;
mod listener_fn;
mod listeners;
pub(crate) mod mixed_queue;
mod pointer;
mod queue;
pub(crate) mod reader;

pub use event::{AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate, Event};
pub(crate) use event::{AnyEvent, ListenerCall};
pub(crate) use history::{EventHistory, TypedHistory};
pub(crate) use listeners::Listeners;
pub use listeners::{ListenerId, Priority};
pub(crate) use pointer::{Claim, Pointers};
pub use pointer::{Pointer, PointerId};
pub(crate) use queue::{EventQueue, TypedEventQueue, deliver};

pub use listener_fn::ListenerFn;

use crate::schedule::resources::Resources;

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(EventHistory::default());
}
