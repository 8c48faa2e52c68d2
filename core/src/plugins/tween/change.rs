//! What one action does to a node.

use serde::{Deserialize, Serialize};

use super::action::Micros;
use super::{Ease, Signal};
use crate::{Color, Frame, NodeMut, Quat, Vec2, Vec3, Vec4, math};

/// A change "by" adds each frame's share, so any number of them add up. A change "to" blends from
/// where the node was as it began.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Change {
    MoveTo(Vec2),
    TranslateTo(Vec3),
    TranslateBy(Vec3),
    /// Not a `Quat`, whose alignment would make every tween larger.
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
    rotation: [f32; 4],
    scale: Vec3,
    tint: Color,
}

impl Change {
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
}

impl Origins {
    fn of(&self, change: Change) -> [f32; 4] {
        match change {
            Change::MoveTo(_) | Change::TranslateTo(_) => self.translation.extend(0.0).into(),
            Change::RotateTo(_) => self.rotation,
            Change::ScaleTo(_) => self.scale.extend(0.0).into(),
            Change::TintTo(_) | Change::FadeTo(_) => self.tint.to_linear(),
            _ => [0.0; 4],
        }
    }
}

/// A change that is under way, with all that a frame needs of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Running {
    change: Change,
    ease: Ease,
    /// Whether the node has further ones.
    pub(super) has_others: bool,
    /// The time at which it began, counted from the tween's start.
    start: Micros,
    share_in_a_micro: f32,
    origin: [f32; 4],
}

impl Running {
    pub(super) const NONE: Self = Self {
        change: Change::Wait,
        ease: Ease::Linear,
        has_others: false,
        start: 0,
        share_in_a_micro: 0.0,
        origin: [0.0; 4],
    };

    pub(super) fn new(change: Change, ease: Ease, start: Micros, length: Micros) -> Self {
        Self { change, ease, start, share_in_a_micro: (length.max(1) as f32).recip(), ..Self::NONE }
    }

    pub(super) fn starting_at(self, origins: &Origins) -> Self {
        Self { origin: origins.of(self.change), ..self }
    }

    /// The share of the change that is done at a time before its end.
    #[inline(always)]
    pub(super) fn done_at(&self, time: Micros) -> f32 {
        self.ease.at((time - self.start) as f32 * self.share_in_a_micro)
    }

    /// Takes the node from where the change had it at the time `from` to the share `done`.
    #[inline(always)]
    pub(super) fn apply(&self, from: Micros, done: f32, node: &mut NodeMut) {
        match self.change {
            Change::MoveTo(to) => node.set_position(self.blend(to.extend(0.0), done).truncate()),
            Change::TranslateBy(by) => {
                node.transform_mut().translation += by * (done - self.done_at(from))
            }
            Change::TurnBy(radians) => node.rotate_z(radians * (done - self.done_at(from))),
            _ => self.apply_rarer(from, done, node),
        }
    }

    /// These are kept out of line, so that the loop over a bucket stays small.
    fn apply_rarer(&self, from: Micros, done: f32, node: &mut NodeMut) {
        match self.change {
            Change::TranslateTo(to) => node.transform_mut().translation = self.blend(to, done),
            Change::RotateTo(to) => {
                let [from, to] = [self.origin, to].map(Quat::from_array);
                node.transform_mut().rotation = math::quat_slerp(from, to, done);
            }
            Change::RotateBy(turn) => {
                let (axis, radians) = turn.normalize_and_length();
                node.rotate(math::quat_from_axis_angle(
                    axis,
                    radians * (done - self.done_at(from)),
                ));
            }
            Change::ScaleTo(to) => node.transform_mut().scale = self.blend(to, done),
            Change::TintTo(to) => {
                let tint = self.blend(Vec4::from(to.to_linear()).truncate(), done);
                node.set_tint(Color::from_linear(tint.extend(node.tint().alpha()).into()));
            }
            Change::FadeTo(to) => {
                node.set_tint(node.tint().with_alpha(self.origin[3] * (1.0 - done) + to * done))
            }
            _ => {}
        }
    }

    /// This form gives each end exactly.
    #[inline(always)]
    fn blend(&self, to: Vec3, done: f32) -> Vec3 {
        Vec3::from_slice(&self.origin) * (1.0 - done) + to * done
    }
}
