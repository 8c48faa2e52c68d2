//! The order in which an event's listeners are called.
//!
//! Sorting costs time for every listener, even if the first stops the event. So a job keeps each
//! order for its further events, until a listener is added or a change to the scene outdates it.

use std::any::TypeId;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use frameweave_jobs::Access;

use super::picking::{DrawOrder, draw_order};
use crate::events::{Event, Pointer, Priority};
use crate::id::{CallbackId, NodeId, SceneId};
use crate::scene::{Camera, Columns, Scene};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Early(i32),
    Node(Reverse<DrawOrder>),
    Late(i32),
}

/// Listeners with the first to be called at the end, so that calls take them from there.
pub(super) type Order = Vec<(Rank, CallbackId)>;

/// Fills `order` with the listeners of `event`, less those whose node `admits` refuses.
pub(super) fn sort_listeners(
    scene: &mut Scene,
    event: TypeId,
    mut admits: impl FnMut(&Scene, NodeId) -> bool,
    order: &mut Order,
) {
    if has_listeners_on_nodes(scene, event) {
        scene.hierarchy.rank_blocks();
    }
    let scene = &*scene;
    // A press goes by the picture. Other events may come in a fixed step, which must not depend on
    // where interpolation last drew a node.
    let is_press = event == TypeId::of::<Event<Pointer>>();
    let worlds = if is_press { scene.drawn_worlds() } else { &scene.worlds };
    order.clear();
    for (owner, callbacks) in
        [(None, &scene.app_state.callbacks), (Some(scene.id()), &scene.callbacks)]
    {
        for (serial, listener) in callbacks.listeners.of(event) {
            let rank = match listener.priority {
                Priority::Fixed(priority @ ..0) => Rank::Early(priority),
                Priority::Fixed(priority) => Rank::Late(priority),
                Priority::Node(node) if scene.is_active(node) && admits(scene, node) => {
                    Rank::Node(Reverse(draw_order(scene, worlds, node)))
                }
                Priority::Node(_) => continue,
            };
            order.push((rank, CallbackId { owner, serial, app: scene.app() }));
        }
    }
    order.sort_unstable_by(|a, b| b.cmp(a));
}

fn has_listeners_on_nodes(scene: &Scene, event: TypeId) -> bool {
    scene.callbacks.listeners.of(event).any(|(_, listener)| listener.priority.node().is_some())
}

/// One job's orders, by the type of their event.
pub(super) struct KeptOrders {
    by_event: BTreeMap<TypeId, KeptOrder>,
    /// Counts the job's runs. Other jobs change the scene unnoticed, so no order outlasts its run.
    pub(super) run: u64,
    /// Writing the columns that the order of nodes depends on, each by itself.
    column_writes: Vec<Access>,
}

#[derive(Default)]
struct KeptOrder {
    order: Order,
    /// The run, the scene, and the newest listener of the app and of the scene.
    made_for: (u64, SceneId, [u64; 2]),
    /// The scene's count of reorderings then. `None` if no listener is on a node.
    reorderings: Option<u64>,
    cameras: Vec<((i32, u64), Camera)>,
}

impl Default for KeptOrders {
    fn default() -> Self {
        let keys = Columns::APPEARANCE.union(Columns::GLOBAL_Z).keys();
        let column_writes = keys.map(|key| Access::new().write(key).clone()).collect();
        Self { by_event: BTreeMap::new(), run: 0, column_writes }
    }
}

impl KeptOrders {
    /// The order for `event`, which is sorted again if it may be out of date.
    pub(super) fn of(&mut self, scene: &mut Scene, event: TypeId) -> &mut Order {
        let kept = self.by_event.entry(event).or_default();
        let owners = [&scene.app_state.callbacks, &scene.callbacks];
        let made_for = (self.run, scene.id(), owners.map(|it| it.listeners.newest_of(event)));
        let reorderings = scene.callbacks.listeners.reorderings;
        let nodes_are_in_order = |then| {
            then == reorderings
                && scene.cameras.enabled().eq(kept.cameras.iter().map(|(rank, it)| (*rank, it)))
                // What a callback writes through `ColumnMut` is not counted as a reordering.
                && !self.column_writes.iter().any(|write| scene.app_state.allowed.covers(write))
        };
        if kept.made_for != made_for || !kept.reorderings.is_none_or(nodes_are_in_order) {
            sort_listeners(scene, event, |_, _| true, &mut kept.order);
            kept.made_for = made_for;
            kept.reorderings = has_listeners_on_nodes(scene, event).then_some(reorderings);
            if kept.reorderings.is_some() {
                kept.cameras.clear();
                kept.cameras.extend(scene.cameras.enabled().map(|(rank, camera)| (rank, *camera)));
            }
        }
        &mut kept.order
    }

    /// Returns an order that was taken from [`of`](Self::of).
    pub(super) fn put_back(&mut self, event: TypeId, order: Order) {
        self.by_event.entry(event).or_default().order = order;
    }
}
