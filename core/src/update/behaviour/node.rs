//! A behaviour's own node.

use frameweave_render::Color;
use glam::{Quat, Vec2};

use crate::id::NodeId;
use crate::scene::{ColumnPage, Commands, Mesh, PAGE, PageMut, Shape, Sprite, Transform};

/// The node that a [`Behaviour`](crate::Behaviour) is on.
///
/// Using a column that [`TOUCHES`](crate::Behaviour::TOUCHES) leaves out panics, and so fails the
/// frame.
#[derive(Debug)]
pub struct NodeMut<'a> {
    pub(super) id: NodeId,
    pub(super) page: ColumnPage<'a>,
    pub(super) commands: &'a Commands<'a>,
}

impl NodeMut<'_> {
    /// Its id.
    #[inline]
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// Its place under its parent.
    #[inline]
    pub fn transform(&self) -> &Transform {
        let Some((values, _)) = &self.page.transforms else { undeclared("TRANSFORM") };
        &values[self.id.slot as usize % PAGE]
    }

    /// Its place under its parent, to change.
    #[inline]
    pub fn transform_mut(&mut self) -> &mut Transform {
        edit(&mut self.page.transforms, self.id, "TRANSFORM")
    }

    /// The x and y of its translation.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.transform().translation.truncate()
    }

    /// Sets the x and y of its translation.
    #[inline]
    pub fn set_position(&mut self, position: Vec2) {
        let translation = &mut self.transform_mut().translation;
        (translation.x, translation.y) = position.into();
    }

    /// See [`NodeEdit::teleport`](crate::NodeEdit::teleport).
    pub fn teleport(&mut self, position: Vec2) {
        self.set_position(position);
        let slot = self.id.slot;
        self.commands.defer(move |scene| scene.interpolation.snap(slot));
    }

    /// See [`Transform::rotate`].
    #[inline]
    pub fn rotate(&mut self, turn: Quat) {
        self.transform_mut().rotate(turn);
    }

    /// See [`Transform::rotate_local`].
    #[inline]
    pub fn rotate_local(&mut self, turn: Quat) {
        self.transform_mut().rotate_local(turn);
    }

    /// See [`Transform::rotate_x`].
    #[inline]
    pub fn rotate_x(&mut self, radians: f32) {
        self.transform_mut().rotate_x(radians);
    }

    /// See [`Transform::rotate_y`].
    #[inline]
    pub fn rotate_y(&mut self, radians: f32) {
        self.transform_mut().rotate_y(radians);
    }

    /// Turns it anticlockwise. See [`Transform::rotate_z`].
    #[inline]
    pub fn rotate_z(&mut self, radians: f32) {
        self.transform_mut().rotate_z(radians);
    }

    /// See [`NodeEdit::global_z`](crate::NodeEdit::global_z).
    #[inline]
    pub fn set_global_z(&mut self, z: f32) {
        *edit(&mut self.page.global_z, self.id, "GLOBAL_Z") = z;
    }

    /// See [`NodeEdit::tint`](crate::NodeEdit::tint).
    #[inline]
    pub fn set_tint(&mut self, tint: Color) {
        edit(&mut self.page.styles, self.id, "APPEARANCE").tint = tint;
    }

    /// See [`NodeEdit::visible`](crate::NodeEdit::visible).
    #[inline]
    pub fn set_visible(&mut self, visible: bool) {
        edit(&mut self.page.styles, self.id, "APPEARANCE").visible = visible;
    }

    /// See [`NodeEdit::sprite`](crate::NodeEdit::sprite).
    #[inline]
    pub fn set_sprite(&mut self, sprite: Sprite) {
        *edit(&mut self.page.shapes, self.id, "APPEARANCE") = Shape::Sprite(sprite);
    }

    /// See [`NodeEdit::mesh`](crate::NodeEdit::mesh).
    #[inline]
    pub fn set_mesh(&mut self, mesh: Mesh) {
        *edit(&mut self.page.shapes, self.id, "APPEARANCE") = Shape::Mesh(mesh);
    }
}

#[inline]
fn edit<'a, T>(page: &'a mut PageMut<'_, T>, id: NodeId, column: &str) -> &'a mut T {
    let Some((values, dirty)) = page else { undeclared(column) };
    let offset = id.slot as usize % PAGE;
    **dirty |= 1 << offset;
    &mut values[offset]
}

#[cold]
fn undeclared(column: &str) -> ! {
    panic!("the behaviour uses `Columns::{column}`, which its `TOUCHES` leaves out")
}
