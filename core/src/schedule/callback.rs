//! Timers and listeners as the frame stores them.

use std::any::Any;
use std::collections::BTreeSet;
use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use frameweave_jobs::{BoxError, Run};

use super::resources::Resources;

type Closure = dyn FnMut(&dyn Any, &Resources, &Run<'_>) -> Result<(), BoxError> + Send;

/// The serials of the timers or listeners on each node's slot.
#[derive(Default)]
pub(crate) struct ByNode(BTreeSet<(u32, u64)>);

impl ByNode {
    pub(crate) fn insert(&mut self, slot: u32, serial: u64) {
        self.0.insert((slot, serial));
    }

    pub(crate) fn remove(&mut self, slot: u32, serial: u64) {
        self.0.remove(&(slot, serial));
    }

    pub(crate) fn on(&self, slot: u32) -> impl Iterator<Item = u64> {
        self.0.range((slot, 0)..=(slot, u64::MAX)).map(|&(_, serial)| serial)
    }

    #[inline]
    pub(crate) fn first_on(&self, slot: u32) -> Option<u64> {
        // Every despawned node asks, and in most scenes no node has any.
        if self.0.is_empty() { None } else { self.on(slot).next() }
    }
}

pub(crate) struct Callback {
    /// Behind a lock only so that the scene is `Sync`.
    closure: Mutex<Box<Closure>>,
    pub(crate) location: &'static Location<'static>,
}

impl Callback {
    #[track_caller]
    pub(crate) fn new(closure: Box<Closure>) -> Self {
        Self { closure: Mutex::new(closure), location: Location::caller() }
    }

    pub(crate) fn call(
        &mut self,
        event: &dyn Any,
        from: &Resources,
        run: &Run<'_>,
    ) -> Result<(), BoxError> {
        self.closure.get_mut().unwrap_or_else(PoisonError::into_inner)(event, from, run)
    }
}
