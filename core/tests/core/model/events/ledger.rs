//! An account of every event, and of what each listener and each job is owed.

use std::collections::{BTreeMap, BTreeSet};

use frameweave::prelude::*;

use crate::model::seeds::Counts;

/// Scenes are numbered in the order built.
pub(super) type SceneNumber = usize;

#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub(super) number: usize,
    /// A listener sent it. Such a note gets no reply, so that notes cannot breed.
    pub(super) is_reply: bool,
}

pub(super) struct Listener {
    pub(super) id: ListenerId,
    /// `None` for one of the app's.
    pub(super) scene: Option<SceneNumber>,
    pub(super) node: Option<NodeId>,
    /// It has not been removed, and its node is neither paused nor despawned.
    pub(super) is_active: bool,
    /// It was added in this frame, perhaps within a dispatch, so it need not have started.
    pub(super) is_new: bool,
}

/// A job that takes `Events<Note>`. Its positions count along [`Ledger::delivered`].
#[derive(Default)]
pub(super) struct Reader {
    name: String,
    scene: Option<SceneNumber>,
    /// The test has disabled it, or its condition is false.
    pub(super) is_off: bool,
    /// It must get all events from here on. `None` until the first frame that has the job.
    owed_from: Option<usize>,
    /// It must get no event before here: it has seen those, or they have expired.
    barred_before: usize,
    /// Where the last ordinary frame that it was off for began.
    expiring_before: usize,
}

impl Reader {
    pub(super) fn new(name: String, scene: Option<SceneNumber>) -> Self {
        Self { name, scene, ..Self::default() }
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) listeners: Vec<Listener>,
    pub(super) readers: Vec<Reader>,
    pub(super) scenes: usize,
    pub(super) top: SceneNumber,

    /// Breaches of the rule. A panic inside a job could hide behind an earlier planted failure.
    pub(super) faults: Vec<String>,
    pub(super) counts: Counts,

    sent: usize,
    /// The notes on their way, and for a builder's note, the scene that has yet to be entered.
    in_flight: BTreeMap<usize, Option<SceneNumber>>,
    /// The notes that were on their way as this frame began.
    overdue: BTreeSet<usize>,
    delivered: Vec<usize>,
    delivered_before_frame: usize,
    /// Where this frame's last fixed step began, if it has had one.
    delivered_before_step: Option<usize>,
    /// Whether this frame has entered a scene.
    has_switched: bool,
    /// The listeners that may still hear the last note delivered, and whether each must.
    audience: BTreeMap<usize, bool>,
}

impl Ledger {
    pub(super) fn send(&mut self, is_reply: bool, unentered: Option<SceneNumber>) -> Note {
        self.sent += 1;
        self.in_flight.insert(self.sent, unentered);
        Note { number: self.sent, is_reply }
    }

    pub(super) fn enter(&mut self, scene: SceneNumber) {
        (self.top, self.has_switched) = (scene, true);
        self.in_flight.values_mut().for_each(|waits_for| _ = waits_for.take_if(|it| *it == scene));
    }

    /// Called by a listener that comes before all others.
    pub(super) fn deliver(&mut self, Note { number, .. }: Note) {
        self.close_delivery();
        match self.in_flight.remove(&number) {
            Some(None) => {}
            Some(Some(scene)) => self.fault(format!("note {number} came before scene {scene}")),
            None => self.fault(format!("note {number} was delivered twice")),
        }
        self.delivered.push(number);
        let listeners = self.listeners.iter().enumerate();
        let due = listeners.filter(|(_, it)| it.is_active && self.is_on_top(it.scene));
        self.audience = due.map(|(index, listener)| (index, !listener.is_new)).collect();
    }

    pub(super) fn hear(&mut self, listener: usize, Note { number, .. }: Note) {
        self.counts.add("notes heard", true);
        if self.delivered.last() != Some(&number) || self.audience.remove(&listener).is_none() {
            self.fault(format!("listener {listener} heard note {number} twice, or out of turn"));
        }
    }

