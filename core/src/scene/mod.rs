//! The data: nodes in dense columns, their hierarchy, what they draw, and the cameras.
//!
//! It uses `schedule/`, `time/`, `input/` and `events/`. It runs no behaviour and draws nothing.
//!
//! A spawn takes a slot (`slots.rs`), a row in each column (`columns.rs`) and a place in the tree
//! (`hierarchy/`). Its behaviours go in one store for each type (`behaviours.rs`). Code that has
//! the whole scene writes at once (`edit.rs`). Parallel jobs borrow some columns and stores
//! (`view/`), defer the change (`commands/`), or post a message (`messages/`). Each write to a
//! column sets a dirty bit. The transform update follows those bits from parents to children
//! (`transform_update.rs`), and keeps them for the visit (`undrawn.rs`). Pages whose nodes have all
//! gone are given back (`compaction.rs`), and those that have changed are copied for a snapshot
//! (`snapshot/`).

mod behaviours;
mod callbacks;
mod camera;
mod clips;
mod columns;
mod commands;
mod compaction;
mod drawable;
mod edit;
mod erased;
mod feeds;
mod getters;
mod hash;
mod hierarchy;
mod interpolation;
mod lifecycle;
mod messages;
mod node_events;
mod pages;
mod params;
mod prefetch;
mod slots;
mod snapshot;
mod stack;
mod step_tasks;
mod step_timers;
mod style;
#[cfg(test)]
mod tests;
mod transform;
mod transform_update;
mod undrawn;
mod view;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use atomic_refcell::AtomicRefCell;
use frameweave_render::{Light, math};
use glam::Affine3A;

use crate::error::{Error, Result};
use crate::id::{AppTag, NodeId, NodeIndex, NodeKind, SceneId};
use crate::limits;
use crate::schedule::Resources;

pub(crate) use behaviours::{BehaviourStorage, BehaviourType, Bucket, Origin, Store, store_key};
pub(crate) use callbacks::{Callbacks, listener_callback, timer_callback};
pub use camera::list::CameraId;
use camera::list::CameraList;
pub(crate) use camera::param::CAMERAS;
pub use camera::param::Cameras;
pub use camera::{Camera, Mask, Projection, Ray, Rect, Viewport};
pub(crate) use camera::{Frustum, SpreadPlanes, to_area};
pub(crate) use clips::ClipTests;
use clips::Clips;
use columns::NodeColumns;
use compaction::Compaction;

pub use columns::{Columns, GlobalZ, NodeColumn};
use commands::SharedBuffer;
pub use commands::{Commands, NodeBuilder};
pub(crate) use commands::{JobBuffers, PendingCommands, Setting};
pub(crate) use drawable::batches::BATCHES;
pub use drawable::batches::Batches;
pub(crate) use drawable::draw_key::{Queue, draw_key};
pub use drawable::{Instance, Mesh, Shape, Sprite};
pub(crate) use drawable::{InstanceSet, Members, NO_QUAD, Outline, Text};
pub use edit::NodeEdit;
pub(crate) use erased::{AnyVec, IdOf, Moved, ValueType};
use feeds::Feeds;
pub use feeds::{Change, Despawned};
pub(crate) use feeds::{FeedQueue, FeedState};
pub use hash::StateHasher;
pub(crate) use hash::{HashScope, sum_nodes, sum_pages};
use hierarchy::Hierarchy;
use hierarchy::children::NONE;
pub(crate) use hierarchy::tree_order::{BLOCK, TreeOrder};
use interpolation::Interpolation;
pub(crate) use lifecycle::AppState;
use lifecycle::{Lifecycle, Requests};
pub use messages::Inbox;
pub(crate) use messages::SavedMessages;
use messages::{Messages, Rate};
pub(crate) use pages::{PAGE, ones, page_and_bit};
pub(crate) use params::scene_param;
pub use params::{Column, ColumnMut, WorldTransforms};
use prefetch::prefetch_row;
pub(crate) use slots::Slots;
pub use snapshot::Saveable;
pub(crate) use snapshot::{FileNodes, SavedNodes, StoreOps, Values, decode, require};
pub use stack::Scenes;
pub(crate) use stack::Stack;
pub use step_tasks::StepTask;
pub(crate) use step_tasks::{StartedTask, StepTasks, started};
pub(crate) use step_timers::StepAction;
pub use style::Style;
pub use transform::Transform;
pub(crate) use transform::WorldMatrix;
pub(crate) use transform_update::{update_drawn_transforms, update_transforms};
use undrawn::Undrawn;
pub(crate) use view::{
    Borrows, Chunk, ColumnCursor, ColumnRows, Filter, FusedBorrows, FusedBucket, Mode, Nodes,
    Place, Refusal, Request, Row, Run, Selection, StoreCursor, StoreRows, Subject, View, Wanted,
};

