//! The parameter through which a job reads events.

use std::cell::Cell;
use std::marker::PhantomData;

use super::{EventHistory, TypedHistory};
use crate::error::Result;
use crate::schedule::{Needs, Param, Read, Source};

/// The events of one type that were delivered since the job last ran, in serial order.
///
/// An event is kept until a whole further frame and a fixed step have passed, so a job that runs
/// in every frame or step sees each exactly once.
pub struct Events<'a, E> {
    history: Read<'a, EventHistory>,
    unread_from: usize,
    event: PhantomData<fn() -> E>,
}

impl<E: 'static> Events<'_, E> {
    /// The events, oldest first.
    pub fn iter(&self) -> std::slice::Iter<'_, E> {
        self.history.of::<E>().map_or(&[][..], |history| &history.events[self.unread_from..]).iter()
    }
}

impl<'a, E: 'static> IntoIterator for &'a Events<'_, E> {
    type Item = &'a E;
    type IntoIter = std::slice::Iter<'a, E>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<E: 'static> Param for Events<'_, E> {
    /// The number of the first event that the job has not seen.
    type State = Cell<u64>;
    type Item<'a> = Events<'a, E>;

    fn declare(needs: &mut Needs) {
        needs.read::<EventHistory>();
    }

    fn fetch<'a>(seen: &'a Cell<u64>, source: Source<'a>) -> Result<Events<'a, E>> {
        let history = Read::<EventHistory>::from(source.resources)?;
        let unread_from =
            history.of::<E>().map_or(0, |TypedHistory { events, dropped, .. }| {
                seen.replace(dropped + events.len() as u64).saturating_sub(*dropped) as usize
            });
        Ok(Events { history, unread_from, event: PhantomData })
    }
}

impl<E: std::fmt::Debug + 'static> std::fmt::Debug for Events<'_, E> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
