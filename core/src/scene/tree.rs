//! The hierarchy, kept three ways at once. An edit costs time for the subtree that it moves.

use super::levels::Levels;
use super::order::{Gap, TreeOrder};
use super::siblings::{EARLIER, LATER, NONE, Siblings};

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub(super) siblings: Siblings,
    pub(super) levels: Levels,
    pub(crate) order: TreeOrder,
    /// The nodes being moved, in tree order.
    subtree: Vec<u32>,
}

impl Tree {
    pub(super) fn add(&mut self, slot: u32, parent: u32) {
        self.siblings.reset(slot);
        self.siblings.link(slot, parent, 0);
        self.order.insert(self.gap_for(slot), slot);
        self.levels.set_depth(slot, self.depth_under(parent));
    }

    /// Takes out a node and its descendants, and returns them.
    pub(super) fn remove(&mut self, slot: u32) -> &[u32] {
        self.collect(slot);
        self.detach(slot);
        self.subtree.iter().for_each(|&slot| self.levels.set_depth(slot, NONE));
        &self.subtree
    }

    /// Moves a node, which arrives anew among its siblings. False if that would make a cycle.
    pub(super) fn relink(&mut self, slot: u32, parent: u32, local_z: i32) -> bool {
        if (parent, local_z) == (self.parent(slot), self.siblings.local_z(slot)) {
            return true;
        }
        self.collect(slot);
        if self.subtree.contains(&parent) {
            return false;
        }
        self.detach(slot);
        self.siblings.link(slot, parent, local_z);
        let (old_depth, new_depth) = (self.levels.depth(slot), self.depth_under(parent));
        let mut gap = self.gap_for(slot);
        for &moved in &self.subtree {
            gap = self.order.insert(gap, moved);
            if old_depth != new_depth {
                self.levels.set_depth(moved, self.levels.depth(moved) - old_depth + new_depth);
            }
        }
        true
    }

    pub(super) fn parent(&self, slot: u32) -> u32 {
        self.siblings.parents[slot as usize]
    }

    fn collect(&mut self, slot: u32) {
        let [first, last] = [EARLIER, LATER].map(|side| self.siblings.subtree_end(slot, side));
        self.subtree.clear();
        self.subtree.extend(self.order.range(first, last));
    }

    fn detach(&mut self, slot: u32) {
        self.siblings.unlink(slot);
        self.subtree.iter().for_each(|&slot| self.order.remove(slot));
    }

    fn depth_under(&self, parent: u32) -> u32 {
        if parent == NONE { 0 } else { self.levels.depth(parent) + 1 }
    }

    /// Where a freshly linked node goes: children below z 0, their parent, the other children.
    fn gap_for(&self, slot: u32) -> Gap {
        let Self { siblings, order, .. } = self;
        let parent = self.parent(slot);
        let is_behind = |slot| siblings.local_z(slot) < 0;
        let adjoins = |&other: &u32| parent == NONE || is_behind(other) == is_behind(slot);
        let neighbour = |side| siblings.neighbour(slot, side).filter(adjoins);
        match neighbour(EARLIER) {
            Some(earlier) => order.after(siblings.subtree_end(earlier, LATER)),
            None if parent == NONE => Gap::FIRST,
            None if !is_behind(slot) => order.after(parent),
            None => {
                let later = neighbour(LATER).map(|later| siblings.subtree_end(later, EARLIER));
                order.before(later.unwrap_or(parent))
            }
        }
    }
}
