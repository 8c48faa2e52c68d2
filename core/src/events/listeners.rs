//! The listeners of one scene, or of the app.

use std::any::TypeId;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::id::{CallbackId, NodeId, NodeIndex};
use crate::schedule::{ByNode, Callback, drop_by_serial};

/// The order in which listeners are called: fixed priorities below 0, then nodes from the topmost
/// drawn down, then fixed priorities from 0. An `i32` or a [`NodeId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Priority {
    /// Lower is earlier. Equal ones run as they were added, the app's before the scene's.
    Fixed(i32),
    /// By the node's draw order. The listener pauses and ends with the node.
    Node(NodeId),
}

impl Priority {
    pub(crate) fn node(self) -> Option<NodeId> {
        match self {
            Self::Node(node) => Some(node),
            Self::Fixed(_) => None,
        }
    }
}

impl From<i32> for Priority {
    fn from(priority: i32) -> Self {
        Self::Fixed(priority)
    }
}

impl From<NodeId> for Priority {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

/// The handle that removes a listener.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ListenerId(pub(crate) CallbackId);

/// The `added_in` of a listener that waits for the next frame.
const WAITING: u64 = u64::MAX;

pub(crate) struct Listener {
    pub(crate) event: TypeId,
    pub(crate) priority: Priority,
    /// The number of the outermost dispatch in which the listener was added. It is called only in
    /// later ones.
    pub(crate) added_in: u64,
    /// `None` while the callback is being called.
    pub(crate) callback: Option<Callback>,
}

#[derive(Default)]
struct ListenersOfEvent {
    serials: BTreeSet<u64>,
    /// The serial of the last one added, even if that has been removed since.
    newest: u64,
}

#[derive(Default)]
pub(crate) struct Listeners {
    pub(crate) last_serial: u64,
    pub(crate) all: HashMap<u64, Listener>,
    by_event: HashMap<TypeId, ListenersOfEvent>,
    by_node: ByNode,
    /// Listeners that need access which the running graph does not declare. They are not called
    /// until the graph has been compiled again.
    waiting: Vec<u64>,
    /// Counts the changes to nodes that may have changed the order of their listeners.
    pub(crate) reorderings: u64,
    /// Counts the changes that may have silenced a listener: its removal, or its node's pause or
    /// despawn.
    pub(crate) silencings: u64,
}

impl Listeners {
    /// Each listener with its priority, in no order.
    pub(crate) fn states(&self) -> impl Iterator<Item = impl Hash> {
        self.all.iter().map(|(serial, listener)| match listener.priority {
            Priority::Fixed(priority) => (serial, priority, None),
            Priority::Node(node) => (serial, 0, Some(node)),
        })
    }

    /// `added_in` is `None` for a listener that must wait for the next frame.
    pub(crate) fn add(
        &mut self,
        event: TypeId,
        priority: Priority,
        added_in: Option<u64>,
        callback: Callback,
    ) -> u64 {
        self.last_serial += 1;
        let (added_in, callback) = (added_in.unwrap_or(WAITING), Some(callback));
        self.insert(self.last_serial, Listener { event, priority, added_in, callback });
        self.last_serial
    }

    /// Adds a listener from a snapshot, to start with the next frame or step. A cosmetic one that has
    /// the same serial gets a new one.
    pub(crate) fn restore(
        &mut self,
        serial: u64,
        event: TypeId,
        priority: Priority,
        callback: Callback,
    ) {
        if let Some(other) = self.take(serial) {
            self.last_serial += 1;
            self.insert(self.last_serial, other);
        }
        self.insert(
            serial,
            Listener { event, priority, added_in: WAITING, callback: Some(callback) },
        );
    }

    fn insert(&mut self, serial: u64, listener: Listener) {
        self.waiting.extend((listener.added_in == WAITING).then_some(serial));
        let of_event = self.by_event.entry(listener.event).or_default();
        of_event.serials.insert(serial);
        of_event.newest = serial;
        listener.priority.node().inspect(|node| self.by_node.insert(node.index, serial));
        self.all.insert(serial, listener);
    }

    pub(crate) fn remove(&mut self, serial: u64) -> bool {
        self.take(serial).is_some()
    }

    pub(crate) fn take(&mut self, serial: u64) -> Option<Listener> {
        let listener = self.all.remove(&serial)?;
        self.by_event.entry(listener.event).or_default().serials.remove(&serial);
        self.silencings += 1;
        listener.priority.node().inspect(|node| self.by_node.remove(node.index, serial));
        Some(listener)
    }

    pub(crate) fn remove_all_on(&mut self, node: NodeIndex) {
        while let Some(serial) = self.by_node.first_on(node) {
            self.remove(serial);
        }
    }

    /// Lets the waiting listeners be called, now that the graph declares their access.
    pub(crate) fn start_newcomers(&mut self) {
        for serial in self.waiting.drain(..) {
            self.all.entry(serial).and_modify(|listener| listener.added_in = 0);
        }
    }

    pub(crate) fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Notes that a node's place in the draw order may have changed, or that it was resumed.
    #[inline]
    pub(crate) fn note_reordered(&mut self, node: NodeIndex) {
        self.reorderings += u64::from(self.by_node.first_on(node).is_some());
    }

    /// Notes that a node was paused or despawned.
    #[inline]
    pub(crate) fn note_silenced(&mut self, node: NodeIndex) {
        self.silencings += u64::from(self.by_node.first_on(node).is_some());
    }

    /// The serial of the last listener that was added for `event`, or 0.
    pub(crate) fn newest_of(&self, event: TypeId) -> u64 {
        self.by_event.get(&event).map_or(0, |of_event| of_event.newest)
    }

    /// The first listener for `event` on a node whose serial is above `after`.
    pub(crate) fn next_on(&self, node: NodeIndex, event: TypeId, after: u64) -> Option<u64> {
        self.by_node.on_from(node, after + 1).find(|serial| self.all[serial].event == event)
    }

    pub(crate) fn of(&self, event: TypeId) -> impl Iterator<Item = (u64, &Listener)> {
        let serials = self.by_event.get(&event).into_iter().flat_map(|of_event| &of_event.serials);
        serials.map(|serial| (*serial, &self.all[serial]))
    }
}

impl Drop for Listeners {
    fn drop(&mut self) {
        drop_by_serial(&mut self.all);
    }
}
