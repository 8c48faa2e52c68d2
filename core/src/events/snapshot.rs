//! The events that later fixed steps will read, in snapshots.
//!
//! A restore never shortens a log. It delivers the saved events anew, and moves the readers.

use std::any::TypeId;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::EventHistory;
use super::cursor::Cursor;
use crate::schedule::AnyValue;

/// An `Events` parameter of a job in `FixedUpdate`.
pub(crate) struct StepReader(Arc<Cursor>);

impl StepReader {
    pub(crate) fn among(shared: &AnyValue) -> Option<Self> {
        shared.clone().downcast().ok().map(Self)
    }

    pub(crate) fn event(&self) -> (TypeId, &'static str) {
        (self.0.event, self.0.event_name)
    }
}

/// Places in a log, each as the number of events that follow it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Places {
    step_start: u64,
    last_step: [u64; 2],
    /// By the readers' names.
    readers: Vec<(String, u64)>,
}

/// The readers outside fixed steps that had no event left to read.
pub(crate) struct CaughtUp(Vec<Arc<Cursor>>);

impl EventHistory {
    pub(crate) fn keep_last_step_of<E: 'static>(&mut self) {
        self.logs.of(TypeId::of::<E>()).is_hashed = true;
    }

    pub(crate) fn of_last_step<E: 'static>(&self) -> impl Iterator<Item = &E> {
        self.log_of::<E>().into_iter().flat_map(|log| {
            let count = log.last_step.end.saturating_sub(log.last_step.start.max(log.first));
            log.since(log.last_step.start).iter().take(count as usize)
        })
    }

    pub(crate) fn save<E: 'static>(&self, readers: &[(String, StepReader)]) -> (&[E], Places) {
        let Some(log) = self.log_of::<E>() else { return Default::default() };
        let from_end = |number: u64| log.end - number.max(log.first);
        let readers = readers.iter().filter(|(_, reader)| reader.0.event == TypeId::of::<E>());
        let places = Places {
            step_start: from_end(log.step_start),
            last_step: [log.last_step.start, log.last_step.end].map(from_end),
            readers: readers
                .map(|(name, it)| (name.clone(), from_end(it.0.next_in_steps(log))))
                .collect(),
        };
        let most = places.readers.iter().map(|it| it.1).fold(places.last_step[0], u64::max);
        (log.since(log.end - most), places)
    }

    /// The frames have had these events, so their readers get none so far.
    pub(crate) fn restore<E: Clone + Send + Sync + 'static>(
        &mut self,
        events: &[E],
        places: &Places,
        readers: &[(String, StepReader)],
    ) {
        self.keep_last_step();
        let log = self.logs.of(TypeId::of::<E>());
        events.iter().for_each(|event| log.push(event.clone()));
        let end = log.end;
        let number = |from_end: u64| end - from_end.min(events.len() as u64);
        log.step_start = number(places.step_start);
        log.last_step =
            number(places.last_step[0].max(places.step_start))..number(places.last_step[1]);
        for (name, StepReader(cursor)) in
            readers.iter().filter(|it| it.1.0.event == TypeId::of::<E>())
        {
            let place = places.readers.iter().find(|(other, _)| other == name);
            cursor.move_to(number(place.map_or(places.step_start, |it| it.1)));
        }
        self.frame_readers()
            .filter(|it| it.event == TypeId::of::<E>())
            .for_each(|it| it.move_to(end));
    }

    pub(crate) fn caught_up(&mut self) -> CaughtUp {
        let mut readers = Vec::from_iter(self.frame_readers().cloned());
        readers.retain(|cursor| cursor.next() == self.logs.of(cursor.event).end);
        CaughtUp(readers)
    }

    /// Keeps from these readers all that has been delivered since they had caught up.
    pub(crate) fn skip(&mut self, CaughtUp(readers): CaughtUp) {
        readers.iter().for_each(|cursor| cursor.move_to(self.logs.of(cursor.event).end));
    }
}
