//! The hierarchy: which node is whose child, and in what order.
//!
//! `children.rs` holds the links, and `walks.rs` follows them. `index.rs` lists the nodes in
//! `tree_order.rs` for the visit, and `by_depth.rs` for the transform update. `tree.rs` keeps the
//! index in step with the links. `reorders.rs` sorts many new local z values in at once, and this
//! file sees to it that no reader finds them unsorted. `arrivals.rs` is for snapshots.

mod arrivals;
mod by_depth;
pub(super) mod children;
mod index;
mod reorders;
mod tree;
pub(super) mod tree_order;
mod walks;

use std::sync::{Mutex, OnceLock, PoisonError};

use arrivals::Arrivals;
pub(super) use arrivals::SavedPlace;
use by_depth::ByDepth;
use children::Children;
use tree::Tree;
use tree_order::TreeOrder;

use super::pages::Renumbering;

const IN_ONE_FIELD: &str = "the tree is in one of the two fields";

/// The tree is in exactly one of the fields. The first reader sorts an unsorted tree and moves it
/// over, which it can do through a shared borrow and with no allocation.
#[derive(Debug)]
pub(crate) struct Hierarchy {
    sorted: OnceLock<Tree>,
    unsorted: Mutex<Option<Tree>>,
}

impl Default for Hierarchy {
    fn default() -> Self {
        Self { sorted: Tree::default().into(), unsorted: Mutex::new(None) }
    }
}

impl Hierarchy {
    pub(super) fn add(&mut self, slot: u32, parent: u32) {
        self.tree_mut().add(slot, parent);
    }

    /// Takes out a node and its descendants, and returns them.
    pub(super) fn remove(&mut self, slot: u32) -> &[u32] {
        self.tree_mut().remove(slot)
    }

    /// Moves a node under `parent`, after the siblings that have its z. Returns false, and changes
    /// nothing, if that would make a cycle.
    pub(super) fn set_parent(&mut self, slot: u32, parent: u32) -> bool {
        let tree = self.tree_mut();
        tree.relink(slot, parent, tree.children.local_z(slot))
    }

    /// With a new z, the node goes after the siblings that already have that z.
    pub(super) fn set_local_z(&mut self, slot: u32, local_z: i32) {
        let unsorted = self.unsorted.get_mut().unwrap_or_else(PoisonError::into_inner);
        if self.sorted.get().is_some_and(Tree::defers_reorders) {
            *unsorted = self.sorted.take();
        }
        match unsorted {
            Some(tree) => tree.defer_reorder(slot, local_z),
            None => {
                let tree = self.tree_mut();
                tree.relink(slot, tree.parent(slot), local_z);
            }
        }
    }

    pub(super) fn restore(
        &mut self,
        slot: u32,
        is_new: bool,
        place: SavedPlace,
        hint: Option<u32>,
    ) {
        self.tree_mut().restore(slot, is_new, place, hint);
    }

    pub(super) fn arrivals(&mut self) -> &mut Arrivals {
        self.tree_mut().arrivals()
    }

    /// Makes the links of the first `slots` slots readable, though no node may ever have had them.
    pub(super) fn cover(&mut self, slots: usize) {
        let children = &mut self.tree_mut().children;
        if slots > children.parents.len() {
            children.reset(slots as u32 - 1);
        }
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        self.tree_mut().renumber(pages);
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: u32) {
        self.sorted.get().inspect(|tree| tree.prefetch(slot));
    }

    #[inline]
    pub(crate) fn children(&self) -> &Children {
        &self.tree().children
    }

    #[inline]
    pub(crate) fn parent(&self, slot: u32) -> u32 {
        self.tree().parent(slot)
    }

    pub(super) fn depth(&self, slot: u32) -> u32 {
        self.tree().depth(slot)
    }

    #[inline]
    pub(crate) fn order(&self) -> &TreeOrder {
        self.tree().order()
    }

    /// Numbers the blocks, so that [`TreeOrder::rank`] can be called until the next edit.
    pub(crate) fn rank_blocks(&mut self) {
        self.tree_mut().rank_blocks();
    }

    /// The nodes by depth and their links, for a pass over the scene.
    pub(super) fn levels(&mut self) -> (&mut ByDepth, &Children) {
        self.tree_mut().levels()
    }

    #[inline]
    fn tree(&self) -> &Tree {
        self.sorted.get_or_init(|| {
            let unsorted = self.unsorted.lock().unwrap_or_else(PoisonError::into_inner).take();
            let mut tree = unsorted.expect(IN_ONE_FIELD);
            tree.sort_deferred();
            tree
        })
    }

    #[inline]
    fn tree_mut(&mut self) -> &mut Tree {
        self.tree();
        self.sorted.get_mut().expect(IN_ONE_FIELD)
    }
}
