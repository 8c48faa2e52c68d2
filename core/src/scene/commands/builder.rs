//! Describing a node, or changes to one, without the scene at hand.

use std::fmt;
use std::mem::MaybeUninit;

use frameweave_render::{Color, Label};
use glam::Vec2;

use super::buffer::{Parent, Setting, SharedBuffer, Target, TargetNumber};
use crate::error::{Error, Result};
use crate::id::{NodeId, NodeKind};
use crate::scene::erased::Moved;
use crate::scene::{Mask, Mesh, Rect, Scene, Shape, Sprite, Transform};

/// Records a new node, or with `IS_NEW` false the changes to an existing one. It has the setters of
/// [`NodeEdit`](crate::NodeEdit), and they take effect in the order called.
///
/// ```
/// # use frameweave::prelude::*;
/// fn tower(index: usize, node: NodeBuilder) -> NodeBuilder {
///     node.at(Vec2::X * 50.0 * index as f32)
///         .sprite(Sprite::solid(Color::WHITE, 32.0))
///         .child(|flag| flag.cosmetic().at(Vec2::Y * 20.0).sprite(Sprite::solid(Color::RED, 8.0)))
/// }
///
/// let mut app = App::new();
/// app.scene_mut().spawn_many(3, tower)?;
/// app.add_job(Phase::Update, "build", |commands: Commands| _ = tower(3, commands.create()))?;
/// app.tick()?;
/// assert_eq!(app.scene().len(), 8);
/// # Ok::<(), Error>(())
/// ```
pub struct NodeBuilder<'a, const IS_NEW: bool = true> {
    buffer: &'a SharedBuffer,
    target: TargetNumber,
}

impl<'a> NodeBuilder<'a> {
    pub(super) fn new(buffer: &'a SharedBuffer) -> Self {
        Self::with_parent(buffer, Parent::None)
    }

    /// Makes it and its descendants [cosmetic](Scene::spawn_cosmetic).
    pub fn cosmetic(self) -> Self {
        if let Target::New { kind, .. } = self.buffer.lock().target_mut(self.target) {
            *kind = NodeKind::Cosmetic;
        }
        self
    }

    fn with_parent(buffer: &'a SharedBuffer, parent: Parent) -> Self {
        let target = buffer.lock().add_target(Target::New { parent, kind: NodeKind::Simulated });
        Self { buffer, target }
    }
}

impl<'a> NodeBuilder<'a, false> {
    pub(super) fn existing(buffer: &'a SharedBuffer, node: NodeId) -> Self {
        Self { buffer, target: buffer.lock().add_target(Target::Existing(node)) }
    }
}

impl<'a, const IS_NEW: bool> NodeBuilder<'a, IS_NEW> {
    /// Puts it under `parent`, or with `None` at the top level. If that parent is gone by then, a
    /// new node is not spawned, and an existing one stays where it is.
    pub fn under(self, parent: impl Into<Option<NodeId>>) -> Self {
        let node = parent.into();
        if let Target::New { parent, .. } = self.buffer.lock().target_mut(self.target) {
            *parent = node.map_or(Parent::None, Parent::Node);
        }
        if IS_NEW { self } else { self.set(Setting::Parent(node), None) }
    }

