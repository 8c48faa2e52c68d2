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

use by_depth::ByDepth;
use children::Children;
use index::HierarchyIndex;
use tree_order::TreeOrder;

/// A new layout allocates, which is not worth it to save less upkeep than this.
const LEAST_UPKEEP_TO_DROP: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct Hierarchy {
    pub(in crate::scene) children: Children,
    index: OnceLock<HierarchyIndex>,
    len: usize,
    /// Above every version of the dropped layouts' orders.
    next_version: u64,
    /// The nodes being moved, in tree order.
    subtree: Vec<u32>,
}

impl Default for Hierarchy {
    fn default() -> Self {
        let children = Children::default();
        let index = HierarchyIndex::of(&children, 0).into();
        Self { children, index, len: 0, next_version: 0, subtree: Vec::new() }
    }
}

impl Hierarchy {
    pub(in crate::scene) fn add(&mut self, slot: u32, parent: u32) {
        self.len += 1;
        self.children.reset(slot);
        self.children.link(slot, parent, 0);
        if let Some(index) = self.index.get_mut() {
            index.add(&self.children, slot);
        }
        self.drop_index_if_costly();
    }

    /// Takes out a node and its descendants, and returns them.
    pub(in crate::scene) fn remove(&mut self, slot: u32) -> &[u32] {
        if !self.collect_subtree(slot) {
            self.subtree.extend(self.children.in_order(slot));
        }
        self.len -= self.subtree.len();
        self.drop_index_if_costly();
        self.children.unlink(slot);
        if let Some(index) = self.index.get_mut() {
            index.remove(&self.subtree);
        }
        &self.subtree
    }

    /// Moves a node, which arrives anew among its siblings. False if that would make a cycle.
    pub(in crate::scene) fn relink(&mut self, slot: u32, parent: u32, local_z: i32) -> bool {
        if (parent, local_z) == (self.parent(slot), self.children.local_z(slot)) {
            return true;
        }
        if parent != self.parent(slot) && self.children.is_within(parent, slot) {
            return false;
        }
        self.collect_subtree(slot);
        self.drop_index_if_costly();
        self.children.unlink(slot);
        self.children.link(slot, parent, local_z);
        if let Some(index) = self.index.get_mut() {
            index.relocate(&self.children, slot, &self.subtree);
        }
        true
    }

    pub(in crate::scene) fn parent(&self, slot: u32) -> u32 {
        self.children.parents[slot as usize]
    }

    pub(in crate::scene) fn depth(&self, slot: u32) -> u32 {
        self.index().levels.depth(slot)
    }

    #[inline]
    pub(crate) fn order(&self) -> &TreeOrder {
        &self.index().order
    }

    /// Readies [`TreeOrder::rank`], until the next edit.
    pub(crate) fn rank_blocks(&mut self) {
        self.index_mut().0.order.rank_blocks();
    }

    /// The levels and each node's parent, for a pass over the scene.
    pub(in crate::scene) fn levels(&mut self) -> (&mut ByDepth, &[u32]) {
        let (index, children) = self.index_mut();
        index.upkeep = 0;
        (&mut index.levels, &children.parents)
    }

    #[inline]
    fn index(&self) -> &HierarchyIndex {
        self.index.get_or_init(|| HierarchyIndex::of(&self.children, self.next_version))
    }

    fn index_mut(&mut self) -> (&mut HierarchyIndex, &Children) {
        self.index();
        (self.index.get_mut().expect("the index was just made"), &self.children)
    }

    /// Fills `subtree`, or with no layout leaves it empty and returns false.
    fn collect_subtree(&mut self, slot: u32) -> bool {
        self.subtree.clear();
        let Some(index) = self.index.get_mut() else { return false };
        self.subtree.extend(index.subtree(&self.children, slot));
        index.upkeep += self.subtree.len();
        true
    }

    fn drop_index_if_costly(&mut self) {
        // A new one walks the nodes twice, and skims all slots.
        let most = LEAST_UPKEEP_TO_DROP.max(2 * self.len + self.children.parents.len() / 8);
        if let Some(index) = self.index.get().filter(|index| index.upkeep > most) {
            self.next_version = index.order.version + 1;
            self.index.take();
        }
    }
}
