//! Delivered events, kept for the jobs that read them.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;

use crate::error::Result;
use crate::param::{Needs, Param, Read, Source};

struct Log<E> {
    events: Vec<E>,
    /// How many came before `events[0]`.
    dropped: u64,
    /// How many were there at the last ageing, and go at the next.
    old: usize,
}

trait AnyLog: Any + Send + Sync {
    fn age(&mut self);
}

impl<E: Send + Sync + 'static> AnyLog for Log<E> {
    fn age(&mut self) {
        self.dropped += self.old as u64;
        self.events.drain(..self.old);
        self.old = self.events.len();
    }
}

#[derive(Default)]
pub(crate) struct EventLog(Vec<Box<dyn AnyLog>>);

impl EventLog {
    pub(super) fn push<E: Send + Sync + 'static>(&mut self, event: E) {
        let mut logs = self.0.iter_mut();
        match logs.find_map(|log| (&mut **log as &mut dyn Any).downcast_mut::<Log<E>>()) {
            Some(log) => log.events.push(event),
            None => self.0.push(Box::new(Log { events: vec![event], dropped: 0, old: 0 })),
        }
    }

    /// Drops the events that were already here at the last call.
    pub(crate) fn age(&mut self) {
        self.0.iter_mut().for_each(|log| log.age());
    }

    fn of<E: 'static>(&self) -> Option<&Log<E>> {
        self.0.iter().find_map(|log| (&**log as &dyn Any).downcast_ref())
    }
}

/// The events of one type that were delivered since the job last ran, in serial order.
///
/// An event is kept until a whole further frame and a fixed step have passed, so a job that runs
/// in every frame or step sees each exactly once.
pub struct Events<'a, E> {
    log: Read<'a, EventLog>,
    unread_from: usize,
    event: PhantomData<fn() -> E>,
}

impl<E: 'static> Events<'_, E> {
    /// The events, oldest first.
    pub fn iter(&self) -> std::slice::Iter<'_, E> {
        self.log.of::<E>().map_or(&[][..], |log| &log.events[self.unread_from..]).iter()
    }
}

impl<E: 'static> Param for Events<'_, E> {
    /// How many the job has seen.
    type State = Cell<u64>;
    type Item<'a> = Events<'a, E>;

    fn declare(needs: &mut Needs) {
        needs.read::<EventLog>();
    }

    fn fetch<'a>(seen: &'a Cell<u64>, source: Source<'a>) -> Result<Events<'a, E>> {
        let log = Read::<EventLog>::from(source.resources)?;
        let unread_from = log.of::<E>().map_or(0, |Log { events, dropped, .. }| {
            seen.replace(dropped + events.len() as u64).saturating_sub(*dropped) as usize
        });
        Ok(Events { log, unread_from, event: PhantomData })
    }
}

impl<E: std::fmt::Debug + 'static> std::fmt::Debug for Events<'_, E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
