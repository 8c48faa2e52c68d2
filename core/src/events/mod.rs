//! Typed events, their listeners and their readers.
//!
//! It uses `schedule/` and `input/`. It only stores: `update/dispatch/` calls the listeners.
//!
//! An event that is sent waits in a queue (`queue.rs`). It is then shown to the listeners of its
//! type (`listeners.rs`), and kept (`history.rs`) in a log for that type (`log.rs`). Each job that
//! reads it (`reader.rs`) has its own place in the log (`cursor.rs`). Events wait for a reader only
//! if it was the engine that kept it from running (`hold_back.rs`).

mod cursor;
mod event;
mod history;
mod hold_back;
mod input_backlog;
mod listener_fn;
mod listeners;
mod log;
mod mixed_queue;
mod pointer;
mod queue;
mod reader;
mod snapshot;

use crate::schedule::Resources;

pub use event::{AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate, Event};
pub(crate) use event::{AnyEvent, ListenerCall};
pub(crate) use history::{EventHistory, Reader};
pub(crate) use hold_back::{Cadence, FrameReport, ReaderOwner};
pub use listener_fn::ListenerFn;
pub(crate) use listeners::{Listener, Listeners};
pub use listeners::{ListenerId, Priority};
pub(crate) use mixed_queue::MixedQueue;
pub(crate) use pointer::{Claim, Pointers};
pub use pointer::{Pointer, PointerId};
pub(crate) use queue::{EventQueue, TypedEventQueue, deliver};
pub use reader::Events;
pub(crate) use snapshot::{Places, StepReader};

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(EventHistory::default());
}
