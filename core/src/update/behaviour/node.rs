//! A behaviour's own node.

use std::fmt;

use frameweave_jobs::Key;
use frameweave_render::Color;
use glam::{Quat, Vec2};

use super::Behaviour;
use super::frame::undeclared;
use crate::id::NodeId;
use crate::scene::{
    Commands, GlobalZ, Inbox, Mesh, NodeColumn, Refusal, Row, Shape, Sprite, Style, Transform,
};

/// The node that a [`Behaviour`] is on.
///
/// Using what neither [`TOUCHES`](Behaviour::TOUCHES) nor [`uses`](Behaviour::uses) declares panics,
/// and so fails the frame. The message says what to add.
pub struct NodeMut<'a> {
    pub(super) row: Row<'a>,
    pub(super) commands: &'a Commands<'a>,
}

impl<'a> NodeMut<'a> {
    /// Its id.
    #[inline]
    pub fn id(&self) -> NodeId {
        self.row.id()
    }

    /// Its parent, or `None` at the top level.
    #[inline]
    pub fn parent(&self) -> Option<NodeId> {
        self.row.scene().parent_of(self.row.slot())
    }

    /// Its behaviour of type `B`, if it has one. Declare it with [`own`](crate::Uses::own).
    #[inline]
    #[track_caller]
    pub fn get<B: Behaviour>(&self) -> Option<&B> {
        match self.row.behaviour() {
            Ok(behaviour) => behaviour,
            Err(_) => undeclared("own", Key::of::<B>()),
        }
    }

    /// As [`get`](Self::get), to change. Declare it with [`own_mut`](crate::Uses::own_mut).
    #[inline]
    #[track_caller]
    pub fn get_mut<B: Behaviour>(&mut self) -> Option<&mut B> {
        match self.row.behaviour_mut() {
            Ok(behaviour) => behaviour,
            Err(Refusal::Simulated) => changes_simulation(Key::of::<B>()),
            Err(_) => undeclared("own_mut", Key::of::<B>()),
        }
    }

    /// Its messages of type `M`. Declare them with [`inbox`](crate::Uses::inbox).
    #[inline]
    #[track_caller]
    pub fn inbox<M: 'static>(&self) -> Inbox<'a, M> {
        match self.row.inbox() {
            Ok(inbox) => inbox,
            Err(_) => undeclared("inbox", Key::of::<M>()),
        }
    }

    /// Its place under its parent.
    #[inline]
    pub fn transform(&self) -> &Transform {
        self.read::<Transform>("TRANSFORM")
    }

    /// Its place under its parent, to change.
    #[inline]
    pub fn transform_mut(&mut self) -> &mut Transform {
        self.edit::<Transform>("TRANSFORM")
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
        self.commands.edit(self.id(), |it| it.change(|scene, slot| scene.interpolation.snap(slot)));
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
        *self.edit::<GlobalZ>("GLOBAL_Z") = z;
    }

    /// See [`NodeEdit::tint`](crate::NodeEdit::tint).
    #[inline]
    pub fn set_tint(&mut self, tint: Color) {
        self.restyle::<Style>(|style| style.tint != tint).tint = tint;
    }

    /// See [`NodeEdit::numbers`](crate::NodeEdit::numbers).
    #[inline]
    pub fn set_numbers(&mut self, numbers: glam::Vec4) {
        let (all, slot) = (&self.row.scene().numbers, self.row.slot() as usize);
        self.restyle::<Shape>(|_| !all.are(slot, numbers));
        all.set(slot, numbers);
    }

    /// What it gives its material.
    #[inline]
    pub fn numbers(&self) -> glam::Vec4 {
        self.read::<Shape>("APPEARANCE");
        self.row.scene().numbers.get(self.row.slot() as usize)
    }

    /// See [`NodeEdit::visible`](crate::NodeEdit::visible).
    #[inline]
    pub fn set_visible(&mut self, visible: bool) {
        self.restyle::<Style>(|style| style.visible != visible).visible = visible;
    }

    /// See [`NodeEdit::sprite`](crate::NodeEdit::sprite).
    #[inline]
    pub fn set_sprite(&mut self, sprite: Sprite) {
        *self.restyle::<Shape>(|shape| *shape != Shape::Sprite(sprite)) = Shape::Sprite(sprite);
    }

    /// See [`NodeEdit::mesh`](crate::NodeEdit::mesh).
    #[inline]
    pub fn set_mesh(&mut self, mesh: Mesh) {
        *self.edit::<Shape>("APPEARANCE") = Shape::Mesh(mesh);
    }

    /// Its global z.
    #[inline]
    pub fn global_z(&self) -> f32 {
        *self.read::<GlobalZ>("GLOBAL_Z")
    }

    /// Its own tint, without those of its ancestors.
    #[inline]
    pub fn tint(&self) -> Color {
        self.read::<Style>("APPEARANCE").tint
    }

    /// Whether it is shown, unless an ancestor is hidden.
    #[inline]
    pub fn is_visible(&self) -> bool {
        self.read::<Style>("APPEARANCE").visible
    }

    /// Its sprite, if it draws one.
    #[inline]
    pub fn sprite(&self) -> Option<Sprite> {
        if let Shape::Sprite(sprite) = self.read::<Shape>("APPEARANCE") {
            Some(*sprite)
        } else {
            None
        }
    }

    /// Its mesh, if it draws one.
    #[inline]
    pub fn mesh(&self) -> Option<Mesh> {
        if let Shape::Mesh(mesh) = self.read::<Shape>("APPEARANCE") { Some(*mesh) } else { None }
    }

    #[inline]
    fn read<C: NodeColumn>(&self, set: &str) -> &C::Value {
        self.row.column::<C>().unwrap_or_else(|refusal| refuse_column(set, refusal))
    }

    #[inline]
    fn edit<C: NodeColumn>(&mut self, set: &str) -> &mut C::Value {
        self.row.column_mut::<C>().unwrap_or_else(|refusal| refuse_column(set, refusal))
    }

    /// Games set a node's looks in every frame, and mostly to what they were. That costs no restyling.
    #[inline]
    fn restyle<C: NodeColumn>(&mut self, is_new: impl FnOnce(&C::Value) -> bool) -> &mut C::Value {
        self.row.edit::<C>(is_new).unwrap_or_else(|refusal| refuse_column("APPEARANCE", refusal))
    }
}

impl fmt::Debug for NodeMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeMut").field("id", &self.id()).finish_non_exhaustive()
    }
}

#[cold]
fn refuse_column(set: &str, refusal: Refusal) -> ! {
    match refusal {
        Refusal::Undeclared => {
            panic!(
                "the behaviour uses `Columns::{set}`, which its `TOUCHES` leaves out; add it there"
            )
        }
        Refusal::ReadOnly => {
            panic!("the behaviour changes `Columns::{set}`; drop `read_only` from it in `TOUCHES`")
        }
        Refusal::Simulated => changes_simulation(Key::of::<Transform>()),
    }
}

#[cold]
fn changes_simulation(name: Key) -> ! {
    panic!(
        "a `COSMETIC` behaviour cannot change the `{name}` of a simulated node; put the behaviour on \
         a cosmetic child, or leave `COSMETIC` out"
    )
}
