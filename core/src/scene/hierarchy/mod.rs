//! The hierarchy: its links, and a layout that follows them.
//!
//! Keeping up the layout costs an edit time for the subtree that it moves. Once that adds up to
//! more than a new layout would cost, the old one is dropped and the next reader makes another. So
//! the edits between two transform updates cost a few passes over the scene at most, even if each
//! one moves all of it.

mod by_depth;
pub(super) mod children;
mod index;
pub(super) mod tree_order;

use std::sync::OnceLock;

use by_depth::Levels;
use children::Siblings;
use index::Layout;
use tree_order::TreeOrder;

/// A new layout allocates, which is not worth it to save less upkeep than this.
const LEAST_UPKEEP_TO_DROP: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct Tree {
    pub(in crate::scene) siblings: Siblings,
    layout: OnceLock<Layout>,
    len: usize,
    /// Above every version of the dropped layouts' orders.
    next_version: u64,
    /// The nodes being moved, in tree order.
    subtree: Vec<u32>,
}

impl Default for Tree {
    fn default() -> Self {
        let siblings = Siblings::default();
        let layout = Layout::of(&siblings, 0).into();
        Self { siblings, layout, len: 0, next_version: 0, subtree: Vec::new() }
    }
}

impl Tree {
    pub(in crate::scene) fn add(&mut self, slot: u32, parent: u32) {
        self.len += 1;
        self.siblings.reset(slot);
        self.siblings.link(slot, parent, 0);
        if let Some(layout) = self.layout.get_mut() {
            layout.add(&self.siblings, slot);
        }
        self.drop_layout_if_dear();
    }

    /// Takes out a node and its descendants, and returns them.
    pub(in crate::scene) fn remove(&mut self, slot: u32) -> &[u32] {
        if !self.collect_from_layout(slot) {
            self.subtree.extend(self.siblings.in_order(slot));
        }
        self.len -= self.subtree.len();
        self.drop_layout_if_dear();
        self.siblings.unlink(slot);
        if let Some(layout) = self.layout.get_mut() {
            layout.remove(&self.subtree);
        }
        &self.subtree
    }

    /// Moves a node, which arrives anew among its siblings. False if that would make a cycle.
    pub(in crate::scene) fn relink(&mut self, slot: u32, parent: u32, local_z: i32) -> bool {
        if (parent, local_z) == (self.parent(slot), self.siblings.local_z(slot)) {
            return true;
        }
        if parent != self.parent(slot) && self.siblings.is_within(parent, slot) {
            return false;
        }
        self.collect_from_layout(slot);
        self.drop_layout_if_dear();
        self.siblings.unlink(slot);
        self.siblings.link(slot, parent, local_z);
        if let Some(layout) = self.layout.get_mut() {
            layout.relocate(&self.siblings, slot, &self.subtree);
        }
        true
    }

    pub(in crate::scene) fn parent(&self, slot: u32) -> u32 {
        self.siblings.parents[slot as usize]
    }

    pub(in crate::scene) fn depth(&self, slot: u32) -> u32 {
        self.layout().levels.depth(slot)
    }

    #[inline]
    pub(crate) fn order(&self) -> &TreeOrder {
        &self.layout().order
    }

    /// Readies [`TreeOrder::rank`], until the next edit.
    pub(crate) fn rank_blocks(&mut self) {
        self.layout_mut().0.order.rank_blocks();
    }

    /// The levels and each node's parent, for a pass over the scene.
    pub(in crate::scene) fn levels(&mut self) -> (&mut Levels, &[u32]) {
        let (layout, siblings) = self.layout_mut();
        layout.upkeep = 0;
        (&mut layout.levels, &siblings.parents)
    }

    #[inline]
    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(&self.siblings, self.next_version))
    }

    fn layout_mut(&mut self) -> (&mut Layout, &Siblings) {
        self.layout();
        (self.layout.get_mut().expect("the layout was just made"), &self.siblings)
    }

    /// Fills `subtree`, or with no layout leaves it empty and returns false.
    fn collect_from_layout(&mut self, slot: u32) -> bool {
        self.subtree.clear();
        let Some(layout) = self.layout.get_mut() else { return false };
        self.subtree.extend(layout.subtree(&self.siblings, slot));
        layout.upkeep += self.subtree.len();
        true
    }

    fn drop_layout_if_dear(&mut self) {
        // A new one walks the nodes twice, and skims all slots.
        let most = LEAST_UPKEEP_TO_DROP.max(2 * self.len + self.siblings.parents.len() / 8);
        if let Some(layout) = self.layout.get().filter(|layout| layout.upkeep > most) {
            self.next_version = layout.order.version + 1;
            self.layout.take();
        }
    }
}
