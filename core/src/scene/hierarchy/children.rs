//! Each node's children, ordered by local z and then by arrival.
//!
//! The children of one parent form a treap, so that a parent of a million takes one more, at any
//! z, in logarithmic time and with no allocation.

use std::iter::successors;

use frameweave_jobs::Random;

pub(crate) const NONE: u32 = u32::MAX;
pub(super) const EARLIER: usize = 0;
pub(super) const LATER: usize = 1;

#[derive(Clone, Copy, Debug)]
struct Links {
    /// The root of the treap of this node's children.
    children: u32,
    /// This node's parent in the treap of its siblings.
    up: u32,
    /// This node's two subtrees in that treap, indexed by `EARLIER` and `LATER`.
    down: [u32; 2],
    local_z: i32,
}

const UNLINKED: Links = Links { children: NONE, up: NONE, down: [NONE; 2], local_z: 0 };

#[derive(Debug)]
pub(crate) struct Children {
    links: Vec<Links>,
    /// Each node's parent, or `NONE` for a node at the top level.
    pub(super) parents: Vec<u32>,
    /// The root of the treap of the nodes at the top level.
    top_level: u32,
}

impl Default for Children {
    fn default() -> Self {
        Self { links: Vec::new(), parents: Vec::new(), top_level: NONE }
    }
}

impl Children {
    /// Makes `slot` a node with no relatives.
    pub(super) fn reset(&mut self, slot: u32) {
        let count = self.links.len().max(slot as usize + 1);
        self.links.resize(count, UNLINKED);
        self.parents.resize(count, NONE);
        *self.at(slot) = UNLINKED;
    }

    pub(crate) fn local_z(&self, slot: u32) -> i32 {
        self.get(slot).local_z
    }

    /// Adds `slot` after all children of `parent` whose z is not higher. Returns the number of
    /// siblings that it searched.
    pub(super) fn link(&mut self, slot: u32, parent: u32, local_z: i32) -> usize {
        self.parents[slot as usize] = parent;
        let mut steps = 0;
        let (mut up, mut side, mut next) = (NONE, EARLIER, *self.root(parent));
        while next != NONE {
            (up, side) = (next, usize::from(local_z >= self.local_z(next)));
            next = self.get(up).down[side];
            steps += 1;
        }
        *self.at(slot) = Links { up, down: [NONE; 2], local_z, ..self.get(slot) };
        *if up == NONE { self.root(parent) } else { &mut self.at(up).down[side] } = slot;
        while self.get(slot).up != NONE && priority(slot) > priority(self.get(slot).up) {
            self.rotate_up(slot);
        }
        steps
    }

    /// Changes a node's z without moving it. Until its siblings are [relinked](Self::relink_all),
    /// they can be listed but not edited.
    pub(super) fn set_local_z_in_place(&mut self, slot: u32, local_z: i32) {
        self.at(slot).local_z = local_z;
    }

    /// Builds the treap of `parent` anew from all its children in order, in linear time.
    pub(super) fn relink_all(&mut self, parent: u32, sorted: impl Iterator<Item = u32>) {
        let mut last = NONE;
        for slot in sorted {
            // Each node is the latest so far. It climbs the treap's later edge to where its
            // priority fits, and takes what it has passed as its earlier subtree.
            let (mut up, mut passed) = (last, NONE);
            while up != NONE && priority(up) < priority(slot) {
                (up, passed) = (self.get(up).up, up);
            }
            *self.at(slot) = Links { up, down: [passed, NONE], ..self.get(slot) };
            *if up == NONE { self.root(parent) } else { &mut self.at(up).down[LATER] } = slot;
            if passed != NONE {
                self.at(passed).up = slot;
            }
            last = slot;
        }
    }

    pub(super) fn unlink(&mut self, slot: u32) {
        let below = |children: &Self| children.get(slot).down.into_iter().filter(|&s| s != NONE);
        while let Some(successor) = below(self).max_by_key(|&slot| priority(slot)) {
            self.rotate_up(successor);
        }
        *self.link_to(slot) = NONE;
    }

    /// The sibling just before or just after `slot`.
    pub(super) fn neighbour(&self, mut slot: u32, side: usize) -> Option<u32> {
        self.outermost(self.get(slot).down[side], 1 - side).or_else(|| {
            loop {
                let up = link_target(self.get(slot).up)?;
                if self.get(up).down[side] != slot {
                    return Some(up);
                }
                slot = up;
            }
        })
    }

