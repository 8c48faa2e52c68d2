//! Delivered events, kept for the jobs that read them.

use std::any::Any;

pub(crate) struct Log<E> {
    pub(crate) events: Vec<E>,
    /// How many came before `events[0]`.
    pub(crate) dropped: u64,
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

    pub(crate) fn of<E: 'static>(&self) -> Option<&Log<E>> {
        self.0.iter().find_map(|log| (&**log as &dyn Any).downcast_ref())
    }
}
