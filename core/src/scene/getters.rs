//! Reading back what a [`NodeEdit`](super::NodeEdit) has set.

use std::fmt::Debug;
use std::ops::Deref;

use atomic_refcell::AtomicRef;
use frameweave_render::Label;

use super::columns::NodeColumn;
use super::{GlobalZ, Instance, Members, Rect, Scene, Shape, Style, page_and_bit};
use crate::error::{Error, Result};
use crate::id::NodeId;

impl Scene {
    /// A node's sprite or mesh. A despawned node has none.
    ///
    /// As with [`transform`](Self::transform), a behaviour that reads the scene is refused this if
    /// its [`TOUCHES`](crate::Behaviour::TOUCHES) has the column.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// # let mut app = App::new();
    /// let mut scene = app.scene_mut();
    /// let node = scene.spawn().sprite(Sprite::solid(Color::RED, 8.0)).visible(false).id();
    /// let Shape::Sprite(sprite) = scene.shape(node)? else { unreachable!() };
    /// assert_eq!(sprite.get_size(), Vec2::splat(8.0));
    /// assert!(!scene.style(node)?.visible);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn shape(&self, node: NodeId) -> Result<Shape> {
        self.value::<Shape>(node, "shape", "APPEARANCE")
    }

    /// A node's own tint, visibility and mask, without its ancestors'. It is refused where
    /// [`shape`](Self::shape) is.
    pub fn style(&self, node: NodeId) -> Result<Style> {
        self.value::<Style>(node, "style", "APPEARANCE")
    }

    /// What a node gives its material. It is refused where [`shape`](Self::shape) is.
    pub fn numbers(&self, node: NodeId) -> Result<glam::Vec4> {
        self.value::<Shape>(node, "numbers", "APPEARANCE").map(drop)?;
        Ok(self.numbers.get(self.slots.readable(node)? as usize))
    }

    /// A node's order against the whole scene. A behaviour is refused this if its
    /// [`TOUCHES`](crate::Behaviour::TOUCHES) has the column.
    pub fn global_z(&self, node: NodeId) -> Result<f32> {
        self.value::<GlobalZ>(node, "global_z", "GLOBAL_Z")
    }

    /// A node's order among its siblings.
    pub fn local_z(&self, node: NodeId) -> Result<i32> {
        Ok(self.hierarchy.children().local_z(self.slots.readable(node)?))
    }

    /// A node's label, if it has one. A despawned node has none.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// # let mut app = App::new();
    /// let mut scene = app.scene_mut();
    /// let node = scene.spawn().text("Play").id();
    /// assert!(scene.label(node)?.is_some_and(|label| label.text() == "Play"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn label(&self, node: NodeId) -> Result<Option<impl Deref<Target = Label> + Debug>> {
        self.members(node, |members| match members {
            Members::Text(text) => Some(&text.label),
            Members::Batch(_) => None,
        })
    }

    /// A node's instances, if it is a batch. A despawned node is none.
    pub fn batch(&self, node: NodeId) -> Result<Option<impl Deref<Target = [Instance]> + Debug>> {
        self.members(node, |members| match members {
            Members::Batch(batch) => Some(&batch.instances[..]),
            Members::Text(_) => None,
        })
    }

    /// A node's own clip, without its ancestors'. A despawned node has none.
    pub fn clip(&self, node: NodeId) -> Result<Option<Rect>> {
        Ok(self.clips.rects.get(&self.slots.readable(node)?).copied())
    }

    /// Whether a node is [paused](crate::NodeEdit::paused).
    pub fn is_paused(&self, node: NodeId) -> Result<bool> {
        let (page, bit) = page_and_bit(self.slots.readable(node)?);
        Ok(self.slots.paused[page] & bit != 0)
    }

    /// Whether a node itself is [interpolated](crate::NodeEdit::interpolated).
    pub fn is_interpolated(&self, node: NodeId) -> Result<bool> {
        Ok(self.interpolation.is_wanted(self.slots.readable(node)?))
    }

    /// `getter` and `columns` are the names for the error.
    fn value<C: NodeColumn>(
        &self,
        node: NodeId,
        getter: &'static str,
        columns: &'static str,
    ) -> Result<C::Value> {
        let column = C::cell(self).try_borrow().or(Err(Error::ColumnInUse { getter, columns }))?;
        Ok(column.values[self.slots.readable(node)? as usize].clone())
    }

    /// No bucket writes labels or batches, and a job that does cannot also read the scene.
    fn members<T: ?Sized>(
        &self,
        node: NodeId,
        part: fn(&Members) -> Option<&T>,
    ) -> Result<Option<AtomicRef<'_, T>>> {
        let slot = self.slots.readable(node)?;
        let sets = self.instance_sets.borrow();
        Ok(AtomicRef::filter_map(sets, |sets| part(&sets.get(&slot)?.members)))
    }
}
