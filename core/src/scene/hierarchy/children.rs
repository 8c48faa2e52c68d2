//! Each node's children, ordered by local z and then by arrival.
//!
//! Most nodes have a z of 0. Those children of one parent form a linked list, which takes one more
//! in constant time. The others form a treap, so that a parent of a million takes one more at any z
//! in logarithmic time. Neither allocates.

use std::iter::successors;

use frameweave_jobs::Random;

use super::arrivals::{Arrivals, SavedPlace};
use crate::scene::pages::Renumbering;
use crate::scene::prefetch::prefetch_row;

pub(crate) const NONE: u32 = u32::MAX;
pub(super) const EARLIER: usize = 0;
pub(super) const LATER: usize = 1;

/// Where one parent's children are found.
#[derive(Clone, Copy, Debug)]
struct Roots {
    /// The first of those with a z of 0.
    list: u32,
    treap: u32,
}

#[derive(Clone, Copy, Debug)]
struct Links {
    children: Roots,
    /// This node's parent in the treap of its siblings.
    up: u32,
    /// By `EARLIER` and `LATER`: this node's subtrees in the treap, or its neighbours in the list.
    /// The list's first node has the last as its earlier one, but the last has no later one.
    down: [u32; 2],
    local_z: i32,
}

const CHILDLESS: Roots = Roots { list: NONE, treap: NONE };
const UNLINKED: Links = Links { children: CHILDLESS, up: NONE, down: [NONE; 2], local_z: 0 };

#[derive(Debug)]
pub(crate) struct Children {
    links: Vec<Links>,
    /// Each node's parent, or `NONE` for a node at the top level.
    pub(super) parents: Vec<u32>,
    top_level: Roots,
    pub(in crate::scene) arrivals: Arrivals,
}

impl Default for Children {
    fn default() -> Self {
        Self {
            links: Vec::new(),
            parents: Vec::new(),
            top_level: CHILDLESS,
            arrivals: Arrivals::default(),
        }
    }
}

impl Children {
    /// Makes `slot` a node with no relatives.
    pub(super) fn reset(&mut self, slot: u32) {
        if slot as usize >= self.links.len() {
            self.links.resize(slot as usize + 1, UNLINKED);
            self.parents.resize(slot as usize + 1, NONE);
        }
        *self.at(slot) = UNLINKED;
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: u32) {
        prefetch_row(&self.links, slot);
        prefetch_row(&self.parents, slot);
    }

    pub(crate) fn local_z(&self, slot: u32) -> i32 {
        self.get(slot).local_z
    }

    /// Adds `slot` after all children of `parent` whose z is not higher. Returns the number of
    /// siblings that it searched.
    pub(super) fn link(&mut self, slot: u32, parent: u32, local_z: i32) -> usize {
        self.arrivals.stamp(slot);
        (self.parents[slot as usize], self.at(slot).local_z) = (parent, local_z);
        if local_z == 0 {
            self.append_to_list(slot, parent);
            return 1;
        }
        self.add_to_treap(slot, |children, other| local_z >= children.local_z(other))
    }

    /// Adds `slot` where its saved z and arrival put it among its siblings. `hint` is one that
    /// arrived earlier, from which the search starts.
    pub(super) fn link_as_saved(&mut self, slot: u32, place: SavedPlace, hint: Option<u32>) {
        let SavedPlace { parent, local_z, arrival } = place;
        self.arrivals.set(slot, arrival);
        (self.parents[slot as usize], self.at(slot).local_z) = (parent, local_z);
        if local_z != 0 {
            self.add_to_treap(slot, |children, other| {
                (local_z, arrival) >= (children.local_z(other), children.arrivals.of(other))
            });
            return;
        }
        let Some(next) = self.first_to_arrive_after(parent, arrival, hint) else {
            return self.append_to_list(slot, parent);
        };
        let earlier = std::mem::replace(&mut self.at(next).down[EARLIER], slot);
        self.at(slot).down = [earlier, next];
        if self.roots(parent).list == next {
            self.roots_mut(parent).list = slot;
        } else {
            self.at(earlier).down[LATER] = slot;
        }
    }

    /// It names the parent by slot.
    pub(in crate::scene) fn place_of(&self, slot: u32) -> SavedPlace {
        let (parent, local_z) = (self.parents[slot as usize], self.local_z(slot));
        SavedPlace { parent, local_z, arrival: self.arrivals.of(slot) }
    }

