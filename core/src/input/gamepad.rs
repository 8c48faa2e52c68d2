//! Gamepads: their buttons and axes, and what a frame or a step sees of one.

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(crate) const MAX_GAMEPADS: usize = 8;
/// How far a stick, and a trigger, can stand from rest and still count as resting.
const STICK_DEAD_ZONE: f32 = 0.2;
const TRIGGER_DEAD_ZONE: f32 = 0.05;

/// A gamepad's button, named for its place. `South` is A on an Xbox pad, and the cross on Sony's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is the name of its button")]
#[rustfmt::skip]
pub enum PadButton {
    South, East, West, North, LeftBumper, RightBumper, LeftTrigger, RightTrigger, Select, Start,
    Mode, LeftStick, RightStick, DPadUp, DPadDown, DPadLeft, DPadRight,
}

/// A stick's axis, from -1 to 1 with y up, or a trigger, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is the name of its axis")]
#[rustfmt::skip]
pub enum PadAxis { LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger }

impl PadButton {
    pub(super) fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl PadAxis {
    pub(crate) const ALL: [Self; 6] = [
        Self::LeftX,
        Self::LeftY,
        Self::RightX,
        Self::RightY,
        Self::LeftTrigger,
        Self::RightTrigger,
    ];

    pub(super) fn clamp(self, value: f32) -> f32 {
        let least = if matches!(self, Self::LeftTrigger | Self::RightTrigger) { 0.0 } else { -1.0 };
        value.clamp(least, 1.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PadLevels {
    pub(super) is_connected: bool,
    pub(super) held: u32,
    pub(super) axes: [f32; PadAxis::ALL.len()],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub(super) struct PadChanges {
    pub(super) pressed: u32,
    pub(super) released: u32,
}

/// One gamepad, as [`Input`](crate::Input) has it. One that is not plugged in is at rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gamepad {
    pub(super) number: u8,
    pub(super) levels: PadLevels,
    pub(super) changes: PadChanges,
}

impl Gamepad {
    /// From 0 to 7. A pad that is plugged in gets the lowest that is free, and keeps it.
    pub fn number(&self) -> u8 {
        self.number
    }

    /// Whether it is plugged in.
    pub fn is_connected(&self) -> bool {
        self.levels.is_connected
    }

    /// Whether the button is down.
    pub fn held(&self, button: PadButton) -> bool {
        self.levels.held & button.bit() != 0
    }

    /// Whether the button went down since the last frame or fixed step, even if it is up again.
    pub fn just_pressed(&self, button: PadButton) -> bool {
        self.changes.pressed & button.bit() != 0
    }

    /// Whether the button went up since then, even if it is down again.
    pub fn just_released(&self, button: PadButton) -> bool {
        self.changes.released & button.bit() != 0
    }

    /// The left stick, with y up. Its length grows from 0 at the edge of a round dead zone to 1.
    pub fn left_stick(&self) -> Vec2 {
        self.stick(PadAxis::LeftX, PadAxis::LeftY)
    }

    /// As [`left_stick`](Self::left_stick).
    pub fn right_stick(&self) -> Vec2 {
        self.stick(PadAxis::RightX, PadAxis::RightY)
    }

    /// How far the left trigger is pulled beyond a small dead zone, from 0 to 1.
    pub fn left_trigger(&self) -> f32 {
        beyond(TRIGGER_DEAD_ZONE, self.axis(PadAxis::LeftTrigger))
    }

    /// As [`left_trigger`](Self::left_trigger).
    pub fn right_trigger(&self) -> f32 {
        beyond(TRIGGER_DEAD_ZONE, self.axis(PadAxis::RightTrigger))
    }

    /// An axis with no dead zone, for one of your own.
    pub fn axis(&self, axis: PadAxis) -> f32 {
        self.levels.axes[axis as usize]
    }

    fn stick(&self, x: PadAxis, y: PadAxis) -> Vec2 {
        let raw = Vec2::new(self.axis(x), self.axis(y));
        raw.normalize_or_zero() * beyond(STICK_DEAD_ZONE, raw.length())
    }
}

fn beyond(dead_zone: f32, value: f32) -> f32 {
    ((value - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}
