//! Actions as trees.
//!
//! An action holds no state, so nodes can share it. Its times are whole microseconds, so that one
//! frame ends exactly where the next begins, and nothing is played twice or missed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Ease;
use super::change::Change;
use crate::{Color, Quat, Vec2, Vec3, math};

pub(super) type Micros = i64;

/// Longer than any game, and far from overflow.
pub(super) const FOREVER: Micros = 1 << 60;
/// The least time that one round of a repeat takes, which bounds the rounds in a frame.
const SHORTEST_ROUND: Micros = 1000;

/// What a tween does. Clones share their parts.
///
/// Each change takes so many `seconds`. It is made at once if that is not a positive number. Changes
/// *by* an amount add up with each other and with whatever else moves the node. A change *to* a value
/// overrides them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Kind", into = "Kind")]
#[must_use]
pub struct Action {
    kind: Kind,
    length: Micros,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Kind {
    Change {
        change: Change,
        ease: Ease,
        seconds: f32,
    },
    Sequence(Arc<Vec<Action>>),
    Together(Arc<Vec<Action>>),
    /// `None` is for ever.
    Repeat(Arc<Action>, Option<u32>),
}

impl Action {
    /// Moves the node to a position under its parent, and leaves its z.
    pub fn move_to(position: Vec2, seconds: f32) -> Self {
        Self::change(Change::MoveTo(position), seconds)
    }

    /// Moves it by an offset.
    pub fn move_by(offset: Vec2, seconds: f32) -> Self {
        Self::translate_by(offset.extend(0.0), seconds)
    }

    /// As [`move_to`](Self::move_to), in 3D.
    pub fn translate_to(translation: Vec3, seconds: f32) -> Self {
        Self::change(Change::TranslateTo(translation), seconds)
    }

    /// As [`move_by`](Self::move_by), in 3D.
    pub fn translate_by(offset: Vec3, seconds: f32) -> Self {
        Self::change(Change::TranslateBy(offset), seconds)
    }

    /// Turns it the shorter way to an angle about z.
    pub fn turn_to(radians: f32, seconds: f32) -> Self {
        Self::rotate_to(math::quat_from_rotation_z(radians), seconds)
    }

    /// Turns it anticlockwise about z, by any number of turns.
    pub fn turn_by(radians: f32, seconds: f32) -> Self {
        Self::change(Change::TurnBy(radians), seconds)
    }

    /// As [`turn_to`](Self::turn_to), in 3D.
    pub fn rotate_to(rotation: Quat, seconds: f32) -> Self {
        Self::change(Change::RotateTo(rotation.to_array()), seconds)
    }

    /// As [`turn_by`](Self::turn_by), about an axis of its parent.
    pub fn rotate_by(axis: Vec3, radians: f32, seconds: f32) -> Self {
        Self::change(Change::RotateBy(axis.normalize_or_zero() * radians), seconds)
    }

    /// Changes its scale.
    pub fn scale_to(scale: Vec3, seconds: f32) -> Self {
        Self::change(Change::ScaleTo(scale), seconds)
    }

    /// Blends its tint in linear light, and leaves its opacity.
    pub fn tint_to(tint: Color, seconds: f32) -> Self {
        Self::change(Change::TintTo(tint), seconds)
    }

    /// Changes its tint's opacity, which is from 0 to 1.
    pub fn fade_to(alpha: f32, seconds: f32) -> Self {
        Self::change(Change::FadeTo(alpha), seconds)
    }

    /// Does nothing for a while.
    pub fn wait(seconds: f32) -> Self {
        Self::change(Change::Wait, seconds)
    }

    /// Sends a [`Signal`](super::Signal) with this number.
    pub fn signal(number: u32) -> Self {
        Self::change(Change::Signal(number), 0.0)
    }

    /// Despawns the node.
    pub fn despawn() -> Self {
        Self::change(Change::Despawn, 0.0)
    }

    /// Gives each change in it this curve.
    pub fn ease(self, ease: Ease) -> Self {
        let each = |parts| {
            let parts: Vec<Self> = Arc::unwrap_or_clone(parts);
            Arc::new(parts.into_iter().map(|part| part.ease(ease)).collect())
        };
        let kind = match self.kind {
            Kind::Change { change, seconds, .. } => Kind::Change { change, ease, seconds },
            Kind::Sequence(parts) => Kind::Sequence(each(parts)),
            Kind::Together(parts) => Kind::Together(each(parts)),
            Kind::Repeat(round, count) => {
                Kind::Repeat(Arc::unwrap_or_clone(round).ease(ease).into(), count)
            }
        };
        Self { kind, ..self }
    }

    /// Plays `next` after this. What is left of a frame as this ends goes to `next`.
    pub fn then(self, next: Self) -> Self {
        let length = (self.length + next.length).min(FOREVER);
        let mut parts =
            if let Kind::Sequence(parts) = self.kind { parts } else { vec![self].into() };
        Arc::make_mut(&mut parts).push(next);
        Self { kind: Kind::Sequence(parts), length }
    }

    /// Plays `other` together with this, until both have ended.
    pub fn with(self, other: Self) -> Self {
        let length = self.length.max(other.length);
        let mut parts =
            if let Kind::Together(parts) = self.kind { parts } else { vec![self].into() };
        Arc::make_mut(&mut parts).push(other);
        Self { kind: Kind::Together(parts), length }
    }

    /// Plays it so many times in all. Each round takes at least a millisecond.
    pub fn repeat(self, times: u32) -> Self {
        Kind::Repeat(self.into(), Some(times)).into()
    }

    /// Repeats it without end.
    pub fn forever(self) -> Self {
        Kind::Repeat(self.into(), None).into()
    }

    fn change(change: Change, seconds: f32) -> Self {
        Kind::Change { change, ease: Ease::Linear, seconds }.into()
    }

    #[inline]
    pub(super) fn length(&self) -> Micros {
        self.length
    }

    pub(super) fn kind(&self) -> &Kind {
        &self.kind
    }

    /// How long it takes as one round of a repeat.
    pub(super) fn round_length(&self) -> Micros {
        self.length.max(SHORTEST_ROUND)
    }
}

/// A length is always worked out here, and never taken from a file.
impl From<Kind> for Action {
    fn from(kind: Kind) -> Self {
        let length = match &kind {
            Kind::Change { seconds, .. } => (f64::from(*seconds) * 1e6 + 0.25) as Micros,
            Kind::Sequence(parts) => parts.iter().fold(0, |sum, it| it.length.saturating_add(sum)),
            Kind::Together(parts) => parts.iter().map(Self::length).max().unwrap_or(0),
            Kind::Repeat(round, times) => {
                round.round_length().saturating_mul(times.map_or(FOREVER, Micros::from))
            }
        };
        Self { kind, length: length.clamp(0, FOREVER) }
    }
}

impl From<Action> for Kind {
    fn from(action: Action) -> Self {
        action.kind
    }
}