    /// The node before `slot` in its list, or else any node.
    pub(in crate::scene) fn hint_for(&self, slot: u32) -> u32 {
        self.get(slot).down[EARLIER]
    }

    /// Searches a list from both ends at once, since most nodes that come back are near its end.
    fn first_to_arrive_after(&self, parent: u32, arrival: u64, hint: Option<u32>) -> Option<u32> {
        let is_later = |slot| self.arrivals.of(slot) > arrival;
        let mut back = self.end_of_list(parent, LATER).filter(|&last| is_later(last))?;
        let mut front = hint.unwrap_or(self.roots(parent).list);
        while !is_later(front) {
            if !is_later(self.get(back).down[EARLIER]) {
                return Some(back);
            }
            (front, back) = (self.get(front).down[LATER], self.get(back).down[EARLIER]);
        }
        Some(front)
    }

    fn add_to_treap(&mut self, slot: u32, follows: impl Fn(&Self, u32) -> bool) -> usize {
        let mut steps = 0;
        let treap = self.roots(self.parents[slot as usize]).treap;
        let (mut up, mut side, mut next) = (NONE, EARLIER, treap);
        while next != NONE {
            (up, side) = (next, usize::from(follows(self, next)));
            next = self.get(up).down[side];
            steps += 1;
        }
        self.hang(slot, up, side, [NONE; 2]);
        while self.get(slot).up != NONE && priority(slot) > priority(self.get(slot).up) {
            self.rotate_up(slot);
        }
        steps
    }

    /// Links all children of `parent` anew, in linear time. They come in order, each after its z.
    pub(super) fn relink_all(&mut self, parent: u32, sorted: impl Iterator<Item = (i32, u32)>) {
        *self.roots_mut(parent) = CHILDLESS;
        let mut last = NONE;
        for (local_z, slot) in sorted {
            self.arrivals.stamp(slot);
            self.at(slot).local_z = local_z;
            if local_z == 0 {
                self.append_to_list(slot, parent);
                continue;
            }
            // Each node is the latest so far. It climbs the treap's later edge to where its
            // priority fits, and takes what it has passed as its earlier subtree.
            let (mut up, mut passed) = (last, NONE);
            while up != NONE && priority(up) < priority(slot) {
                (up, passed) = (self.get(up).up, up);
            }
            self.hang(slot, up, LATER, [passed, NONE]);
            if passed != NONE {
                self.at(passed).up = slot;
            }
            last = slot;
        }
    }

    pub(super) fn unlink(&mut self, slot: u32) {
        if self.local_z(slot) == 0 {
            return self.remove_from_list(slot);
        }
        let below = |children: &Self| children.get(slot).down.into_iter().filter(|&s| s != NONE);
        while let Some(successor) = below(self).max_by_key(|&slot| priority(slot)) {
            self.rotate_up(successor);
        }
        *self.link_to(slot) = NONE;
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        let roots = |it: Roots| Roots { list: pages.slot(it.list), treap: pages.slot(it.treap) };
        pages.move_rows(&mut self.links, UNLINKED);
        pages.move_rows(&mut self.parents, NONE);
        self.arrivals.renumber(pages);
        self.parents.iter_mut().for_each(|parent| *parent = pages.slot(*parent));
        for Links { children, up, down, .. } in &mut self.links {
            (*children, *up, *down) =
                (roots(*children), pages.slot(*up), down.map(|it| pages.slot(it)));
        }
        self.top_level = roots(self.top_level);
    }

    /// The sibling just before or just after `slot`.
    pub(super) fn neighbour(&self, slot: u32, side: usize) -> Option<u32> {
        let (Links { down, local_z, .. }, parent) = (self.get(slot), self.parents[slot as usize]);
        if local_z == 0 {
            let is_linked = |&it: &u32| side == LATER || self.get(it).down[LATER] == slot;
            return link_target(down[side])
                .filter(is_linked)
                .or_else(|| self.beside_list(parent, side));
        }
        let in_treap = self.neighbour_in_treap(slot, side);
        let passes_zero =
            !self.lies_on(slot, side) && in_treap.is_none_or(|it| self.lies_on(it, side));
        passes_zero.then(|| self.end_of_list(parent, 1 - side)).flatten().or(in_treap)
    }

