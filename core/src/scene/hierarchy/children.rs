//! Each node's children, ordered by local z and then by arrival.
//!
//! The children of one parent form a treap, so that a parent of a million takes one more, at any
//! z, in logarithmic time and with no allocation.

use std::iter::successors;

use frameweave_jobs::Random;

pub(in crate::scene) const NONE: u32 = u32::MAX;
pub(in crate::scene) const EARLIER: usize = 0;
pub(in crate::scene) const LATER: usize = 1;

#[derive(Clone, Copy, Debug)]
struct Links {
    /// The root of the treap of this node's children.
    children: u32,
    /// This node's place in the treap of its siblings.
    up: u32,
    down: [u32; 2],
    local_z: i32,
}

const UNLINKED: Links = Links { children: NONE, up: NONE, down: [NONE; 2], local_z: 0 };

#[derive(Debug)]
pub(in crate::scene) struct Children {
    links: Vec<Links>,
    /// `NONE` at the top level.
    pub(in crate::scene) parents: Vec<u32>,
    top_level: u32,
}

impl Default for Children {
    fn default() -> Self {
        Self { links: Vec::new(), parents: Vec::new(), top_level: NONE }
    }
}

impl Children {
    /// Makes `slot` a node with no relatives.
    pub(in crate::scene) fn reset(&mut self, slot: u32) {
        let count = self.links.len().max(slot as usize + 1);
        self.links.resize(count, UNLINKED);
        self.parents.resize(count, NONE);
        *self.at(slot) = UNLINKED;
    }

    pub(in crate::scene) fn local_z(&self, slot: u32) -> i32 {
        self.get(slot).local_z
    }

    /// Adds `slot` after all children of `parent` whose z is not higher.
    pub(in crate::scene) fn link(&mut self, slot: u32, parent: u32, local_z: i32) {
        self.parents[slot as usize] = parent;
        let (mut up, mut side, mut next) = (NONE, EARLIER, *self.root(parent));
        while next != NONE {
            (up, side) = (next, usize::from(local_z >= self.local_z(next)));
            next = self.get(up).down[side];
        }
        *self.at(slot) = Links { up, down: [NONE; 2], local_z, ..self.get(slot) };
        *if up == NONE { self.root(parent) } else { &mut self.at(up).down[side] } = slot;
        while self.get(slot).up != NONE && priority(slot) > priority(self.get(slot).up) {
            self.rotate_up(slot);
        }
    }

    pub(in crate::scene) fn unlink(&mut self, slot: u32) {
        let below = |children: &Self| children.get(slot).down.into_iter().filter(|&s| s != NONE);
        while let Some(heir) = below(self).max_by_key(|&slot| priority(slot)) {
            self.rotate_up(heir);
        }
        *self.link_to(slot) = NONE;
    }

    /// The sibling just before or just after `slot`.
    pub(in crate::scene) fn neighbour(&self, mut slot: u32, side: usize) -> Option<u32> {
        self.outermost(self.get(slot).down[side], 1 - side).or_else(|| {
            loop {
                let up = some(self.get(slot).up)?;
                if self.get(up).down[side] != slot {
                    return Some(up);
                }
                slot = up;
            }
        })
    }

    /// In order. `NONE` stands for the top level.
    pub(in crate::scene) fn of(&self, parent: u32) -> impl Iterator<Item = u32> {
        let root = if parent == NONE { self.top_level } else { self.get(parent).children };
        std::iter::successors(self.outermost(root, EARLIER), |&slot| self.neighbour(slot, LATER))
    }

    /// The first or last node to be drawn of the subtree of `slot`.
    pub(in crate::scene) fn subtree_end(&self, mut slot: u32, side: usize) -> u32 {
        let is_on_side = |&child: &u32| self.is_behind(child) == (side == EARLIER);
        while let Some(child) = self.outermost(self.get(slot).children, side).filter(is_on_side) {
            slot = child;
        }
        slot
    }

    /// Whether it is drawn before its parent.
    pub(in crate::scene) fn is_behind(&self, slot: u32) -> bool {
        self.local_z(slot) < 0
    }

    /// Whether `slot` is `root` or below it, in time for its depth or the subtree, whichever is less.
    pub(in crate::scene) fn is_within(&self, slot: u32, root: u32) -> bool {
        self.ancestry(slot).zip(self.parents_first(root)).any(|(ancestor, _)| ancestor == root)
    }

    pub(in crate::scene) fn top_level(&self) -> impl Iterator<Item = u32> {
        successors(self.outermost(self.top_level, EARLIER), |&slot| self.neighbour(slot, LATER))
    }

    /// The subtree of `root`, each node before its descendants.
    pub(in crate::scene) fn parents_first(&self, root: u32) -> impl Iterator<Item = u32> {
        successors(Some(root), move |&slot| {
            let mut finished = self.ancestry(slot).take_while(|&slot| slot != root);
            let child = self.outermost(self.get(slot).children, EARLIER);
            child.or_else(|| finished.find_map(|slot| self.neighbour(slot, LATER)))
        })
    }

    /// The subtree of `root` in tree order.
    pub(in crate::scene) fn in_order(&self, root: u32) -> impl Iterator<Item = u32> {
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
        successors(some(slot), |&slot| some(self.parents[slot as usize]))
    }

    fn first_child_in_front(&self, slot: u32) -> Option<u32> {
        let nearer = |&child: &u32| some(self.get(child).down[usize::from(self.is_behind(child))]);
        let search = successors(some(self.get(slot).children), nearer);
        search.filter(|&child| !self.is_behind(child)).last()
    }

    fn outermost(&self, root: u32, side: usize) -> Option<u32> {
        successors(some(root), |&slot| some(self.get(slot).down[side])).last()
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

fn some(slot: u32) -> Option<u32> {
    (slot != NONE).then_some(slot)
}

fn priority(slot: u32) -> u64 {
    Random::new(0, slot.into()).bits()
}