static SCENES_MADE: AtomicU64 = AtomicU64::new(0);

/// A tree of nodes and the cameras that look at them.
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// let mut scene = app.scene_mut();
/// let ship = scene.spawn().sprite(Sprite::solid(Color::WHITE, 32.0)).id();
/// let flame = scene.spawn_under(ship)?.at(Vec2::new(0.0, -20.0)).local_z(-1).id();
/// scene.despawn(ship)?;
/// assert!(!scene.contains(flame));
/// # Ok::<(), Error>(())
/// ```
pub struct Scene {
    pub(crate) slots: Slots,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) columns: NodeColumns,
    /// The labels and batches, by slot.
    pub(crate) instance_sets: AtomicRefCell<BTreeMap<u32, InstanceSet>>,
    pub(crate) clips: Clips,
    pub(crate) numbers: drawable::numbers::Numbers,
    pub(crate) behaviours: BehaviourStorage,
    pub(crate) messages: Messages,
    pub(crate) feeds: Feeds,
    /// Working memory for [`query`](Self::query).
    pub(crate) selection: AtomicRefCell<Selection>,
    /// Working memory for [`spawn_many`](Self::spawn_many).
    builder_buffer: SharedBuffer,
    /// Each node's world matrix, as of the last transform update.
    pub(crate) worlds: Vec<WorldMatrix>,
    /// Each node's style combined with its ancestors', as of the last transform update.
    pub(crate) inherited: Vec<Style>,
    pub(crate) interpolation: Interpolation,
    /// The changes since the last visit. It is in a cell because the visit empties it while it only
    /// reads the scene.
    pub(crate) undrawn: AtomicRefCell<Undrawn>,
    pub(crate) callbacks: Callbacks,
    pub(crate) app_state: AppState,
    pub(crate) requests: Requests,
    pub(crate) is_transparent: bool,
    lifecycle: Lifecycle,
    compaction: Compaction,
    /// The nodes as of the last snapshot or restore. The next snapshot shares what has not changed.
    last_saved: Option<SavedNodes>,
    /// Tells it from another scene that has had its id.
    pub(crate) serial: u64,
    pub(crate) name: Option<String>,
    pub(crate) cameras: CameraList,
    light: Light,
    /// Whether a frame is running. If so, despawned nodes stay readable until it ends.
    pub(crate) in_frame: bool,
    /// The first change that was refused where no error could be returned. The frame's end reports it.
    refusal: Option<Error>,
}

impl Scene {
    /// The most nodes that a scene holds.
    pub const MAX_NODES: usize = limits::MAX_NODES;

    /// The most instances and glyphs that a scene holds in all.
    pub const MAX_INSTANCES: usize = limits::MAX_INSTANCES;

    pub(crate) fn new(id: SceneId, app: AppTag) -> Self {
        let mut slots = Slots::default();
        (slots.scene, slots.app) = (id, app);
        Self {
            slots,
            hierarchy: Default::default(),
            columns: Default::default(),
            undrawn: Default::default(),
            instance_sets: Default::default(),
            clips: Default::default(),
            numbers: Default::default(),
            behaviours: Default::default(),
            messages: Default::default(),
            feeds: Default::default(),
            selection: Default::default(),
            builder_buffer: Default::default(),
            worlds: Default::default(),
            inherited: Default::default(),
            interpolation: Default::default(),
            callbacks: Default::default(),
            app_state: Default::default(),
            requests: Default::default(),
            lifecycle: Default::default(),
            compaction: Default::default(),
            last_saved: None,
            // It is `Relaxed`, as it guards no data.
            serial: SCENES_MADE.fetch_add(1, Relaxed),
            name: None,
            cameras: Default::default(),
            light: Default::default(),
            is_transparent: false,
            in_frame: false,
            refusal: None,
        }
    }