    /// The first (`EARLIER`) or last (`LATER`) child of `parent`.
    pub(super) fn outermost_child(&self, parent: u32, side: usize) -> Option<u32> {
        let in_treap = self.outermost(self.roots(parent).treap, side);
        let beyond_list = in_treap.filter(|&child| self.lies_on(child, side));
        beyond_list.or_else(|| self.end_of_list(parent, side)).or(in_treap)
    }

    /// The first child that is drawn after its parent, which is the first with a z of 0 or more.
    pub(super) fn first_child_in_front(&self, parent: u32) -> Option<u32> {
        self.end_of_list(parent, EARLIER).or_else(|| self.beside_list(parent, LATER))
    }

    pub(super) fn has_any(&self, parent: u32) -> bool {
        let Roots { list, treap } = self.roots(parent);
        list != NONE || treap != NONE
    }

    /// Whether the node is drawn before its parent.
    pub(super) fn is_behind(&self, slot: u32) -> bool {
        self.local_z(slot) < 0
    }

    fn append_to_list(&mut self, slot: u32, parent: u32) {
        let last = match self.roots(parent).list {
            NONE => {
                self.roots_mut(parent).list = slot;
                slot
            }
            first => std::mem::replace(&mut self.at(first).down[EARLIER], slot),
        };
        self.at(last).down[LATER] = slot;
        self.at(slot).down = [last, NONE];
    }

    fn remove_from_list(&mut self, slot: u32) {
        let ([earlier, later], parent) = (self.get(slot).down, self.parents[slot as usize]);
        if self.get(earlier).down[LATER] == slot {
            self.at(earlier).down[LATER] = later;
        } else {
            self.roots_mut(parent).list = later;
        }
        if let Some(next) = link_target(later).or_else(|| link_target(self.roots(parent).list)) {
            self.at(next).down[EARLIER] = earlier;
        }
    }

    fn end_of_list(&self, parent: u32, side: usize) -> Option<u32> {
        let first = link_target(self.roots(parent).list)?;
        Some(if side == EARLIER { first } else { self.get(first).down[EARLIER] })
    }

    /// The child whose z is nearest to 0 on one side of it.
    fn beside_list(&self, parent: u32, side: usize) -> Option<u32> {
        let nearer =
            |&child: &u32| link_target(self.get(child).down[usize::from(self.is_behind(child))]);
        let search = successors(link_target(self.roots(parent).treap), nearer);
        search.filter(|&child| self.lies_on(child, side)).last()
    }

    /// Whether a node of the treap lies on this side of the list.
    fn lies_on(&self, slot: u32, side: usize) -> bool {
        self.is_behind(slot) == (side == EARLIER)
    }

    fn neighbour_in_treap(&self, mut slot: u32, side: usize) -> Option<u32> {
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

    /// The first (`EARLIER`) or last (`LATER`) node of the treap at `root`.
    fn outermost(&self, root: u32, side: usize) -> Option<u32> {
        successors(link_target(root), |&slot| link_target(self.get(slot).down[side])).last()
    }

    /// Makes `slot` a subtree of `up`, or with `NONE` the treap's root.
    fn hang(&mut self, slot: u32, up: u32, side: usize, down: [u32; 2]) {
        *self.at(slot) = Links { up, down, ..self.get(slot) };
        match up {
            NONE => self.roots_mut(self.parents[slot as usize]).treap = slot,
            _ => self.at(up).down[side] = slot,
        }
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
            NONE => &mut self.roots_mut(self.parents[slot as usize]).treap,
            up => {
                let down = &mut self.at(up).down;
                &mut down[usize::from(down[LATER] == slot)]
            }
        }
    }

    fn roots(&self, parent: u32) -> Roots {
        if parent == NONE { self.top_level } else { self.get(parent).children }
    }

    fn roots_mut(&mut self, parent: u32) -> &mut Roots {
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
pub(super) fn link_target(slot: u32) -> Option<u32> {
    (slot != NONE).then_some(slot)
}

/// A node's priority in its treap. It is a hash of the slot, so it needs no storage. Only the
/// treap's balance depends on it, so a renumbering does no harm.
fn priority(slot: u32) -> u64 {
    Random::new(0, slot.into()).bits()
}
