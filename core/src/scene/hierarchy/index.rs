//! An index of the hierarchy: all nodes in tree order, and by depth. The frame's passes read it, so
//! that they never walk the links.

use super::by_depth::ByDepth;
use super::children::{Children, EARLIER, LATER, NONE};
use super::tree_order::{Gap, TreeOrder};

#[derive(Debug)]
pub(super) struct HierarchyIndex {
    pub(super) levels: ByDepth,
    pub(super) order: TreeOrder,
    /// How many nodes the edits since the last transform update have walked or moved.
    pub(super) upkeep: usize,
}

impl HierarchyIndex {
    /// Builds the index from the links. The tree order's version starts at `version`.
    pub(super) fn of(children: &Children, version: u64) -> Self {
        let mut depths = vec![NONE; children.parents.len()];
        for root in children.of(NONE) {
            depths[root as usize] = 0;
            for slot in children.parents_first(root).skip(1).map(|slot| slot as usize) {
                depths[slot] = depths[children.parents[slot] as usize] + 1;
            }
        }
        // Going by slot appends each level's pages in order, so that none has to be shifted.
        let mut levels = ByDepth::default();
        for ((slot, depth), &parent) in (0..).zip(depths).zip(&children.parents) {
            levels.set_depth(slot, parent, depth);
        }
        let in_order = children.of(NONE).flat_map(|root| children.in_order(root));
        let order = TreeOrder::new(version, in_order);
        Self { levels, order, upkeep: 0 }
    }

    /// The subtree of `slot` in tree order.
    pub(super) fn subtree(&self, children: &Children, slot: u32) -> impl Iterator<Item = u32> {
        self.order.range(children.subtree_end(slot, EARLIER), children.subtree_end(slot, LATER))
    }

    /// Adds a node that has just been linked.
    pub(super) fn add(&mut self, children: &Children, slot: u32) {
        let parent = children.parents[slot as usize];
        let depth = self.depth_under(parent);
        let gap = self.gap_for(children, slot, depth);
        self.order.insert(gap, slot);
        self.upkeep += self.levels.set_depth(slot, parent, depth);
    }

    pub(super) fn remove(&mut self, subtree: &[u32]) {
        for &slot in subtree {
            self.order.remove(slot);
            self.levels.set_depth(slot, NONE, NONE);
        }
    }

    /// Moves the subtree of `slot`, which has just been relinked. `subtree` lists it in tree order.
    pub(super) fn relocate(&mut self, children: &Children, slot: u32, subtree: &[u32]) {
        subtree.iter().for_each(|&moved| self.order.remove(moved));
        let old_depth = self.levels.depth(slot);
        let new_depth = self.depth_under(children.parents[slot as usize]);
        let mut gap = self.gap_for(children, slot, new_depth);
        for &moved in subtree {
            gap = self.order.insert(gap, moved);
            if old_depth != new_depth || moved == slot {
                let depth = self.levels.depth(moved) - old_depth + new_depth;
                self.upkeep +=
                    self.levels.set_depth(moved, children.parents[moved as usize], depth);
            }
        }
    }

    fn depth_under(&self, parent: u32) -> u32 {
        if parent == NONE { 0 } else { self.levels.depth(parent) + 1 }
    }

    /// Finds the place in the tree order for a node that has just been linked. That order is: the
    /// children with a negative z, their parent, then its other children.
    fn gap_for(&mut self, children: &Children, slot: u32, depth: u32) -> Gap {
        let Self { levels, order, upkeep } = self;
        let (parent, is_behind) = (children.parents[slot as usize], children.is_behind(slot));
        let adjoins = |&other: &u32| parent == NONE || children.is_behind(other) == is_behind;
        let mut nearest = |side| {
            let sibling = children.neighbour(slot, side).filter(adjoins)?;
            let end = children.subtree_end(sibling, 1 - side);
            if end != sibling {
                *upkeep += (levels.depth(end) - depth) as usize;
            }
            Some(end)
        };
        match nearest(EARLIER) {
            Some(earlier) => order.after(earlier),
            None if parent == NONE => Gap::FIRST,
            None if !is_behind => order.after(parent),
            None => order.before(nearest(LATER).unwrap_or(parent)),
        }
    }
}
