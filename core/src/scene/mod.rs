//! The data: nodes in dense columns, their hierarchy, what they draw, and the cameras.
//!
//! It uses `schedule/`, `time/`, `input/` and `events/`. It runs no behaviour and draws nothing.
//!
//! A spawn takes a slot (`slots.rs`), a row in each column (`columns.rs`) and a place in the tree
//! (`hierarchy/`). Code that has the whole scene writes at once (`edit.rs`); parallel jobs borrow
//! one column (`params.rs`) or defer the change (`commands.rs`). Each write sets a dirty bit. The
//! transform update follows those bits from parents to children (`transform_update.rs`), and keeps
//! them for the visit (`undrawn.rs`).

mod behaviours;
mod callbacks;
mod camera;
mod clips;
mod columns;
mod command_buffer;
mod commands;
mod drawable;
mod edit;
mod hash;
mod hierarchy;
mod interpolation;
mod lifecycle;
mod pages;
mod params;
mod slots;
mod stack;
mod style;
#[cfg(test)]
mod tests;
mod transform;
mod transform_update;
mod undrawn;

use std::collections::BTreeMap;
use std::fmt;

use atomic_refcell::AtomicRefCell;
use frameweave_render::{Light, math};
use glam::Affine3A;

use crate::error::{Error, Result};
use crate::id::{AppTag, NodeId, SceneId};
use crate::limits;
use crate::schedule::Resources;