    /// Adds a node at the top level. A full scene adds none, and the next frame fails to say so.
    pub fn spawn(&mut self) -> NodeEdit<'_> {
        self.spawn_as(NodeKind::Simulated)
    }

    /// As [`spawn`](Self::spawn), for a node that is only for the eye, such as a spark or a label.
    ///
    /// However many cosmetic nodes come and go, and whenever, the other nodes keep their ids and
    /// their order, and the [step hash](crate::App::step_hash) stays the same. In a fixed step,
    /// queries, feeds, [`children`](Self::children) and [`len`](Self::len) leave them out.
    pub fn spawn_cosmetic(&mut self) -> NodeEdit<'_> {
        self.spawn_as(NodeKind::Cosmetic)
    }

    /// Adds a child of `parent`. It is cosmetic if its parent is.
    pub fn spawn_under(&mut self, parent: NodeId) -> Result<NodeEdit<'_>> {
        Ok(NodeEdit { id: self.add(Some(parent), NodeKind::Simulated)?, scene: self })
    }

    /// Changes a node.
    pub fn edit(&mut self, node: NodeId) -> Result<NodeEdit<'_>> {
        self.slots.readable(node)?;
        Ok(NodeEdit { scene: self, id: node })
    }

    /// Removes a node and its descendants. During a frame their ids can be read until it ends.
    pub fn despawn(&mut self, node: NodeId) -> Result<()> {
        let slot = self.slots.readable(node)?;
        if self.contains(node) {
            self.despawn_subtree(slot);
        }
        // Between frames the nodes are freed at once, unless a listener has claimed a press. That
        // listener may be on one of them, and must still hear that its press is cancelled.
        if !self.in_frame && !self.app_state.pointers.has_claims() {
            self.release();
        }
        Ok(())
    }

    /// Moves a node under `parent`, or to the top level. It keeps its local transform.
    pub fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>) -> Result<()> {
        let slot = self.slots.living(node)?;
        let parent_slot = parent.map_or(Ok(NONE), |parent| self.slots.living(parent))?;
        if let Some(parent) = parent.filter(|parent| parent.is_cosmetic() && !node.is_cosmetic()) {
            return Err(Error::CosmeticParent { node, parent });
        }
        let is_new_parent = parent_slot != self.hierarchy.parent(slot);
        if !self.hierarchy.set_parent(slot, parent_slot) {
            return Err(Error::ParentCycle { node, parent: self.slots.id(parent_slot) });
        }
        self.callbacks.listeners.reorderings += 1;
        self.columns.transforms.get_mut().edit(slot);
        self.columns.styles.get_mut().edit(slot);
        // The last step's transform was relative to the old parent, so it is nothing to blend from.
        if is_new_parent {
            self.interpolation.snap(slot);
        }
        Ok(())
    }

    /// As [`set_parent`](Self::set_parent), but the node stays where it is in the world. Shear,
    /// which a local transform cannot hold, is lost.
    pub fn set_parent_in_place(&mut self, node: NodeId, parent: Option<NodeId>) -> Result<()> {
        let slot = self.slots.living(node)?;
        let parent_slot = parent.map_or(Ok(NONE), |parent| self.slots.living(parent))?;
        let (under, world) = (self.current_world(parent_slot), self.current_world(slot));
        let local = Some(under).filter(|under| math::affine_determinant(*under).is_normal());
        let local =
            local.map(|under| math::affine_inverse(under) * world).filter(Affine3A::is_finite);
        let local = local.filter(|local| math::affine_determinant(*local) != 0.0);
        let parts = local.map(math::affine_to_scale_rotation_translation);
        let parts = parts.filter(|(scale, rotation, _)| scale.is_finite() && rotation.is_finite());
        let (scale, rotation, translation) = parts.ok_or(Error::FlatTransform { node })?;
        self.set_parent(node, parent)?;
        *self.columns.transforms.get_mut().edit(slot) = Transform { translation, rotation, scale };
        Ok(())
    }

    /// A node's parent, or `None` at the top level.
    pub fn parent(&self, node: NodeId) -> Result<Option<NodeId>> {
        Ok(self.parent_of(self.slots.readable(node)?))
    }

    /// A node's children, or with `None` the nodes at the top level, by local z and then arrival.
    pub fn children(&self, parent: Option<NodeId>) -> Result<impl Iterator<Item = NodeId>> {
        let parent = parent.map_or(Ok(NONE), |parent| self.slots.living(parent))?;
        let listed =
            self.hierarchy.children().of(parent).filter(|&slot| self.slots.is_listed(slot));
        Ok(listed.map(|slot| self.slots.id(slot)))
    }

    /// Whether the node exists and has not been despawned.
    pub fn contains(&self, node: NodeId) -> bool {
        self.slots.find_living(node).is_some()
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.slots.listed_count()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A node's place under its parent.
    ///
    /// A behaviour that reads the scene is refused this if its [`TOUCHES`](crate::Behaviour::TOUCHES)
    /// has the transforms, since other chunks of its bucket may be writing them.
    pub fn transform(&self, node: NodeId) -> Result<Transform> {
        let transforms = self.columns.transforms.try_borrow().or(Err(Error::TransformsInUse))?;
        Ok(transforms.values[self.slots.readable(node)? as usize])
    }

    /// A node's place in the world, as of the last transform update.
    #[inline]
    pub fn world(&self, node: NodeId) -> Result<Affine3A> {
        Ok(self.worlds[self.slots.readable(node)? as usize].unpack())
    }

    pub(crate) fn id(&self) -> SceneId {
        self.slots.scene
    }

    pub(crate) fn app(&self) -> AppTag {
        self.slots.app
    }

    #[inline]
    pub(crate) fn parent_of(&self, slot: u32) -> Option<NodeId> {
        let parent = self.hierarchy.parent(slot);
        (parent != NONE).then(|| self.slots.id(parent))
    }

    /// Whether the node is live and not paused.
    pub(crate) fn is_active(&self, node: NodeId) -> bool {
        let place = self.slots.find_living(node).map(page_and_bit);
        place.is_some_and(|(page, bit)| self.slots.paused[page] & bit == 0)
    }

    /// Computes a node's world transform from the current local transforms. `worlds` is only as new
    /// as the last transform update.
    fn current_world(&self, mut slot: u32) -> Affine3A {
        let (mut world, transforms) =
            (Affine3A::IDENTITY, &self.columns.transforms.borrow().values);
        while slot != NONE {
            world = transforms[slot as usize].to_affine() * world;
            slot = self.hierarchy.parent(slot);
        }
        world
    }

    fn despawn_subtree(&mut self, root: u32) {
        for &slot in self.hierarchy.remove(root) {
            let node = self.slots.id(slot);
            self.slots.despawn(slot);
            self.feeds.report_despawn(node, slot, &self.behaviours);
            *self.columns.shapes.get_mut().edit(slot) = Shape::Empty;
            self.instance_sets.get_mut().remove(&slot);
            self.clips.rects.remove(&slot);
            self.callbacks.cancel_timers_on(node.index);
            self.callbacks.listeners.note_silenced(node.index);
        }
    }

    fn spawn_as(&mut self, kind: NodeKind) -> NodeEdit<'_> {
        let id = self.add(None, kind).map_err(|error| self.refuse(error));
        NodeEdit { scene: self, id: id.unwrap_or(NodeId::NEVER) }
    }

    /// Makes the frame fail at its end, unless `error` only says that a node is gone.
    fn refuse(&mut self, error: Error) {
        if !matches!(error, Error::StaleNode { .. }) {
            self.refusal.get_or_insert(error);
        }
    }

    fn add(&mut self, parent: Option<NodeId>, kind: NodeKind) -> Result<NodeId> {
        let kind = if parent.is_some_and(NodeId::is_cosmetic) { NodeKind::Cosmetic } else { kind };
        if self.slots.is_next_page_absent(kind) {
            self.regrow(kind);
        }
        let parent = parent.map_or(Ok(NONE), |parent| self.slots.living(parent))?;
        let Some(slot) = self.slots.allocate(kind, Self::MAX_NODES) else {
            return Err(Error::TooManyNodes);
        };
        if kind == NodeKind::Simulated && self.slots.lent > 0 {
            self.slots.lent -= 1;
            self.clear_slot(slot);
        }
        if slot as usize == self.worlds.len() {
            self.add_rows();
        }
        if let Some(&next) = self.slots.free_list(kind).iter().nth_back(1) {
            self.prefetch_node(NodeIndex(next));
        }
        self.reset_rows(slot);
        self.hierarchy.add(slot, parent);
        Ok(self.slots.id(slot))
    }

    /// Adds the rows for a new page of slots.
    fn add_rows(&mut self) {
        self.columns.add_page();
        self.numbers.add_page();
        self.worlds.resize(self.worlds.len() + PAGE, WorldMatrix::default());
        self.inherited.resize(self.worlds.len(), Style::default());
    }

    #[inline]
    fn reset_rows(&mut self, slot: u32) {
        self.columns.reset(slot);
        self.numbers.set(slot as usize, glam::Vec4::ZERO);
        self.worlds[slot as usize] = WorldMatrix::default();
        self.interpolation.reset(slot);
    }

    /// Fetches the rows that a spawn or a despawn touches.
    #[inline]
    fn prefetch_node(&mut self, index: NodeIndex) {
        if let Some(slot) = self.slots.slot_of(index) {
            self.slots.prefetch(index);
            self.columns.prefetch(slot);
            self.hierarchy.prefetch(slot);
            prefetch_row(&self.worlds, slot);
            prefetch_row(self.drawn_worlds(), slot);
        }
    }

    /// A frame that `runs_updates` gets the messages that have come since the last such frame.
    pub(crate) fn begin_frame(&mut self, runs_updates: bool) {
        self.in_frame = true;
        if runs_updates {
            self.messages.deliver(Rate::Frame);
        }
        self.behaviours.start_newcomers();
        self.app_state.events.release();
        for callbacks in [&mut self.app_state.callbacks, &mut self.callbacks] {
            callbacks.start_newcomers();
        }
    }

    pub(crate) fn begin_step(&mut self) {
        self.slots.in_step = true;
        self.messages.deliver(Rate::Step);
    }

    pub(crate) fn end_step(&mut self, has_failed: bool) {
        self.slots.in_step = false;
        self.messages.end_step(has_failed);
    }

    pub(crate) fn end_frame(&mut self) -> Result<()> {
        self.in_frame = false;
        if self.slots.in_step {
            self.end_step(true);
        }
        self.feeds.forget_dropped();
        self.cameras.fold_edits();
        self.release();
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// Frees the despawned nodes.
    pub(crate) fn release(&mut self) {
        self.slots.take_back_lent();
        for kind in [NodeKind::Simulated, NodeKind::Cosmetic] {
            while let Some(slot) = self.slots.pop_despawned(kind) {
                self.clear_slot(slot);
                self.slots.free(slot);
            }
        }
    }

    /// Makes the despawned simulated nodes seem freed, until [`Slots::take_back_lent`].
    ///
    /// A fixed step, a posted closure or an input event must find the same slots free whether or not
    /// a frame has ended before it. The rest of the frame can still read the nodes whose slots it
    /// did not take.
    pub(crate) fn lend_despawned(&mut self) {
        while let Some(slot) = self.slots.pop_despawned(NodeKind::Simulated) {
            if !self.slots.lend(slot) {
                self.clear_slot(slot);
            }
        }
    }

    /// Drops what a despawned node has kept while it could be read.
    fn clear_slot(&mut self, slot: u32) {
        self.behaviours.remove_all(slot);
        self.callbacks.listeners.remove_all_on(self.slots.index_of(slot));
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("nodes", &self.len()).finish_non_exhaustive()
    }
}

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(Scene::new(SceneId::default(), AppTag::new()));
    resources.insert(Stack::default());
    resources.insert(PendingCommands::default());
    resources.insert(Viewport::default());
}
