//! Giving many nodes a new local z at once, as a game does that sorts its sprites by height.
//!
//! Moving one node searches its siblings, and among many of them each step of that search misses
//! the cache. Once the searches since the last transform update have cost about as much as a pass
//! over the scene, further moves are only noted. Their siblings are then sorted once.

use std::mem::take;
use std::ops::Range;

use super::children::{Children, NONE};
use crate::limits::MAX_NODES;

/// Fewer steps of searching than this are never worth a sort.
const LEAST_STEPS_TO_DEFER: usize = 1 << 14;

#[derive(Debug, Default)]
pub(super) struct Reorders {
    /// The steps that searches have taken since the last sort or transform update.
    steps: usize,
    /// The sorts since the last transform update. Each doubles the steps that the next must wait
    /// for, so that code which reads the order between its edits does not sort again and again.
    sorts: u32,
    /// The nodes that have a new z and are still in their old place, each once.
    deferred: Vec<u32>,
    /// By slot: 0, or for a deferred node a number that rises with each move.
    arrivals: Vec<u64>,
    /// By slot: the new z of a deferred node.
    new_z: Vec<i32>,
    last_arrival: u64,
    /// The children that the last sort has put in order, each after its z and its arrival.
    siblings: Vec<(i32, u64, u32)>,
    /// Each parent of those, with its part of `siblings`. Sorted by parent.
    parents: Vec<(u32, Range<usize>)>,
    /// What `walk` has yet to list, last first: nodes, each with whether its subtree is meant.
    stack: Vec<(u32, bool)>,
}

impl Reorders {
    pub(super) fn count_search(&mut self, steps: usize) {
        self.steps += steps;
    }

    pub(super) fn restart_count(&mut self) {
        (self.steps, self.sorts) = (0, 0);
    }

    pub(super) fn are_worth_deferring(&self, nodes: usize) -> bool {
        self.steps.unbounded_shr(self.sorts) > nodes.max(LEAST_STEPS_TO_DEFER)
    }

    pub(super) fn defer(&mut self, children: &Children, slot: u32, local_z: i32) {
        self.arrivals.resize(children.parents.len(), 0);
        self.new_z.resize(children.parents.len(), 0);
        let is_deferred = self.arrivals[slot as usize] != 0;
        if local_z == if is_deferred { self.new_z[slot as usize] } else { children.local_z(slot) } {
            return;
        }
        self.new_z[slot as usize] = local_z;
        self.last_arrival += 1;
        self.arrivals[slot as usize] = self.last_arrival;
        if !is_deferred {
            self.deferred.push(slot);
        }
    }

    /// Moves the deferred nodes to where moving each at once would have left them. Returns whether
    /// there were any.
    pub(super) fn sort(&mut self, children: &mut Children) -> bool {
        self.siblings.clear();
        self.parents.clear();
        (self.steps, self.sorts) = (0, self.sorts + 1);
        for slot in self.deferred.drain(..) {
            // Sorting one parent's children clears the arrivals of them all.
            if self.arrivals[slot as usize] == 0 {
                continue;
            }
            let (parent, start) = (children.parents[slot as usize], self.siblings.len());
            self.siblings.extend(children.of(parent).zip(0..).map(|(sibling, place)| {
                match take(&mut self.arrivals[sibling as usize]) {
                    0 => (children.local_z(sibling), place, sibling),
                    arrival => (self.new_z[sibling as usize], MAX_NODES as u64 + arrival, sibling),
                }
            }));
            let siblings = &mut self.siblings[start..];
            siblings.sort_unstable_by_key(|&(local_z, arrival, _)| (local_z, arrival));
            children.relink_all(parent, siblings.iter().map(|&(local_z, _, it)| (local_z, it)));
            self.parents.push((parent, start..self.siblings.len()));
        }
        self.parents.sort_unstable_by_key(|(parent, _)| *parent);
        !self.parents.is_empty()
    }

    /// All nodes in tree order, straight after a sort. It reads the sorted siblings from their list,
    /// because each step through their links would wait for memory.
    pub(super) fn walk(&mut self, children: &Children) -> impl Iterator<Item = u32> {
        self.push_children(children, NONE);
        std::iter::from_fn(move || {
            loop {
                match self.stack.pop()? {
                    (slot, true) if children.has_any(slot) => self.push_children(children, slot),
                    (slot, _) => return Some(slot),
                }
            }
        })
    }

    /// Pushes the subtrees of the children of `parent`, and the parent in its place among them.
    fn push_children(&mut self, children: &Children, parent: u32) {
        let Self { siblings, parents, stack, .. } = self;
        let start = stack.len();
        match parents.binary_search_by_key(&parent, |(parent, _)| *parent) {
            Ok(index) => {
                let sorted = &siblings[parents[index].1.clone()];
                stack.extend(sorted.iter().map(|&(.., child)| (child, true)));
            }
            Err(_) => stack.extend(children.of(parent).map(|child| (child, true))),
        }
        if parent != NONE {
            let behind = stack[start..].partition_point(|&(child, _)| children.is_behind(child));
            stack.insert(start + behind, (parent, false));
        }
        stack[start..].reverse();
    }
}
