//! How far one reader has got in the log of its type.

use std::any::{TypeId, type_name};
use std::mem::{replace, take};
use std::sync::{Mutex, MutexGuard, PoisonError};

use atomic_refcell::{AtomicRef, AtomicRefCell};

use super::hold_back::{FrameReport, Hold, ReaderOwner};
use super::input_backlog::{AnyBacklog, Keep, backlog_for};
use super::log::EventLog;
use crate::limits::{MAX_UNREAD_EVENTS, PATIENT_FRAMES};

/// The state of one `Events` parameter, shared between its closure and the history.
pub(crate) struct Cursor {
    pub(super) event: TypeId,
    pub(super) event_name: &'static str,
    progress: Mutex<Progress>,
    /// Only for a type of input. Its events come before those from `Progress::next` on.
    backlog: Option<AtomicRefCell<Box<dyn AnyBacklog>>>,
}

#[derive(Default)]
struct Progress {
    /// The number of the first event that the reader has not had.
    next: u64,
    /// The events before this one expire for the reader when it next ages. It does not age while
    /// it is held back.
    expiring: u64,
    /// Whether the history knows of the reader. If not, it gets only the fresh events.
    is_tracked: bool,
    has_run_this_frame: bool,
    /// In how many frames it has been held back since it last ran.
    frames_held: u32,
    has_warned: bool,
}

/// The events for one call of a reader.
pub(super) enum Unread<'a> {
    /// Those of the log from this number on.
    Since(u64),
    /// Those that this backlog shows.
    Copied(AtomicRef<'a, Box<dyn AnyBacklog>>),
}

impl Cursor {
    pub(super) fn new<E: 'static>() -> Self {
        let event = TypeId::of::<E>();
        let backlog = backlog_for(event).map(AtomicRefCell::new);
        Self { event, event_name: type_name::<E>(), progress: Mutex::default(), backlog }
    }

    /// Returns the unread events, and counts them as read.
    pub(super) fn read(&self, log: &EventLog) -> Unread<'_> {
        let mut progress = self.progress();
        (progress.has_run_this_frame, progress.frames_held, progress.has_warned) = (true, 0, false);
        let next = replace(&mut progress.next, log.end);
        let next = if progress.is_tracked { next } else { next.max(log.fresh) };
        let Some(cell) = self.backlog.as_ref().filter(|cell| !cell.borrow().is_empty()) else {
            return Unread::Since(next);
        };
        let mut backlog = cell.borrow_mut();
        backlog.add(log, next..log.end, Keep::All);
        backlog.show();
        drop(backlog);
        Unread::Copied(cell.borrow())
    }

    /// The number of the first event that the log must keep for the reader.
    pub(super) fn next(&self) -> u64 {
        self.progress().next
    }

    /// The first event that a reader in fixed steps will get.
    pub(super) fn next_in_steps(&self, log: &EventLog) -> u64 {
        let progress = self.progress();
        progress.next.max(if progress.is_tracked { log.first } else { log.step_start })
    }

    pub(super) fn move_to(&self, next: u64) {
        let mut progress = self.progress();
        (progress.next, progress.is_tracked) = (next, true);
    }

    /// Chooses where a reader starts that is not tracked yet.
    pub(super) fn place(&self, log: &EventLog, owner: &ReaderOwner) {
        let mut progress = self.progress();
        if !progress.is_tracked {
            // Which events are fresh depends on the frames, so a reader in steps goes by the steps.
            // Expired input is still left out, since it may be that of a pause.
            let is_input = self.backlog.is_some();
            let start = match owner.cadence.is_in_steps() {
                true if is_input => log.step_start.max(log.fresh),
                true => log.step_start,
                false => log.fresh,
            };
            let scene =
                if is_input && owner.starts_afresh_with_a_scene() { log.scene_start } else { 0 };
            progress.next = progress.next.max(start).max(scene);
            progress.expiring = log.next_fresh;
        }
    }

    pub(super) fn set_tracked(&self, is_tracked: bool) {
        self.progress().is_tracked = is_tracked;
    }

    /// Keeps all but the releases of the input so far from the reader.
    pub(super) fn skip_presses(&self, log: &EventLog) {
        if let Some(mut backlog) = self.backlog.as_ref().map(AtomicRefCell::borrow_mut) {
            backlog.keep_only_releases();
            backlog.add(log, replace(&mut self.progress().next, log.end)..log.end, Keep::Releases);
        }
    }

    /// Keeps the reader's events if the engine held it back in `frame`, or else ages them if the
    /// log `has_aged`.
    pub(super) fn end_frame(
        &self,
        log: &EventLog,
        has_aged: bool,
        owner: &ReaderOwner,
        frame: &FrameReport,
    ) {
        let progress = &mut *self.progress();
        let mut backlog = self.backlog.as_ref().map(AtomicRefCell::borrow_mut);
        let has_run = take(&mut progress.has_run_this_frame);
        let Some(hold) = owner.hold_in(frame).filter(|_| !has_run) else {
            if has_aged {
                let expired = replace(&mut progress.expiring, log.next_fresh);
                if expired >= progress.next {
                    progress.next = expired;
                    backlog.iter_mut().for_each(|backlog| _ = backlog.keep_newest(0));
                }
            }
            return;
        };
        if let Some(backlog) = backlog.as_mut().filter(|_| hold == Hold::Suspended) {
            let next = replace(&mut progress.next, log.end);
            backlog.add(log, next..log.frame_start, Keep::All);
            backlog.add(log, next.max(log.frame_start)..log.end, Keep::Releases);
        }
        progress.frames_held = progress.frames_held.saturating_add(1);
        if progress.frames_held > PATIENT_FRAMES {
            let oldest = log.end.saturating_sub(MAX_UNREAD_EVENTS);
            let has_lost = (progress.next < oldest)
                | backlog.is_some_and(|mut it| it.keep_newest(MAX_UNREAD_EVENTS as usize));
            progress.next = progress.next.max(oldest);
            if has_lost && !replace(&mut progress.has_warned, true) {
                let (reader, event) = (&owner.name, self.event_name);
                log::warn!(
                    "{reader} has been held back for so long that it misses `{event}` events; \
                     only the newest {MAX_UNREAD_EVENTS} are kept for it"
                );
            }
        }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
