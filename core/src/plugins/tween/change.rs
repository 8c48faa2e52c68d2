//! What one action does to a node.

use serde::{Deserialize, Serialize};

use super::Signal;
use crate::{Color, Frame, NodeMut, Quat, Vec2, Vec3, Vec4, math};

/// A change "by" adds each frame's share, so any number of them add up. A change "to" blends from
/// where the node was as it began.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Change {
    MoveTo(Vec2),
    TranslateTo(Vec3),
    TranslateBy(Vec3),
    RotateTo([f32; 4]),
    TurnBy(f32),
    /// The axis, times the angle.
    RotateBy(Vec3),
    ScaleTo(Vec3),
    TintTo(Color),
    FadeTo(f32),
    Wait,
    Signal(u32),
    Despawn,
}

/// The node's values when the last change to each began.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Origins {
    translation: Vec3,
    /// Not a `Quat`, whose alignment would make every tween larger.
    rotation: [f32; 4],
    scale: Vec3,
    tint: Color,
}

impl Change {
    #[cold]
    pub(super) fn begin(&self, origins: &mut Origins, node: &NodeMut, frame: &Frame) {
        match *self {
            Self::MoveTo(_) | Self::TranslateTo(_) => {
                origins.translation = node.transform().translation
            }
            Self::RotateTo(_) => origins.rotation = node.transform().rotation.to_array(),
            Self::ScaleTo(_) => origins.scale = node.transform().scale,
            Self::TintTo(_) => origins.tint = node.tint().with_alpha(origins.tint.alpha()),
            Self::FadeTo(_) => origins.tint = origins.tint.with_alpha(node.tint().alpha()),
            Self::Signal(number) => frame.commands().send(Signal { node: node.id(), number }),
            Self::Despawn => frame.commands().despawn(node.id()),
            Self::TranslateBy(_) | Self::TurnBy(_) | Self::RotateBy(_) | Self::Wait => {}
        }
    }

    /// Takes the node from the share `done_before` of the change to the share `done`.
    #[inline]
    pub(super) fn apply(
        &self,
        done_before: impl Fn() -> f32,
        done: f32,
        origins: &Origins,
        node: &mut NodeMut,
    ) {
        // This form gives each end exactly.
        let blend = |from: Vec3, to: Vec3| from * (1.0 - done) + to * done;
        match *self {
            Self::MoveTo(to) => {
                node.set_position(blend(origins.translation, to.extend(0.0)).truncate())
            }
            Self::TranslateTo(to) => {
                node.transform_mut().translation = blend(origins.translation, to)
            }
            Self::TranslateBy(by) => {
                node.transform_mut().translation += by * (done - done_before())
            }
            Self::RotateTo(to) => {
                let [from, to] = [origins.rotation, to].map(Quat::from_array);
                node.transform_mut().rotation = math::quat_slerp(from, to, done);
            }
            Self::TurnBy(radians) => node.rotate_z(radians * (done - done_before())),
            Self::RotateBy(turn) => {
                let (axis, radians) = turn.normalize_and_length();
                node.rotate(math::quat_from_axis_angle(axis, radians * (done - done_before())));
            }
            Self::ScaleTo(to) => node.transform_mut().scale = blend(origins.scale, to),
            Self::TintTo(to) => {
                let [from, to] =
                    [origins.tint, to].map(|color| Vec4::from(color.to_linear()).truncate());
                node.set_tint(Color::from_linear(
                    blend(from, to).extend(node.tint().alpha()).into(),
                ));
            }
            Self::FadeTo(to) => {
                node.set_tint(
                    node.tint().with_alpha(origins.tint.alpha() * (1.0 - done) + to * done),
                );
            }
            Self::Wait | Self::Signal(_) | Self::Despawn => {}
        }
    }
}
