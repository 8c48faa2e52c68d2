//! What a job touches, which is all that the graph knows about it.

use indexmap::IndexMap;

use crate::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AccessKind {
    Read,
    Append,
    Write,
}

impl AccessKind {
    pub(crate) fn shares_with(self, other: Self) -> bool {
        self == other && self != Self::Write
    }
}

/// A set of keys, each read, appended to or written.
///
/// Readers of a key overlap each other, and so do appenders. Every other pair conflicts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access(IndexMap<Key, AccessKind>);

impl Access {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a read.
    pub fn read(&mut self, key: Key) -> &mut Self {
        self.add(key, AccessKind::Read)
    }

    /// Adds a write.
    pub fn write(&mut self, key: Key) -> &mut Self {
        self.add(key, AccessKind::Write)
    }

    /// Adds an append. [`Run::turn`](crate::Run::turn) puts what was appended in serial order.
    pub fn append(&mut self, key: Key) -> &mut Self {
        self.add(key, AccessKind::Append)
    }

    /// Adds all that `other` touches.
    pub fn include(&mut self, other: &Self) -> &mut Self {
        other.iter().fold(self, |access, (key, kind)| access.add(key, kind))
    }

    /// Every key, whether it is read, appended to or written.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.keys().copied()
    }

    /// Whether a job with this access may do all that `other` does.
    #[doc(hidden)]
    pub fn covers(&self, other: &Self) -> bool {
        other.iter().all(|(key, kind)| {
            self.0.get(&key).is_some_and(|&held| held == kind || held == AccessKind::Write)
        })
    }

    /// A key that keeps the two from overlapping, if there is one.
    pub fn conflict(&self, other: &Self) -> Option<Key> {
        let clashes = |key, kind| self.0.get(&key).is_some_and(|held| !held.shares_with(kind));
        other.iter().find(|&(key, kind)| clashes(key, kind)).map(|(key, _)| key)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Key, AccessKind)> {
        self.0.iter().map(|(&key, &kind)| (key, kind))
    }

    fn add(&mut self, key: Key, kind: AccessKind) -> &mut Self {
        let held = self.0.entry(key).or_insert(kind);
        // A read plus an append conflicts with every other use of the key, as a write does.
        if *held != kind {
            *held = AccessKind::Write;
        }
        self
    }
}
