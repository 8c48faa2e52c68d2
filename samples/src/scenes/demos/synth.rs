//! Sounds made from formulas, so that the samples need no files.

use std::f32::consts::TAU;

use frameweave::sound::{Audio, Sound, SoundId};
use frameweave::{App, Random, Result, math};

const RATE: f32 = 22_050.0;

/// A stretch of silence, to which notes and noises are added. What passes its end goes on at its
/// start, so that it loops with no seam.
pub(super) struct Tape(Vec<f32>);

/// One period of a waveform, from a phase in turns.
pub(super) type Wave = fn(f32) -> f32;

pub(super) const SINE: Wave = |phase| math::sin(phase * TAU);
pub(super) const TRIANGLE: Wave = |phase| 4.0 * (phase - 0.5).abs() - 1.0;
pub(super) const SQUARE: Wave = |phase| if phase < 0.5 { 0.5 } else { -0.5 };

/// The frequency of the note that is so many semitones above the A of 110 Hz.
pub(super) fn hertz(semitones: i32) -> f32 {
    110.0 * math::powf(2.0, semitones as f32 / 12.0)
}

impl Tape {
    pub(super) fn new(seconds: f32) -> Self {
        Self(vec![0.0; (seconds * RATE) as usize])
    }

    /// Adds a note that glides from one frequency to another.
    pub(super) fn tone(
        self,
        (start, seconds): (f32, f32),
        wave: Wave,
        [from, to]: [f32; 2],
        volume: f32,
    ) -> Self {
        let mut phase = 0.0_f32;
        self.add(start, seconds, |share| {
            phase = (phase + (from + (to - from) * share) / RATE).fract();
            volume * wave(phase)
        })
    }

    /// Adds a hiss if `brightness` is near 1, and a rumble if it is near 0.
    pub(super) fn noise(self, (start, seconds): (f32, f32), brightness: f32, volume: f32) -> Self {
        let (mut random, mut level) = (Random::new(start.to_bits().into(), 0), 0.0);
        self.add(start, seconds, |_| {
            level += brightness * (random.range(-1.0..1.0) - level);
            volume * level / brightness.sqrt()
        })
    }

    /// Each sound swells for 4 ms, which avoids a click, and then dies away.
    fn add(mut self, start: f32, seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Self {
        let (first, count, length) =
            ((start * RATE) as usize, (seconds * RATE) as usize, self.0.len());
        for index in 0..count {
            let share = index as f32 / count as f32;
            let envelope = (index as f32 / (0.004 * RATE)).min(1.0) * (1.0 - share) * (1.0 - share);
            self.0[(first + index) % length] += envelope * sample(share);
        }
        self
    }

    pub(super) fn add_to(self, app: &mut App) -> Result<SoundId> {
        Ok(app.get_mut::<Audio>()?.add(Sound::from_samples(RATE as u32, self.0)?))
    }
}
