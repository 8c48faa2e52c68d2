//! Messages to nodes.
//!
//! Applying commands appends each chunk's messages to a log for their type. As a fixed step or a
//! frame begins, what has come since the last one is *delivered*: it becomes the inboxes of that
//! step or frame. So both rates see each message once, and readers never wait for senders. The
//! first reader groups a delivery by node (`index.rs`), so one that nothing reads costs no sort.

mod inbox;
mod index;
mod snapshot;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::mem::{MaybeUninit, replace, take};
use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use frameweave_jobs::Workers;

use super::erased::{AnyVec, Moved, ValueType};
use super::{HashScope, Scene, Slots, StateHasher};
use crate::id::NodeId;
use crate::limits::{MAX_UNREAD_EVENTS, PATIENT_FRAMES};

pub use inbox::Inbox;
pub(crate) use inbox::Inboxes;
use index::InboxIndex;
pub(crate) use snapshot::SavedMessages;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rate {
    Step,
    Frame,
}

/// Messages of one type, in serial order.
pub(super) struct MessageList {
    targets: Vec<NodeId>,
    values: AnyVec,
}

impl MessageList {
    pub(super) fn new(value_type: &'static ValueType) -> Self {
        Self { targets: Vec::new(), values: AnyVec::new(value_type) }
    }

    pub(super) fn type_id(&self) -> TypeId {
        self.values.value_type().id
    }

    pub(super) fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    pub(super) fn push(&mut self, target: NodeId, message: Moved<'_>) {
        self.targets.push(target);
        self.values.push(message);
    }
}

/// The messages of one type that either rate has yet to finish with.
struct Log {
    messages: MessageList,
    /// By [`Rate`].
    deliveries: [Delivery; 2],
    /// Where the messages that the last fixed step posted end. They follow its own delivery.
    end_of_step: usize,
}

#[derive(Default)]
struct Delivery {
    /// The messages in the inboxes. Those after them wait for the next delivery.
    range: Range<usize>,
    index: OnceLock<InboxIndex>,
    /// The memory of the last index.
    spare: Mutex<InboxIndex>,
    is_open: bool,
    /// How many frames have ended since a delivery last did.
    frames_waited: u32,
    has_been_read: bool,
    has_warned: bool,
}

impl Delivery {
    /// If its step or frame `has_failed` before any reader came, its messages wait for the next.
    fn close(&mut self, has_failed: bool) {
        if !take(&mut self.is_open) {
            return;
        }
        match self.index.take() {
            Some(index) => {
                *self.spare.get_mut().unwrap_or_else(PoisonError::into_inner) = index;
                self.has_been_read = true;
            }
            None if has_failed => return self.range.end = self.range.start,
            None => {}
        }
        (self.range.start, self.frames_waited, self.has_warned) = (self.range.end, 0, false);
    }
}

impl Log {
    /// Lets the oldest messages go for a rate that has stood still for long.
    fn limit_backlog(&mut self, rate: Rate) {
        let are_steps_running = self.deliveries[Rate::Step as usize].frames_waited <= 1;
        let (delivery, count) = (&mut self.deliveries[rate as usize], self.messages.targets.len());
        delivery.frames_waited = delivery.frames_waited.saturating_add(1);
        // A simulation that runs only fixed steps would otherwise keep the most for nobody.
        let is_unwanted = rate == Rate::Frame && are_steps_running && !delivery.has_been_read;
        let kept = if is_unwanted { 0 } else { MAX_UNREAD_EVENTS as usize };
        // They go in bulk, since each removal shifts all that remain.
        if delivery.frames_waited > PATIENT_FRAMES && count - delivery.range.end > 2 * kept {
            delivery.range = count - kept..count - kept;
            if delivery.has_been_read && !replace(&mut delivery.has_warned, true) {
                let (name, reader) = (self.messages.values.value_type().name(), rate.plural());
                log::warn!(
                    "no {reader} have run for so long that they will miss `{name}` messages"
                );
            }
        }
    }

    fn drop_finished(&mut self) {
        let finished = self.deliveries[0].range.start.min(self.deliveries[1].range.start);
        self.messages.targets.drain(..finished);
        self.messages.values.remove(0..finished);
        for Delivery { range, .. } in &mut self.deliveries {
            *range = range.start - finished..range.end - finished;
        }
        self.end_of_step = self.end_of_step.saturating_sub(finished);
    }
}

impl Rate {
    fn plural(self) -> &'static str {
        if self == Self::Step { "fixed steps" } else { "updates" }
    }
}

