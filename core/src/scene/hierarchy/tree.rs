//! The links between nodes, and an index of them for the frame's passes.
//!
//! Each edit updates the index, which takes time in proportion to the subtree that it moves. Once
//! that adds up to more than a rebuild would cost, the index is dropped, and the next reader builds
//! a new one. So all edits between two transform updates cost at most a few passes over the scene,
//! even if each one moves every node.

use std::sync::OnceLock;

use super::arrivals::{Arrivals, SavedPlace};
use super::by_depth::ByDepth;
use super::children::{Children, NONE};
use super::index::HierarchyIndex;
use super::reorders::Reorders;
use super::tree_order::TreeOrder;
use crate::scene::pages::Renumbering;

/// The index is never dropped for less upkeep than this, because rebuilding it allocates.
const LEAST_UPKEEP_TO_DROP: usize = 1 << 16;

#[derive(Debug)]
pub(super) struct Tree {
    pub(super) children: Children,
    index: OnceLock<HierarchyIndex>,
    len: usize,
    /// The version that a rebuilt tree order starts at. It is above all earlier ones, so that the
    /// visit notices the change.
    next_version: u64,
    /// Scratch space for the nodes that an edit moves or removes, in tree order.
    subtree: Vec<u32>,
    reorders: Reorders,
}

impl Default for Tree {
    fn default() -> Self {
        let children = Children::default();
        let index = HierarchyIndex::of(&children, 0).into();
        let (subtree, reorders) = Default::default();
        Self { children, index, len: 0, next_version: 0, subtree, reorders }
    }
}

impl Tree {
    pub(super) fn add(&mut self, slot: u32, parent: u32) {
        self.len += 1;
        self.children.reset(slot);
        self.children.link(slot, parent, 0);
        if let Some(index) = self.index.get_mut() {
            index.add(&self.children, slot);
        }
        self.drop_index_if_costly();
    }

    /// Takes out a node and its descendants, and returns them.
    pub(super) fn remove(&mut self, slot: u32) -> &[u32] {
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

    /// Gives a node a new parent or local z. It goes after the siblings that already have that z.
    /// Returns false, and changes nothing, if that would make a cycle.
    pub(super) fn relink(&mut self, slot: u32, parent: u32, local_z: i32) -> bool {
        if (parent, local_z) == (self.parent(slot), self.children.local_z(slot)) {
            return true;
        }
        if parent != self.parent(slot) && self.children.is_within(parent, slot) {
            return false;
        }
        self.collect_subtree(slot);
        self.drop_index_if_costly();
        self.children.unlink(slot);
        self.reorders.count_search(self.children.link(slot, parent, local_z));
        if let Some(index) = self.index.get_mut() {
            index.relocate(&self.children, slot, &self.subtree);
        }
        true
    }

    /// Puts a node where a snapshot has it. One that `is_new` is not in the tree yet. The new place
    /// must make no cycle.
    pub(super) fn restore(
        &mut self,
        slot: u32,
        is_new: bool,
        place: SavedPlace,
        hint: Option<u32>,
    ) {
        if is_new {
            self.len += 1;
            self.children.reset(slot);
        } else {
            self.collect_subtree(slot);
            self.children.unlink(slot);
        }
        self.children.link_as_saved(slot, place, hint);
        match self.index.get_mut() {
            Some(index) if is_new => index.add(&self.children, slot),
            Some(index) => index.relocate(&self.children, slot, &self.subtree),
            None => {}
        }
        self.drop_index_if_costly();
    }

    /// Starts to keep the arrivals, unless it has.
    pub(super) fn arrivals(&mut self) -> &mut Arrivals {
        let children = &mut self.children;
        if children.arrivals.last.is_none() {
            let all = Vec::from_iter(children.of(NONE).flat_map(|it| children.parents_first(it)));
            children.arrivals.last = Some(0);
            all.into_iter().for_each(|slot| children.arrivals.stamp(slot));
        }
        &mut children.arrivals
    }

    /// Whether new local z values should now be collected, to be sorted in all at once.
    pub(super) fn defers_reorders(&self) -> bool {
        self.reorders.are_worth_deferring(self.len)
    }

    /// Notes a new local z for a node, which it gets in `sort_deferred`.
    pub(super) fn defer_reorder(&mut self, slot: u32, local_z: i32) {
        self.reorders.defer(&self.children, slot, local_z);
    }

    pub(super) fn sort_deferred(&mut self) {
        if self.reorders.sort(&mut self.children)
            && let Some(index) = self.index.get_mut()
        {
            index.order.refill(self.reorders.walk(&self.children));
        }
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        self.children.renumber(pages);
        (self.subtree, self.reorders) = Default::default();
        self.drop_index();
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: u32) {
        self.children.prefetch(slot);
        if let Some(index) = self.index.get() {
            index.levels.prefetch(slot);
            index.order.prefetch(slot);
        }
    }

    #[inline]
    pub(super) fn parent(&self, slot: u32) -> u32 {
        self.children.parents[slot as usize]
    }

    pub(super) fn depth(&self, slot: u32) -> u32 {
        self.index().levels.depth(slot)
    }

    #[inline]
    pub(super) fn order(&self) -> &TreeOrder {
        &self.index().order
    }

    /// Numbers the blocks, so that [`TreeOrder::rank`] can be called until the next edit.
    pub(super) fn rank_blocks(&mut self) {
        self.index_mut().0.order.rank_blocks();
    }

    /// The nodes by depth and their links, for a pass over the scene. The count of upkeep
    /// starts again from here.
    pub(super) fn levels(&mut self) -> (&mut ByDepth, &Children) {
        self.reorders.restart_count();
        let (index, children) = self.index_mut();
        index.upkeep = 0;
        (&mut index.levels, children)
    }

    #[inline]
    fn index(&self) -> &HierarchyIndex {
        self.index.get_or_init(|| HierarchyIndex::of(&self.children, self.next_version))
    }

    fn index_mut(&mut self) -> (&mut HierarchyIndex, &Children) {
        self.index();
        (self.index.get_mut().expect("the index was just made"), &self.children)
    }

    /// Fills `subtree` from the index. If the index is dropped, leaves it empty and returns false.
    fn collect_subtree(&mut self, slot: u32) -> bool {
        self.subtree.clear();
        let Some(index) = self.index.get_mut() else { return false };
        if self.children.has_any(slot) {
            self.subtree.extend(index.subtree(&self.children, slot));
        } else {
            self.subtree.push(slot);
        }
        index.upkeep += self.subtree.len();
        true
    }

    fn drop_index_if_costly(&mut self) {
        // This is the cost of a rebuild, which walks the nodes twice and skims all slots.
        let most = LEAST_UPKEEP_TO_DROP.max(2 * self.len + self.children.parents.len() / 8);
        if self.index.get().is_some_and(|index| index.upkeep > most) {
            self.drop_index();
        }
    }

    fn drop_index(&mut self) {
        if let Some(index) = self.index.take() {
            self.next_version = index.order.version + 1;
        }
    }
}