    /// The children of `parent`, in order. With `NONE`, the nodes at the top level.
    pub(crate) fn of(&self, parent: u32) -> impl Iterator<Item = u32> {
        let root = if parent == NONE { self.top_level } else { self.get(parent).children };
        std::iter::successors(self.outermost(root, EARLIER), |&slot| self.neighbour(slot, LATER))
    }

    pub(super) fn has_any(&self, parent: u32) -> bool {
        self.get(parent).children != NONE
    }

    /// The node that is drawn first (`EARLIER`) or last (`LATER`) in the subtree of `slot`.
    pub(super) fn subtree_end(&self, mut slot: u32, side: usize) -> u32 {
        let is_on_side = |&child: &u32| self.is_behind(child) == (side == EARLIER);
        while let Some(child) = self.outermost(self.get(slot).children, side).filter(is_on_side) {
            slot = child;
        }
        slot
    }

    /// Whether the node is drawn before its parent.
    pub(super) fn is_behind(&self, slot: u32) -> bool {
        self.local_z(slot) < 0
    }

    /// Whether `slot` is `root` or one of its descendants.
    ///
    /// A descendant is fewer levels below `root` than the subtree has nodes. So the walk up from
    /// `slot` goes in step with a walk over that subtree, and stops with the shorter one.
    pub(super) fn is_within(&self, slot: u32, root: u32) -> bool {
        self.ancestry(slot).zip(self.parents_first(root)).any(|(ancestor, _)| ancestor == root)
    }

    pub(super) fn top_level(&self) -> impl Iterator<Item = u32> {
        successors(self.outermost(self.top_level, EARLIER), |&slot| self.neighbour(slot, LATER))
    }

    /// The subtree of `root`, each node before its descendants.
    pub(super) fn parents_first(&self, root: u32) -> impl Iterator<Item = u32> {
        successors(Some(root), move |&slot| {
            let mut finished = self.ancestry(slot).take_while(|&slot| slot != root);
            let child = self.outermost(self.get(slot).children, EARLIER);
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

    /// The first child that is drawn after its parent, which is the first with a z of 0 or more.
    fn first_child_in_front(&self, slot: u32) -> Option<u32> {
        let nearer =
            |&child: &u32| link_target(self.get(child).down[usize::from(self.is_behind(child))]);
        let search = successors(link_target(self.get(slot).children), nearer);
        search.filter(|&child| !self.is_behind(child)).last()
    }

    /// The first (`EARLIER`) or last (`LATER`) node of the treap at `root`.
    fn outermost(&self, root: u32, side: usize) -> Option<u32> {
        successors(link_target(root), |&slot| link_target(self.get(slot).down[side])).last()
    }

    fn rotate_up(&mut self, slot: u32) {
        let up = self.get(slot).up;
        let side = usize::from(self.get(up).down[LATER] == slot);
        *self.link_to(up) = slot;
        let inner = std::mem::replace(&mut self.at(slot).down[1 - side], up);
        self.at(slot).up = std::mem::replace(&mut self.at(up).up, slot);
        self.at(up).down[side] = inner;
        if inner != NONE {
            self.at(inner).up = up;
        }
    }

    /// The link of the treap that points at `slot`.
    fn link_to(&mut self, slot: u32) -> &mut u32 {
        match self.get(slot).up {
            NONE => self.root(self.parents[slot as usize]),
            up => {
                let down = &mut self.at(up).down;
                &mut down[usize::from(down[LATER] == slot)]
            }
        }
    }

    fn root(&mut self, parent: u32) -> &mut u32 {
        if parent == NONE { &mut self.top_level } else { &mut self.at(parent).children }
    }

    fn get(&self, slot: u32) -> Links {
        self.links[slot as usize]
    }

    fn at(&mut self, slot: u32) -> &mut Links {
        &mut self.links[slot as usize]
    }
}

/// Turns a link into an `Option`, with `None` for `NONE`.
fn link_target(slot: u32) -> Option<u32> {
    (slot != NONE).then_some(slot)
}

/// A node's priority in its treap. It is a hash of the slot, so it needs no storage.
fn priority(slot: u32) -> u64 {
    Random::new(0, slot.into()).bits()
}
