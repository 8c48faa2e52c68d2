//! The order of siblings as a number on each, so that a snapshot of a page needs nothing of others.
//!
//! Siblings are ordered by local z and then by arrival. The numbers are kept only from a scene's
//! first snapshot on.

use crate::scene::pages::{PAGE, Renumbering, UnsavedPages};

/// Where a node stands in the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scene) struct SavedPlace {
    pub(in crate::scene) parent: u32,
    pub(in crate::scene) local_z: i32,
    pub(in crate::scene) arrival: u64,
}

#[derive(Debug, Default)]
pub(in crate::scene) struct Arrivals {
    by_slot: Vec<u64>,
    /// The highest so far, or `None` if none are kept.
    pub(in crate::scene) last: Option<u64>,
    pub(in crate::scene) unsaved: UnsavedPages,
}

impl Arrivals {
    pub(in crate::scene) fn of(&self, slot: u32) -> u64 {
        self.by_slot[slot as usize]
    }

    /// Notes that a node has just been linked, after its siblings.
    #[inline]
    pub(super) fn stamp(&mut self, slot: u32) {
        if let Some(last) = self.last {
            self.last = Some(last + 1);
            self.set(slot, last + 1);
        }
    }

    pub(super) fn set(&mut self, slot: u32, arrival: u64) {
        if slot as usize >= self.by_slot.len() {
            self.by_slot.resize((slot as usize + 1).next_multiple_of(PAGE), 0);
        }
        self.by_slot[slot as usize] = arrival;
        self.unsaved.mark(slot as usize / PAGE);
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        pages.move_rows(&mut self.by_slot, 0);
    }
}