    /// What a job gets must be the latest notes, with none missing and none too old.
    pub(super) fn read(&mut self, reader: usize, notes: &[usize]) {
        let (reader, end) = (&mut self.readers[reader], self.delivered.len());
        let (name, start) = (&reader.name, end.saturating_sub(notes.len()));
        let (least, most) = (reader.barred_before, reader.owed_from.unwrap_or(end));
        if notes != &self.delivered[start..] || !(least..=most).contains(&start) {
            let (owed, allowed) = (&self.delivered[most..], &self.delivered[least..]);
            self.faults.push(format!("{name} got {notes:?}; owed {owed:?}; allowed {allowed:?}"));
        }
        self.counts.add("notes read", notes.len());
        self.counts.add("long backlogs", end - most > 50);
        (reader.owed_from, reader.barred_before) = (Some(end), end);
    }

    pub(super) fn begin_step(&mut self) {
        self.delivered_before_step = Some(self.delivered.len());
    }

    pub(super) fn begin_frame(&mut self) {
        (self.delivered_before_step, self.has_switched) = (None, false);
        self.delivered_before_frame = self.delivered.len();
        let sendable = self.in_flight.iter().filter(|(_, waits_for)| waits_for.is_none());
        self.overdue = sendable.map(|(&number, _)| number).collect();
        self.listeners.iter_mut().for_each(|listener| listener.is_new = false);
        for reader in &mut self.readers {
            if reader.scene.is_none_or(|scene| scene == self.top) {
                reader.owed_from.get_or_insert(self.delivered.len());
            }
        }
    }

    pub(super) fn end_frame(&mut self, is_frame: bool, is_ok: bool) {
        self.close_delivery();
        let ran_whole = is_frame && is_ok;
        let lost = self.overdue.iter().find(|number| self.in_flight.contains_key(number));
        if let Some(number) = lost.filter(|_| ran_whole) {
            self.fault(format!("note {number} was not delivered"));
        }
        let is_ordinary = ran_whole && self.delivered_before_step.is_some() && !self.has_switched;
        if is_ordinary {
            self.check_caught_up();
        }
        // For a job that is off, an event lasts until a whole further frame and a step have passed.
        // Each step of `run_fixed_steps` counts as a frame.
        let last_step = self.delivered_before_step.filter(|_| !is_frame);
        let fresh_from = last_step.unwrap_or(self.delivered_before_frame);
        for reader in self.readers.iter_mut().filter(|reader| reader.is_off) {
            reader.owed_from = reader.owed_from.map(|it| it.max(fresh_from));
            if is_ordinary {
                self.counts.add("notes expired", reader.expiring_before > reader.barred_before);
                reader.barred_before = reader.barred_before.max(reader.expiring_before);
                reader.expiring_before = self.delivered_before_frame;
            }
        }
    }

    /// After an ordinary frame, every job that is on must have read all of earlier frames' notes.
    fn check_caught_up(&mut self) {
        let frame_start = self.delivered_before_frame;
        let is_behind = |it: &&Reader| it.owed_from.is_some_and(|from| from < frame_start);
        let mut running = self.readers.iter().filter(|it| !it.is_off && self.is_on_top(it.scene));
        if let Some(reader) = running.find(is_behind) {
            self.fault(format!("{} did not run", reader.name));
        }
    }

    fn is_on_top(&self, scene: Option<SceneNumber>) -> bool {
        scene.is_none_or(|scene| scene == self.top)
    }

    fn close_delivery(&mut self) {
        let missed = std::mem::take(&mut self.audience).into_iter().find(|&(_, must)| must);
        if let Some((listener, _)) = missed {
            self.fault(format!("listener {listener} missed note {:?}", self.delivered.last()));
        }
    }

    fn fault(&mut self, fault: String) {
        self.faults.push(fault);
    }
}
