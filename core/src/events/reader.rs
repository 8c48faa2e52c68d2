//! The parameter through which a job reads events.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use super::EventHistory;
use super::cursor::{Cursor, Unread};
use super::input_backlog::Backlog;
use super::log::EventLog;
use crate::error::Result;
use crate::schedule::{AnyValue, Needs, Param, Read, Source};

/// The events of one type that were delivered since the job last ran, in serial order.
///
/// A job that runs in every frame or step sees each exactly once. While the engine holds it back,
/// as in a pause or under another scene, up to 65,536 events wait for it. If it is disabled, or its
/// condition skips it, they expire once a whole further frame and a fixed step have passed. They
/// always wait for a timer that counts steps, up to the same number.
///
/// Of the [`InputEvent`](crate::InputEvent)s and [`Pointer`](crate::Pointer)s of a pause or of
/// another scene, only the releases wait.
pub struct Events<'a, E> {
    history: Read<'a, EventHistory>,
    unread: Unread<'a>,
    event: PhantomData<fn() -> E>,
}

impl<E: 'static> Events<'_, E> {
    /// The events, oldest first.
    pub fn iter(&self) -> std::slice::Iter<'_, E> {
        let events = match &self.unread {
            Unread::Since(start) => self.history.log_of::<E>().map(|log| log.since(*start)),
            Unread::Copied(backlog) => {
                (&***backlog as &dyn Any).downcast_ref::<Backlog<E>>().map(|it| &it.shown[..])
            }
        };
        events.unwrap_or_default().iter()
    }
}

impl<'a, E: 'static> IntoIterator for &'a Events<'_, E> {
    type Item = &'a E;
    type IntoIter = std::slice::Iter<'a, E>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// What an `Events<E>` parameter keeps from call to call.
pub struct ReaderState<E>(Arc<Cursor>, PhantomData<fn() -> E>);

impl<E: 'static> Default for ReaderState<E> {
    fn default() -> Self {
        Self(Arc::new(Cursor::new::<E>()), PhantomData)
    }
}

impl<E: 'static> Param for Events<'_, E> {
    type State = ReaderState<E>;
    type Item<'a> = Events<'a, E>;

    fn share(state: &ReaderState<E>, shared: &mut Vec<AnyValue>) {
        shared.push(state.0.clone());
    }

    fn declare(needs: &mut Needs) {
        needs.read::<EventHistory>();
    }

    fn fetch<'a>(state: &'a ReaderState<E>, source: Source<'a>) -> Result<Events<'a, E>> {
        let history = Read::<EventHistory>::from(source.resources)?;
        let unread = state.0.read(history.log_of::<E>().unwrap_or(&EventLog::default()));
        Ok(Events { history, unread, event: PhantomData })
    }
}

impl<E: std::fmt::Debug + 'static> std::fmt::Debug for Events<'_, E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
