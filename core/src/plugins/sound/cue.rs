//! The event that asks for a sound.

use kira::Decibels;

use super::SoundId;
use crate::math;

/// The event that starts or stops a sound.
///
/// A sound belongs to the top scene. It waits while that is covered or the app is paused, and ends
/// with it. One that starts during a pause, such as a menu's click, plays in that pause.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "send it as an event"]
pub struct Cue {
    pub(super) sound: SoundId,
    pub(super) kind: Kind,
    pub(super) volume: f32,
    pub(super) pan: f32,
    pub(super) speed: f32,
    pub(super) is_of_the_app: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Once,
    Forever,
    Music,
    Stop,
}

impl Cue {
    /// Plays it once.
    pub fn play(sound: SoundId) -> Self {
        Self { sound, kind: Kind::Once, volume: 1.0, pan: 0.0, speed: 1.0, is_of_the_app: false }
    }

    /// Plays it over and over.
    pub fn forever(sound: SoundId) -> Self {
        Self { kind: Kind::Forever, ..Self::play(sound) }
    }

    /// Plays it over and over in place of the scene's music, which fades out in half a second. It does
    /// nothing if this is that music already, so a job can send it in every frame.
    pub fn music(sound: SoundId) -> Self {
        Self { kind: Kind::Music, ..Self::play(sound) }
    }

    /// Stops it, wherever and however often it is playing.
    pub fn stop(sound: SoundId) -> Self {
        Self { kind: Kind::Stop, ..Self::play(sound) }
    }

    /// Multiplies the amplitude, by 0 to 16.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: volume_in_range(volume), ..self }
    }

    /// Places it from -1, on the left, to 1, on the right.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: if pan.is_nan() { 0.0 } else { pan.clamp(-1.0, 1.0) }, ..self }
    }

    /// Multiplies its speed and pitch, by 1/16 to 16.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed: if speed.is_nan() { 1.0 } else { speed.clamp(1.0 / 16.0, 16.0) }, ..self }
    }

    /// Gives it to the app, so that it plays on through pauses and scene switches. Music then takes
    /// the place of the app's music.
    pub fn of_the_app(self) -> Self {
        Self { is_of_the_app: true, ..self }
    }
}

pub(super) fn volume_in_range(volume: f32) -> f32 {
    if volume > 0.0 { volume.min(16.0) } else { 0.0 }
}

pub(super) fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * math::ln(volume) / std::f32::consts::LN_10).max(Decibels::SILENCE.0))
}
