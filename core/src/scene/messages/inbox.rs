//! Reading one node's messages.

use super::index::InboxIndex;
use crate::id::NodeId;
use crate::scene::Slots;
use crate::scene::erased::{AnyVec, IdOf};
use crate::scene::pages::NodeSet;

/// The messages of one type that were [posted](crate::Commands::post) to one node, in serial order.
///
/// A behaviour gets one from [`NodeMut::inbox`](crate::NodeMut::inbox), and a job by naming it in a
/// [`Query`](crate::Query). In a fixed step it holds what has come since the last step began, and
/// elsewhere what has come since the last frame began.
#[derive(Debug)]
pub struct Inbox<'a, M> {
    numbers: std::slice::Iter<'a, u32>,
    delivered: &'a [M],
}

impl<M> Inbox<'_, M> {
    /// Whether no message is left.
    pub fn is_empty(&self) -> bool {
        self.numbers.as_slice().is_empty()
    }
}

impl<M> Default for Inbox<'_, M> {
    fn default() -> Self {
        Self { numbers: [].iter(), delivered: &[] }
    }
}

impl<M> Clone for Inbox<'_, M> {
    fn clone(&self) -> Self {
        Self { numbers: self.numbers.clone(), delivered: self.delivered }
    }
}

impl<'a, M> Iterator for Inbox<'a, M> {
    type Item = &'a M;

    #[inline]
    fn next(&mut self) -> Option<&'a M> {
        self.numbers.next().map(|&number| &self.delivered[number as usize])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.numbers.size_hint()
    }
}

impl<M> ExactSizeIterator for Inbox<'_, M> {}

/// All nodes' inboxes for one type of message.
#[derive(Clone, Copy)]
pub(crate) struct Inboxes<'a> {
    pub(super) index: &'a InboxIndex,
    pub(super) targets: &'a [NodeId],
    pub(super) values: &'a AnyVec,
    /// Where the delivery starts in `values`.
    pub(super) first: usize,
}

impl<'a> Inboxes<'a> {
    /// The slots that had messages at the delivery.
    pub(crate) fn nodes(&self) -> &'a NodeSet {
        &self.index.nodes
    }

    /// The numbers of the messages for the node that is in `slot` now. A node that was spawned
    /// since the delivery must not get those of the one that it replaced.
    #[inline]
    pub(crate) fn numbers_for(&self, slot: u32, slots: &Slots) -> &'a [u32] {
        let numbers = self.index.messages_for(slot);
        let is_stale = |&number: &u32| self.targets[number as usize] != slots.id(slot);
        if numbers.first().is_some_and(is_stale) { &[] } else { numbers }
    }

    #[inline]
    pub(crate) fn of<M: 'static>(&self, slot: u32, slots: &Slots) -> Inbox<'a, M> {
        let numbers = self.numbers_for(slot, slots).iter();
        Inbox { numbers, delivered: &self.values.as_slice(&IdOf::new())[self.first..] }
    }
}