    /// Gives it a new child, which `build` fills in.
    pub fn child(self, build: impl FnOnce(NodeBuilder<'a>) -> NodeBuilder<'a>) -> Self {
        build(NodeBuilder::with_parent(self.buffer, Parent::Target(self.target)));
        self
    }

    /// See [`NodeEdit::label`](crate::NodeEdit::label).
    pub fn label(self, label: Label) -> Self {
        self.set(Setting::Label, Some(Moved::new(label, &mut MaybeUninit::uninit())))
    }

    /// See [`NodeEdit::text`](crate::NodeEdit::text).
    pub fn text(self, text: impl Into<String>) -> Self {
        self.set(Setting::Text, Some(Moved::new(text.into(), &mut MaybeUninit::uninit())))
    }

    /// See [`NodeEdit::at`](crate::NodeEdit::at).
    pub fn at(self, position: Vec2) -> Self {
        self.set(Setting::At(position), None)
    }

    /// See [`NodeEdit::transform`](crate::NodeEdit::transform).
    pub fn transform(self, transform: Transform) -> Self {
        self.set(Setting::Transform(transform), None)
    }

    /// See [`NodeEdit::teleport`](crate::NodeEdit::teleport).
    pub fn teleport(self, position: Vec2) -> Self {
        self.set(Setting::Teleport(position), None)
    }

    /// See [`NodeEdit::interpolated`](crate::NodeEdit::interpolated).
    pub fn interpolated(self, interpolated: bool) -> Self {
        self.set(Setting::Interpolated(interpolated), None)
    }

    /// See [`NodeEdit::paused`](crate::NodeEdit::paused).
    pub fn paused(self, paused: bool) -> Self {
        self.set(Setting::Paused(paused), None)
    }

    /// See [`NodeEdit::sprite`](crate::NodeEdit::sprite).
    pub fn sprite(self, sprite: Sprite) -> Self {
        self.set(Setting::Shape(Shape::Sprite(sprite)), None)
    }

    /// See [`NodeEdit::mesh`](crate::NodeEdit::mesh).
    pub fn mesh(self, mesh: Mesh) -> Self {
        self.set(Setting::Shape(Shape::Mesh(mesh)), None)
    }

    /// See [`NodeEdit::shape`](crate::NodeEdit::shape).
    pub fn shape(self, shape: Shape) -> Self {
        self.set(Setting::Shape(shape), None)
    }

    /// See [`NodeEdit::batch`](crate::NodeEdit::batch).
    pub fn batch(self) -> Self {
        self.set(Setting::Batch, None)
    }

    /// See [`NodeEdit::draw_nothing`](crate::NodeEdit::draw_nothing).
    pub fn draw_nothing(self) -> Self {
        self.set(Setting::DrawNothing, None)
    }

    /// See [`NodeEdit::mask`](crate::NodeEdit::mask).
    pub fn mask(self, mask: impl Into<Option<Mask>>) -> Self {
        self.set(Setting::Mask(mask.into()), None)
    }

    /// See [`NodeEdit::clip`](crate::NodeEdit::clip).
    pub fn clip(self, rect: impl Into<Option<Rect>>) -> Self {
        self.set(Setting::Clip(rect.into()), None)
    }

    /// See [`NodeEdit::numbers`](crate::NodeEdit::numbers).
    pub fn numbers(self, numbers: glam::Vec4) -> Self {
        self.set(Setting::Numbers(numbers.into()), None)
    }

    /// See [`NodeEdit::tint`](crate::NodeEdit::tint).
    pub fn tint(self, tint: Color) -> Self {
        self.set(Setting::Tint(tint), None)
    }

    /// See [`NodeEdit::visible`](crate::NodeEdit::visible).
    pub fn visible(self, visible: bool) -> Self {
        self.set(Setting::Visible(visible), None)
    }

    /// See [`NodeEdit::global_z`](crate::NodeEdit::global_z).
    pub fn global_z(self, z: f32) -> Self {
        self.set(Setting::GlobalZ(z), None)
    }

    /// See [`NodeEdit::local_z`](crate::NodeEdit::local_z).
    pub fn local_z(self, z: i32) -> Self {
        self.set(Setting::LocalZ(z), None)
    }

    #[inline]
    pub(crate) fn set(self, setting: Setting, value: Option<Moved<'_>>) -> Self {
        record(self.buffer, self.target, setting, value);
        self
    }
}

/// It is not generic, so that a game does not compile it again.
fn record(buffer: &SharedBuffer, target: TargetNumber, setting: Setting, value: Option<Moved<'_>>) {
    buffer.lock().set(target, setting, value);
}

impl<const IS_NEW: bool> fmt::Debug for NodeBuilder<'_, IS_NEW> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NodeBuilder").finish_non_exhaustive()
    }
}

impl Scene {
    /// As [`Commands::spawn_many`](crate::Commands::spawn_many), at once and on this thread.
    ///
    /// # Errors
    ///
    /// If the scene is full. The nodes that did fit stay.
    pub fn spawn_many(
        &mut self,
        count: usize,
        mut build: impl FnMut(usize, NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Result<()> {
        if count > Self::MAX_NODES {
            return Err(Error::TooManyNodes);
        }
        let buffer = std::mem::take(&mut self.builder_buffer);
        for index in 0..count {
            build(index, NodeBuilder::new(&buffer));
            let earlier = self.refusal.take();
            buffer.lock().apply_segment(self);
            std::mem::replace(&mut self.refusal, earlier).map_or(Ok(()), Err)?;
        }
        self.builder_buffer = buffer;
        Ok(())
    }
}
