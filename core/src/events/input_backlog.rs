//! The input events that wait for one reader, when it must not get all of them.
//!
//! The presses of a pause, or of another scene, must not reach a reader later, but their releases
//! must. The shared log cannot leave events out for one reader, so such a reader gets copies.

use std::any::{Any, TypeId};
use std::mem::swap;
use std::ops::Range;

use super::Pointer;
use super::log::EventLog;
use crate::input::InputEvent;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    All,
    Releases,
}

/// A [`Backlog`] of either type.
pub(super) trait AnyBacklog: Any + Send + Sync {
    /// Copies events of the log, by their numbers.
    fn add(&mut self, log: &EventLog, numbers: Range<u64>, keep: Keep);
    fn keep_only_releases(&mut self);
    /// Drops the oldest events past `count`. Returns whether there were any.
    fn keep_newest(&mut self, count: usize) -> bool;
    fn is_empty(&self) -> bool;
    /// Moves the unread events to `shown`.
    fn show(&mut self);
}

pub(super) struct Backlog<E> {
    unread: Vec<E>,
    /// What the reader's running or last call got.
    pub(super) shown: Vec<E>,
    is_release: fn(&E) -> bool,
}

/// An empty backlog, if `event` is a type of input.
pub(super) fn backlog_for(event: TypeId) -> Option<Box<dyn AnyBacklog>> {
    fn of<E>(is_release: fn(&E) -> bool) -> Box<Backlog<E>> {
        Box::new(Backlog { unread: Vec::new(), shown: Vec::new(), is_release })
    }
    if event == TypeId::of::<InputEvent>() {
        Some(of(|event: &InputEvent| event.is_release()))
    } else if event == TypeId::of::<Pointer>() {
        Some(of(|pointer: &Pointer| pointer.phase.is_release()))
    } else {
        None
    }
}

impl<E: Copy + Send + Sync + 'static> AnyBacklog for Backlog<E> {
    fn add(&mut self, log: &EventLog, numbers: Range<u64>, keep: Keep) {
        let events = log.since::<E>(numbers.start).iter().zip(numbers).map(|(event, _)| event);
        self.unread.extend(events.filter(|event| keep == Keep::All || (self.is_release)(event)));
    }

    fn keep_only_releases(&mut self) {
        self.unread.retain(self.is_release);
    }

    fn keep_newest(&mut self, count: usize) -> bool {
        self.unread.drain(..self.unread.len().saturating_sub(count)).count() > 0
    }

    fn is_empty(&self) -> bool {
        self.unread.is_empty()
    }

    fn show(&mut self) {
        swap(&mut self.shown, &mut self.unread);
        self.unread.clear();
    }
}
