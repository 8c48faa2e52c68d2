//! The type-erased closures of timers and listeners, and an index of them by node.

use std::any::{Any, TypeId};
use std::collections::{BTreeSet, HashMap};
use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use frameweave_jobs::{BoxError, Run};

use super::contain::contain;
use super::resources::Resources;
use crate::id::NodeIndex;

type Closure = dyn FnMut(&dyn Any, &Resources, &Run<'_>) -> Result<(), BoxError> + Send;

/// Finds the timers or listeners of a node. It holds pairs of a node's index and a serial number.
#[derive(Default)]
pub(crate) struct ByNode(BTreeSet<(NodeIndex, u64)>);

impl ByNode {
    pub(crate) fn insert(&mut self, node: NodeIndex, serial: u64) {
        self.0.insert((node, serial));
    }

    pub(crate) fn remove(&mut self, node: NodeIndex, serial: u64) {
        self.0.remove(&(node, serial));
    }

    pub(crate) fn on(&self, node: NodeIndex) -> impl Iterator<Item = u64> {
        self.on_from(node, 0)
    }

    /// The node's serials from `first` on, in order.
    pub(crate) fn on_from(&self, node: NodeIndex, first: u64) -> impl Iterator<Item = u64> {
        self.0.range((node, first)..=(node, u64::MAX)).map(|&(_, serial)| serial)
    }

    #[inline]
    pub(crate) fn first_on(&self, node: NodeIndex) -> Option<u64> {
        // Called for every despawned node. In most scenes no node has a callback, so skip the
        // search.
        if self.0.is_empty() { None } else { self.on(node).next() }
    }
}

/// The closure of a timer or listener, and the place in the user's code that added it.
pub(crate) struct Callback {
    /// The mutex is never locked. It only makes the closure, and so the scene, `Sync`.
    closure: Mutex<Box<Closure>>,
    pub(crate) location: &'static Location<'static>,
    /// The type of the user's function, by which a snapshot knows a timer or listener.
    pub(crate) function: Option<TypeId>,
}

impl Callback {
    #[track_caller]
    pub(crate) fn new(closure: Box<Closure>) -> Self {
        Self { closure: Mutex::new(closure), location: Location::caller(), function: None }
    }

    pub(crate) fn of_function(mut self, function: TypeId) -> Self {
        self.function = Some(function);
        self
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

impl Drop for Callback {
    fn drop(&mut self) {
        let closure = self.closure.get_mut().unwrap_or_else(PoisonError::into_inner);
        // The stand-in captures nothing, so its box does not allocate.
        let closure = std::mem::replace(closure, Box::new(|_, _, _| Ok(())));
        contain(format_args!("dropping the closure added at {}", self.location), || drop(closure));
    }
}

/// Drops timers or listeners in the order in which they were added, and not in the map's.
pub(crate) fn drop_by_serial<T>(by_serial: &mut HashMap<u64, T>) {
    let mut all = Vec::from_iter(by_serial.drain());
    all.sort_unstable_by_key(|(serial, _)| *serial);
    drop(all);
}