pub(crate) use behaviours::{BehaviourStorage, Bucket, Page, Pages};
use callbacks::Callbacks;
pub use camera::list::CameraId;
use camera::list::Cameras;
pub use camera::{Camera, Mask, Projection, Ray, Rect, Viewport};
pub(crate) use camera::{Frustum, to_area};
pub(crate) use clips::ClipTests;
use clips::Clips;
use columns::NodeColumns;
pub(crate) use columns::{ColumnPage, ColumnPages};
pub use columns::{Columns, GlobalZ, NodeColumn};
pub(crate) use command_buffer::{CommandBuffer, PendingCommands};
pub use commands::Commands;
pub(crate) use drawable::batches::BATCHES;
pub use drawable::batches::Batches;
pub(crate) use drawable::draw_key::{Queue, draw_key};
pub use drawable::{Instance, Mesh, Shape, Sprite};
pub(crate) use drawable::{InstanceSet, Members, NO_QUAD, Outline};
pub use edit::NodeEdit;
pub use hash::StateHasher;
pub(crate) use hash::sum_pages;
use hierarchy::Hierarchy;
use hierarchy::children::NONE;
pub(crate) use hierarchy::tree_order::{BLOCK, TreeOrder};
use interpolation::Interpolation;
use lifecycle::{AppState, Lifecycle, Requests};
pub(crate) use pages::{PAGE, PageMut, ones, page_and_bit};
pub(crate) use params::scene_param;
pub use params::{Column, ColumnMut, WorldTransforms};
pub(crate) use slots::Slots;
pub(crate) use stack::Stack;
pub use style::Style;
pub use transform::Transform;
pub(crate) use transform::WorldMatrix;
pub(crate) use transform_update::{update_drawn_transforms, update_transforms};
use undrawn::Undrawn;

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
    pub(crate) behaviours: BehaviourStorage,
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
    pub(crate) cameras: Cameras,
    light: Light,
    /// Whether a frame is running. If so, despawned nodes stay readable until it ends.
    in_frame: bool,
    /// Whether a spawn found the scene full. The frame's end reports that as an error.
    pub(crate) refused_a_node: bool,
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

            behaviours: Default::default(),
            worlds: Default::default(),
            inherited: Default::default(),
            interpolation: Default::default(),
            callbacks: Default::default(),
            app_state: Default::default(),
            requests: Default::default(),
            lifecycle: Default::default(),
            cameras: Default::default(),
            light: Default::default(),
            is_transparent: false,
            in_frame: false,
            refused_a_node: false,
        }
    }

    /// Adds a node at the top level. A full scene adds none, and the next frame fails to say so.
    pub fn spawn(&mut self) -> NodeEdit<'_> {
        let id = self.add(NONE);
        self.refused_a_node |= id.is_none();
        NodeEdit { scene: self, id: id.unwrap_or(NodeId::NEVER) }
    }

    /// Adds a child of `parent`.
    pub fn spawn_under(&mut self, parent: NodeId) -> Result<NodeEdit<'_>> {
        let id = self.add(self.slots.living(parent)?).ok_or(Error::TooManyNodes)?;
        Ok(NodeEdit { scene: self, id })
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
            for &slot in self.hierarchy.remove(slot) {
                self.slots.despawn(slot);
                *self.columns.shapes.get_mut().edit(slot) = Shape::Empty;
                self.instance_sets.get_mut().remove(&slot);
                self.clips.rects.remove(&slot);
                self.callbacks.timers.cancel_all_on(slot);
                self.callbacks.listeners.note_silenced(slot);
            }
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
        let parent = self.hierarchy.parent(self.slots.readable(node)?);
        Ok((parent != NONE).then(|| self.slots.id(parent)))
    }

    /// A node's children, or with `None` the nodes at the top level, by local z and then arrival.
    pub fn children(&self, parent: Option<NodeId>) -> Result<impl Iterator<Item = NodeId>> {
        let parent = parent.map_or(Ok(NONE), |parent| self.slots.living(parent))?;
        Ok(self.hierarchy.children().of(parent).map(|slot| self.slots.id(slot)))
    }

    /// Whether the node exists and has not been despawned.
    pub fn contains(&self, node: NodeId) -> bool {
        self.slots.living(node).is_ok()
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.slots.live_count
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

    /// Whether the node is live and not paused.
    pub(crate) fn is_active(&self, node: NodeId) -> bool {
        let (page, bit) = page_and_bit(node.slot);
        self.contains(node) && self.slots.paused[page] & bit == 0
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

    fn add(&mut self, parent: u32) -> Option<NodeId> {
        let slot = self.slots.allocate(Self::MAX_NODES)?;
        if self.slots.lent > 0 {
            self.slots.lent -= 1;
            self.clear_slot(slot);
        }
        if slot as usize == self.worlds.len() {
            self.columns.add_page();
            self.worlds.resize(slot as usize + PAGE, WorldMatrix::default());
            self.inherited.resize(slot as usize + PAGE, Style::default());
        }
        self.columns.reset(slot);
        self.worlds[slot as usize] = WorldMatrix::default();
        self.interpolation.reset(slot);
        self.hierarchy.add(slot, parent);
        Some(self.slots.id(slot))
    }

    pub(crate) fn begin_frame(&mut self) {
        self.in_frame = true;
        self.behaviours.start_newcomers();
        self.app_state.events.release();
        for callbacks in [&mut self.app_state.callbacks, &mut self.callbacks] {
            callbacks.timers.start_newcomers();
            callbacks.listeners.start_newcomers();
        }
    }

    pub(crate) fn end_frame(&mut self) -> Result<()> {
        self.in_frame = false;
        self.release();
        if std::mem::take(&mut self.refused_a_node) { Err(Error::TooManyNodes) } else { Ok(()) }
    }

    /// Frees the despawned nodes.
    pub(crate) fn release(&mut self) {
        self.slots.take_back_lent();
        while let Some(slot) = self.slots.despawned.pop() {
            self.clear_slot(slot);
            self.slots.free(slot);
        }
    }

    /// Makes the despawned nodes seem freed, until [`Slots::take_back_lent`].
    ///
    /// A fixed step, a posted closure or an input event must find the same slots free whether or not
    /// a frame has ended before it. The rest of the frame can still read the nodes whose slots it
    /// did not take.
    pub(crate) fn lend_despawned(&mut self) {
        while let Some(slot) = self.slots.despawned.pop() {
            if !self.slots.lend(slot) {
                self.clear_slot(slot);
            }
        }
    }

    /// Drops what a despawned node has kept while it could be read.
    fn clear_slot(&mut self, slot: u32) {
        self.behaviours.remove_all(slot);
        self.callbacks.listeners.remove_all_on(slot);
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
