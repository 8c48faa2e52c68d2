//! Walks over the links between nodes. None of them needs a stack, however deep the tree.

use std::iter::successors;

use super::children::{Children, EARLIER, LATER, link_target};

impl Children {
    /// The children of `parent`, in order. With `NONE`, the nodes at the top level.
    pub(crate) fn of(&self, parent: u32) -> impl Iterator<Item = u32> {
        successors(self.outermost_child(parent, EARLIER), |&slot| self.neighbour(slot, LATER))
    }

    /// The node that is drawn first (`EARLIER`) or last (`LATER`) in the subtree of `slot`.
    pub(super) fn subtree_end(&self, mut slot: u32, side: usize) -> u32 {
        let is_on_side = |&child: &u32| self.is_behind(child) == (side == EARLIER);
        while let Some(child) = self.outermost_child(slot, side).filter(is_on_side) {
            slot = child;
        }
        slot
    }

    /// Whether `slot` is `root` or one of its descendants.
    ///
    /// A descendant is fewer levels below `root` than the subtree has nodes. So the walk up from
    /// `slot` goes in step with a walk over that subtree, and stops with the shorter one.
    pub(super) fn is_within(&self, slot: u32, root: u32) -> bool {
        self.ancestry(slot).zip(self.parents_first(root)).any(|(ancestor, _)| ancestor == root)
    }

    /// The subtree of `root`, each node before its descendants.
    pub(super) fn parents_first(&self, root: u32) -> impl Iterator<Item = u32> {
        successors(Some(root), move |&slot| {
            let mut finished = self.ancestry(slot).take_while(|&slot| slot != root);
            let child = self.outermost_child(slot, EARLIER);
            child.or_else(|| finished.find_map(|slot| self.neighbour(slot, LATER)))
        })
    }

    /// The subtree of `root` in tree order.
    pub(super) fn in_order(&self, root: u32) -> impl Iterator<Item = u32> {
        let start = |slot| self.subtree_end(slot, EARLIER);
        let after_subtree = move |slot| {
            let is_behind = self.is_behind(slot);
            let later = self.neighbour(slot, LATER).filter(|&it| self.is_behind(it) == is_behind);
            later.map(start).or(is_behind.then(|| self.parents[slot as usize]))
        };
        successors(Some(start(root)), move |&slot| {
            let mut finished = self.ancestry(slot).take_while(|&slot| slot != root);
            self.first_child_in_front(slot).map(start).or_else(|| finished.find_map(after_subtree))
        })
    }

    /// `slot`, its parent, and so on.
    fn ancestry(&self, slot: u32) -> impl Iterator<Item = u32> {
        successors(link_target(slot), |&slot| link_target(self.parents[slot as usize]))
    }
}