/// All of a scene's messages.
#[derive(Default)]
pub(crate) struct Messages {
    /// In the order in which the types were first posted.
    logs: Vec<Log>,
    places: BTreeMap<TypeId, usize>,
}

impl Messages {
    /// Moves all of `posted` to the end of its type's log.
    pub(super) fn append(&mut self, posted: &mut MessageList) {
        let MessageList { targets, values } = self.list_for(posted.values.value_type());
        targets.append(&mut posted.targets);
        values.append(&mut posted.values);
    }

    pub(super) fn deliver(&mut self, rate: Rate) {
        for Log { messages, deliveries, .. } in &mut self.logs {
            let delivery = &mut deliveries[rate as usize];
            (delivery.range.end, delivery.is_open) = (messages.targets.len(), true);
        }
    }

    pub(super) fn end_step(&mut self, has_failed: bool) {
        for log in &mut self.logs {
            log.deliveries[Rate::Step as usize].close(has_failed);
            log.end_of_step = log.messages.targets.len();
        }
    }

    pub(crate) fn end_frame(&mut self, has_failed: bool) {
        for log in &mut self.logs {
            log.deliveries[Rate::Frame as usize].close(has_failed);
            log.limit_backlog(Rate::Step);
            log.limit_backlog(Rate::Frame);
            log.drop_finished();
        }
    }

    /// Groups the open deliveries again, after the slots have got new numbers.
    pub(super) fn renumber(&mut self, slots: &Slots) {
        for Log { messages, deliveries, .. } in &mut self.logs {
            messages.targets.shrink_to_fit();
            messages.values.shrink_to_fit();
            for Delivery { range, index, spare, .. } in deliveries {
                *spare = Mutex::default();
                if let Some(index) = index.get_mut() {
                    index.rebuild(&messages.targets[range.clone()], slots, Workers::SERIAL);
                }
            }
        }
    }

    /// The inboxes of the running step or frame, or `None` if all are empty.
    pub(super) fn inboxes(
        &self,
        message: TypeId,
        slots: &Slots,
        workers: Workers<'_>,
    ) -> Option<Inboxes<'_>> {
        let Log { messages, deliveries, .. } = &self.logs[*self.places.get(&message)?];
        let rate = if slots.in_step { Rate::Step } else { Rate::Frame };
        let Delivery { range, index, spare, .. } = &deliveries[rate as usize];
        let targets = Some(&messages.targets[range.clone()]).filter(|it| !it.is_empty())?;
        let index = index.get_or_init(|| {
            let mut index = take(&mut *spare.lock().unwrap_or_else(PoisonError::into_inner));
            index.rebuild(targets, slots, workers);
            index
        });
        Some(Inboxes { index, targets, values: &messages.values, first: range.start })
    }

    /// Whom the waiting messages are for, or 0 if there are none. Their values are left out.
    /// Of the simulation are only those that the last fixed step posted.
    pub(crate) fn hash_waiting(
        &self,
        scope: HashScope,
        is_cosmetic: impl Fn(TypeId) -> bool,
    ) -> u64 {
        let of_log = |Log { messages, deliveries: [step, frame], end_of_step }: &Log| {
            let range = match scope {
                HashScope::Simulation => step.range.end.min(*end_of_step)..*end_of_step,
                HashScope::Everything => {
                    step.range.end.min(frame.range.end)..messages.targets.len()
                }
            };
            let targets =
                messages.targets[range].iter().filter(|it| scope.covers(it.is_cosmetic()));
            targets.fold(0, |hash, target| StateHasher::mix(hash, target.number()))
        };
        let logs = self.logs.iter().filter(|log| scope.covers(is_cosmetic(log.messages.type_id())));
        logs.map(of_log).fold(0, u64::wrapping_add)
    }

    fn list_for(&mut self, value_type: &'static ValueType) -> &mut MessageList {
        let place = *self.places.entry(value_type.id).or_insert_with(|| {
            let (messages, deliveries) = (MessageList::new(value_type), Default::default());
            self.logs.push(Log { messages, deliveries, end_of_step: 0 });
            self.logs.len() - 1
        });
        &mut self.logs[place].messages
    }
}

impl Scene {
    /// As [`Commands::post`](crate::Commands::post), for code that has the whole scene.
    pub fn post<M: Send + Sync + 'static>(&mut self, target: NodeId, message: M) {
        let place = &mut MaybeUninit::uninit();
        let message = Moved::new(message, place);
        self.messages.list_for(message.value_type()).push(target, message);
    }
}
