//! Setting up or changing one node, with the whole scene at hand.

use frameweave_render::{Color, Label};
use glam::Vec2;

use super::camera::{Mask, Rect};
use super::drawable::{Batch, InstanceSet, Members, Mesh, Shape, Sprite, Text};
use super::transform::Transform;
use super::{PAGE, Scene};
use crate::id::NodeId;

/// One node of a mutably borrowed [`Scene`]. Each call takes effect at once.
#[derive(Debug)]
pub struct NodeEdit<'a> {
    pub(super) scene: &'a mut Scene,
    pub(super) id: NodeId,
}

impl NodeEdit<'_> {
    /// The node's id.
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// Sets the x and y of its translation.
    pub fn at(self, position: Vec2) -> Self {
        self.change(|scene, slot| {
            let translation = &mut scene.columns.transforms.get_mut().edit(slot).translation;
            *translation = position.extend(translation.z);
        })
    }

    /// Sets its place under its parent.
    pub fn transform(self, transform: Transform) -> Self {
        self.change(|scene, slot| *scene.columns.transforms.get_mut().edit(slot) = transform)
    }

    /// Sets its x and y as [`at`](Self::at) does, and is not drawn on the way there.
    pub fn teleport(self, position: Vec2) -> Self {
        self.at(position).change(|scene, slot| scene.interpolation.snap(slot))
    }

    /// Draws it between where the last two fixed steps left it, for smooth motion at any frame
    /// rate. It is then drawn up to one step behind.
    pub fn interpolated(self, interpolated: bool) -> Self {
        self.change(|scene, slot| {
            scene.interpolation.set(slot, interpolated);
            scene.slots.unsaved.mark(slot as usize / PAGE);
        })
    }

    /// Pauses its behaviours, timers and listeners, but not those of its children.
    pub fn paused(self, paused: bool) -> Self {
        let node = self.id.index;
        self.change(|scene, slot| {
            scene.slots.set_paused(slot, paused);
            scene.callbacks.set_timers_paused(node, paused);
            let listeners = &mut scene.callbacks.listeners;
            if paused { listeners.note_silenced(node) } else { listeners.note_reordered(node) }
        })
    }

    /// Draws a sprite, in place of any sprite or mesh.
    pub fn sprite(self, sprite: Sprite) -> Self {
        self.shape(Shape::Sprite(sprite))
    }

    /// Draws a mesh, in place of any sprite or mesh.
    pub fn mesh(self, mesh: Mesh) -> Self {
        self.shape(Shape::Mesh(mesh))
    }

    /// Sets what it draws.
    pub fn shape(self, shape: Shape) -> Self {
        self.change(|scene, slot| {
            let old = std::mem::replace(scene.columns.shapes.get_mut().edit(slot), shape);
            // Only a mesh is ordered by its depth.
            if matches!(old, Shape::Mesh(_)) || matches!(shape, Shape::Mesh(_)) {
                scene.callbacks.listeners.note_reordered(scene.slots.index_of(slot));
            }
        })
    }

    /// Draws text over its shape, in place of any label or batch. Setting the label that it
    /// already has costs no new layout.
    pub fn label(self, label: Label) -> Self {
        self.change(|scene, slot| match scene.instance_sets.get_mut().get_mut(&slot) {
            Some(InstanceSet { members: Members::Text(text), .. }) => text.set(label),
            _ => scene.set_members(slot, Some(Members::Text(Text::new(label)))),
        })
    }

    /// Changes its label's text, and keeps the style. A node with no label gets a plain one.
    pub fn text(self, text: impl Into<String>) -> Self {
        let slot = self.scene.slots.find(self.id);
        let label = match slot.and_then(|slot| self.scene.instance_sets.get_mut().get(&slot)) {
            Some(InstanceSet { members: Members::Text(old), .. }) => old.label.with_text(text),
            _ => Label::new(text),
        };
        self.label(label)
    }

    /// Makes it an empty batch, in place of any label or batch. Its sprite or mesh is then drawn
    /// once for each instance that [`Batches::fill`](crate::Batches::fill) gives it.
    pub fn batch(self) -> Self {
        self.change(|scene, slot| scene.set_members(slot, Some(Members::Batch(Batch::default()))))
    }

    /// Takes away its shape, and its label or batch.
    pub fn draw_nothing(self) -> Self {
        self.shape(Shape::Empty).change(|scene, slot| scene.set_members(slot, None))
    }

    /// Sets the layers of it and of those descendants that set none. `None` follows its parent.
    pub fn mask(self, mask: impl Into<Option<Mask>>) -> Self {
        self.change(|scene, slot| scene.columns.styles.get_mut().edit(slot).mask = mask.into())
    }

    /// Draws it and its descendants only within a rectangle of its xy plane, and within any clips
    /// further up. A rectangle that is not upright on the screen clips to its bounding box.
    pub fn clip(self, rect: impl Into<Option<Rect>>) -> Self {
        self.change(|scene, slot| {
            let had_one = match rect.into() {
                Some(rect) => scene.clips.rects.insert(slot, rect).is_some(),
                None => scene.clips.rects.remove(&slot).is_some(),
            };
            if had_one != scene.clips.rects.contains_key(&slot) {
                scene.columns.styles.get_mut().edit(slot);
            }
        })
    }

    /// Multiplies its colour and opacity, and those of its descendants.
    pub fn tint(self, tint: Color) -> Self {
        self.change(|scene, slot| scene.columns.styles.get_mut().edit(slot).tint = tint)
    }

    /// Sets what its [material](crate::Materials) reads as `in.numbers`. They start at 0, and its
    /// children have their own.
    pub fn numbers(self, numbers: glam::Vec4) -> Self {
        self.change(|scene, slot| scene.set_numbers(slot, numbers))
    }

    /// Shows or hides it and its descendants. Their behaviours run either way.
    pub fn visible(self, visible: bool) -> Self {
        self.change(|scene, slot| scene.columns.styles.get_mut().edit(slot).visible = visible)
    }

    /// Orders it against the whole scene: higher is drawn later. Children do not inherit it.
    pub fn global_z(self, z: f32) -> Self {
        self.change(|scene, slot| {
            *scene.columns.global_z.get_mut().edit(slot) = z;
            scene.callbacks.listeners.note_reordered(scene.slots.index_of(slot));
        })
    }

    /// Orders it among its siblings; below 0 is behind its parent. With a new value, it goes after
    /// the siblings that already have that value.
    pub fn local_z(self, z: i32) -> Self {
        self.change(|scene, slot| {
            scene.hierarchy.set_local_z(slot, z);
            scene.callbacks.listeners.reorderings += 1;
        })
    }

    /// Calls `change` with the node's slot, unless the node is despawned or a full scene refused
    /// it.
    pub(crate) fn change(self, change: impl FnOnce(&mut Scene, u32)) -> Self {
        if let Some(slot) = self.scene.slots.find_living(self.id) {
            change(self.scene, slot);
        }
        self
    }
}

impl Scene {
    pub(super) fn set_members(&mut self, slot: u32, members: Option<Members>) {
        match members {
            Some(members) => {
                self.instance_sets.get_mut().insert(slot, InstanceSet { members, revision: 0 })
            }
            None => self.instance_sets.get_mut().remove(&slot),
        };
        self.columns.shapes.get_mut().edit(slot);
    }
}
