//! What the frame's passes read in place of the tree: its nodes in order, and by depth.

use super::by_depth::ByDepth;
use super::children::{Children, EARLIER, LATER, NONE};
use super::tree_order::{Gap, TreeOrder};

#[derive(Debug)]
pub(in crate::scene) struct HierarchyIndex {
    pub(in crate::scene) levels: ByDepth,
    pub(in crate::scene) order: TreeOrder,
    /// The nodes that edits have walked or moved since the last transform update.
    pub(in crate::scene) upkeep: usize,
}

impl HierarchyIndex {
    /// Its order counts its versions from `version`.
    pub(in crate::scene) fn of(children: &Children, version: u64) -> Self {
        let (mut order, mut gap) = (TreeOrder::new(version), Gap::FIRST);
        let mut depths = vec![NONE; children.parents.len()];
        for root in children.top_level() {
            children.in_order(root).for_each(|slot| gap = order.insert(gap, slot));
            depths[root as usize] = 0;
            for slot in children.parents_first(root).skip(1).map(|slot| slot as usize) {
                depths[slot] = depths[children.parents[slot] as usize] + 1;
            }
        }
        // By slot, so that each level gets its pages in order.
        let mut levels = ByDepth::default();
        (0..).zip(depths).for_each(|(slot, depth)| levels.set_depth(slot, depth));
        Self { levels, order, upkeep: 0 }
    }

    /// The subtree of `slot` in tree order.
    pub(in crate::scene) fn subtree(
        &self,
        children: &Children,
        slot: u32,
    ) -> impl Iterator<Item = u32> {
        self.order.range(children.subtree_end(slot, EARLIER), children.subtree_end(slot, LATER))
    }

    /// Follows the linking of a new node.
    pub(in crate::scene) fn add(&mut self, children: &Children, slot: u32) {
        let depth = self.depth_under(children.parents[slot as usize]);
        let gap = self.gap_for(children, slot, depth);
        self.order.insert(gap, slot);
        self.levels.set_depth(slot, depth);
    }

    pub(in crate::scene) fn remove(&mut self, subtree: &[u32]) {
        for &slot in subtree {
            self.order.remove(slot);
            self.levels.set_depth(slot, NONE);
        }
    }

    /// Follows the relinking of `slot`, whose `subtree` is given in tree order.
    pub(in crate::scene) fn relocate(&mut self, children: &Children, slot: u32, subtree: &[u32]) {
        subtree.iter().for_each(|&moved| self.order.remove(moved));
        let old_depth = self.levels.depth(slot);
        let new_depth = self.depth_under(children.parents[slot as usize]);
        let mut gap = self.gap_for(children, slot, new_depth);
        for &moved in subtree {
            gap = self.order.insert(gap, moved);
            if old_depth != new_depth {
                self.levels.set_depth(moved, self.levels.depth(moved) - old_depth + new_depth);
            }
        }
    }

    fn depth_under(&self, parent: u32) -> u32 {
        if parent == NONE { 0 } else { self.levels.depth(parent) + 1 }
    }

    /// Where a freshly linked node goes: children below z 0, their parent, the other children.
    fn gap_for(&mut self, children: &Children, slot: u32, depth: u32) -> Gap {
        let Self { levels, order, upkeep } = self;
        let (parent, is_behind) = (children.parents[slot as usize], children.is_behind(slot));
        let adjoins = |&other: &u32| parent == NONE || children.is_behind(other) == is_behind;
        let mut nearest = |side| {
            let end =
                children.subtree_end(children.neighbour(slot, side).filter(adjoins)?, 1 - side);
            *upkeep += (levels.depth(end) - depth) as usize;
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
