//! Delivered events, kept for the jobs that read them.
//!
//! An event expires at the second ageing after its delivery. It is stored for longer only while a
//! reader that the engine holds back has yet to get it, or while a new reader in `FixedUpdate`
//! would start with it.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::mem::replace;
use std::sync::Arc;

use super::cursor::Cursor;
use super::hold_back::{Cadence, FrameReport, ReaderOwner};
use super::log::EventLog;
use crate::limits::PATIENT_FRAMES;
use crate::schedule::AnyValue;

/// An `Events` parameter, and the closure that has it.
pub(crate) struct Reader {
    cursor: Arc<Cursor>,
    owner: ReaderOwner,
}

impl Reader {
    /// The readers among the `shared` state of one closure's parameters.
    pub(crate) fn among(
        shared: &[AnyValue],
        owner: impl Fn() -> ReaderOwner,
    ) -> impl Iterator<Item = Self> {
        let cursors = shared.iter().filter_map(|state| state.clone().downcast().ok());
        cursors.map(move |cursor| Self { cursor, owner: owner() })
    }
}

/// A log for each type of event, in the order in which the types were first used.
#[derive(Default)]
pub(super) struct Logs {
    all: Vec<EventLog>,
    indices: BTreeMap<TypeId, usize>,
}

impl Logs {
    pub(super) fn of(&mut self, event: TypeId) -> &mut EventLog {
        let index = *self.indices.entry(event).or_insert_with(|| {
            self.all.push(EventLog::default());
            self.all.len() - 1
        });
        &mut self.all[index]
    }
}

#[derive(Default)]
pub(crate) struct EventHistory {
    pub(super) logs: Logs,
    /// The readers of the loop's jobs and conditions.
    in_loop: Vec<Reader>,
    /// The readers of timers and listeners.
    in_callbacks: Vec<Reader>,
    /// 0 in a frame that has aged the logs.
    frames_since_ageing: u32,
    /// For how many more frames the last step's events are stored for readers that may be added.
    frames_to_keep_step: u32,
}

impl EventHistory {
    pub(super) fn push<E: Send + Sync + 'static>(&mut self, event: E) {
        self.logs.of(TypeId::of::<E>()).push(event);
    }

    pub(super) fn log_of<E: 'static>(&self) -> Option<&EventLog> {
        self.logs.indices.get(&TypeId::of::<E>()).map(|&index| &self.logs.all[index])
    }

    /// Replaces the readers of the loop. Those that it had before keep their places.
    pub(crate) fn track_loop(&mut self, readers: Vec<Reader>) {
        readers.iter().for_each(|it| it.cursor.place(self.logs.of(it.cursor.event), &it.owner));
        replace(&mut self.in_loop, readers).iter().for_each(|old| old.cursor.set_tracked(false));
        self.in_loop.iter().for_each(|new| new.cursor.set_tracked(true));
    }

    /// Tracks the reader of a timer or listener, until that is dropped.
    pub(crate) fn track_callback(&mut self, reader: Reader) {
        reader.cursor.place(self.logs.of(reader.cursor.event), &reader.owner);
        reader.cursor.set_tracked(true);
        self.in_callbacks.push(reader);
    }

    /// Those of `new_readers` that run in steps are tracked first, so that they start at the same
    /// event whether or not a frame has begun since they were added.
    pub(crate) fn begin_step(&mut self, new_readers: &mut Vec<Reader>) {
        let in_steps = new_readers.extract_if(.., |reader| reader.owner.cadence.is_in_steps());
        in_steps.for_each(|reader| self.track_callback(reader));
        for log in &mut self.logs.all {
            (log.step_start, log.last_step) = (log.end, log.end..log.end);
        }
        self.keep_last_step();
    }

    /// Stores the last step's events for a while, for readers that may be added.
    pub(super) fn keep_last_step(&mut self) {
        self.frames_to_keep_step = PATIENT_FRAMES;
    }

    pub(crate) fn end_step(&mut self) {
        self.logs.all.iter_mut().for_each(|log| log.last_step.end = log.end);
    }

    /// The readers that run outside fixed steps.
    pub(super) fn frame_readers(&self) -> impl Iterator<Item = &Arc<Cursor>> {
        let readers = self.in_loop.iter().chain(&self.in_callbacks);
        readers.filter(|it| it.owner.cadence != Cadence::EachStep).map(|reader| &reader.cursor)
    }

    /// Lets the last step's events go as they expire, since no next step could read them.
    pub(crate) fn forget_last_step(&mut self) {
        self.frames_to_keep_step = 0;
    }

    /// Keeps the presses so far from the readers of fixed steps and of scenes.
    pub(crate) fn switch_scenes(&mut self) {
        self.logs.all.iter_mut().for_each(|log| log.scene_start = log.end);
        for Reader { cursor, owner } in self.in_loop.iter().chain(&self.in_callbacks) {
            if owner.starts_afresh_with_a_scene() {
                cursor.skip_presses(self.logs.of(cursor.event));
            }
        }
    }

    /// Ages the events, and drops those that nothing can read any more. A frame that
    /// `awaits_a_step` does not age them, so that they outlast a step as well as a frame.
    pub(crate) fn release(&mut self, awaits_a_step: bool) {
        self.frames_to_keep_step = self.frames_to_keep_step.saturating_sub(1);
        if awaits_a_step && self.frames_since_ageing < PATIENT_FRAMES {
            self.frames_since_ageing += 1;
            return;
        }
        self.frames_since_ageing = 0;
        for log in &mut self.logs.all {
            log.age();
            if self.frames_to_keep_step == 0 {
                log.step_start = log.step_start.max(log.fresh);
            }
            log.wanted = if log.is_hashed { log.last_step.start } else { log.step_start };
        }
        self.in_callbacks.retain(|reader| Arc::strong_count(&reader.cursor) > 1);
        for Reader { cursor, owner } in self.in_loop.iter().chain(&self.in_callbacks) {
            if owner.is_enabled {
                let log = self.logs.of(cursor.event);
                log.wanted = log.wanted.min(cursor.next());
            }
        }
        self.logs.all.iter_mut().for_each(EventLog::drop_unwanted);
    }

    /// Decides what each reader keeps. It is called after the frame's jobs, since only then is it
    /// known whether one of them failed.
    pub(crate) fn end_frame(&mut self, frame: &FrameReport) {
        let has_aged = self.frames_since_ageing == 0;
        for Reader { cursor, owner } in self.in_loop.iter().chain(&self.in_callbacks) {
            cursor.end_frame(self.logs.of(cursor.event), has_aged, owner, frame);
        }
        self.logs.all.iter_mut().for_each(|log| log.frame_start = log.end);
    }
}
