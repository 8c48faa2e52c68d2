//! Game time, in whole nanoseconds.

use std::hash::Hash;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Result, within};
use crate::limits::MAX_COUNT;
use crate::schedule::{FrameMode, Write};

/// Slack added to the accumulator, so that rounding loses no step: thirty frames of 1/30 s fall
/// 10 ns short of a second.
const ROUNDING: Duration = Duration::from_micros(1);
const MIN_STEP: Duration = Duration::from_micros(10);
const MAX_SECONDS: f64 = 3600.0;
const MAX_SCALE: f64 = 1e6;

/// A frame's scaled delta is cut to this many fixed steps, so that catching up always ends.
const MAX_STEPS_A_FRAME: u32 = 4096;

/// The weight of the newest delta in the smoothed delta.
const SMOOTHING: f32 = 0.2;

/// The game's clock. Inside a fixed step it tells that step's time.
///
/// A real delta is capped, then scaled. Settings apply from the next frame.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// app.get_mut::<Time>()?.set_scale(0.5)?;
/// app.step(Duration::from_millis(250))?;
/// assert_eq!(app.get::<Time>()?.delta(), 0.125);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Time {
    settings: Settings,
    /// The length of this frame's fixed steps. A new setting applies from the next frame.
    step: Duration,
    frame: u64,
    step_number: u64,
    next_delta: Duration,
    unscaled_delta: Duration,
    unscaled_elapsed: Duration,
    frame_delta: Duration,
    elapsed: Duration,
    smoothed: f32,
    /// Game time that fixed steps have not consumed yet, plus `ROUNDING`.
    accumulator: Duration,
    fixed_elapsed: Duration,
    in_fixed_step: bool,
    steps_this_frame: u32,
    steps_enabled: bool,
    delta_seconds: f32,
    /// Whether the clock was last advanced by one step, and not by a frame.
    pub(crate) is_stepped_alone: bool,
    /// Whether the last step that was due has been postponed.
    pub(crate) is_postponed: bool,
    /// Set while the user has disabled or removed the `FixedUpdate` phase.
    pub(crate) loop_lacks_steps: bool,
    /// For how many frames in a row the first fixed step has had something to wait for.
    pub(crate) frames_waited: u32,
    pub(crate) pace: Pace,
    /// The furthest step that has been gone back from since the last frame.
    rerun_until: u64,
}

/// What limits the fixed steps of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    pub(crate) is_one_a_frame: bool,
    /// Set while something else runs the steps, between frames. It is the frame's step fraction.
    pub(crate) driven: Option<f32>,
}

/// The fixed clock in a snapshot.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SavedTime {
    pub(crate) step: u64,
    elapsed: Duration,
    step_length: Duration,
    /// The time towards the next step. Only a load takes it over.
    carried: Duration,
}

impl SavedTime {
    /// Whether a clock can be in this state. One from a file may not be.
    pub(crate) fn is_possible(&self) -> bool {
        (MIN_STEP..=Duration::from_secs_f64(MAX_SECONDS)).contains(&self.step_length)
            && self.step.max(self.elapsed.as_secs()) < MAX_COUNT
    }
}

/// What a frame knows of time, and a step between frames would change.
pub(crate) struct FrameClock([Duration; 3], u32, bool);

#[derive(Clone, Copy, Debug)]
struct Settings {
    scale: f64,
    fixed_step: Duration,
    max_delta: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        let max_delta = Duration::from_secs_f64(1.0 / 3.0);
        Self { scale: 1.0, fixed_step: Duration::from_millis(20), max_delta }
    }
}

impl Time {
    /// Game seconds since the last frame. In a fixed step it is the step.
    #[inline]
    pub fn delta(&self) -> f32 {
        self.delta_seconds
    }

    /// The sum of all deltas so far.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        if self.in_fixed_step { self.fixed_elapsed } else { self.elapsed }
    }

    /// The frame's delta, averaged with a weight of 0.2 for the newest.
    pub fn smoothed_delta(&self) -> f32 {
        self.smoothed
    }

    /// Real time since the last frame, neither capped nor scaled.
    pub fn unscaled_delta(&self) -> Duration {
        self.unscaled_delta
    }

    /// The sum of all unscaled deltas so far.
    pub fn unscaled_elapsed(&self) -> Duration {
        self.unscaled_elapsed
    }

    /// The number of the running or last frame. The first is 1.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The number of the running or last fixed step. The first is 1, also after a restart.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// # let mut app = App::new();
    /// app.step(std::time::Duration::from_millis(70))?;
    /// assert_eq!(app.get::<Time>()?.step(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn step(&self) -> u64 {
        self.step_number
    }

    /// Whether the running fixed step has run before, and is run again after a
    /// [restore](crate::App::restore), with no frame between. A sound should then not be played again.
    /// Nothing that is simulated may depend on this.
    pub fn is_rerun(&self) -> bool {
        self.in_fixed_step && self.step_number <= self.rerun_until
    }

    /// How far the frame is from the last fixed step to the next, from 0 to 1.
    pub fn step_fraction(&self) -> f32 {
        self.accumulator.saturating_sub(ROUNDING).div_duration_f32(self.step.max(MIN_STEP)).min(1.0)
    }

    /// Game seconds to a real second.
    pub fn scale(&self) -> f64 {
        self.settings.scale
    }

    /// Sets the scale, from 0 to 1,000,000. At 0, updates go on and fixed steps stop.
    pub fn set_scale(&mut self, scale: f64) -> Result<()> {
        self.settings.scale = within("the time scale", scale, 0.0, MAX_SCALE)?;
        Ok(())
    }

    /// The length of a fixed step: 0.02 s unless set.
    pub fn fixed_step(&self) -> Duration {
        self.settings.fixed_step
    }

    /// Sets the fixed step, from 10 µs to an hour.
    pub fn set_fixed_step(&mut self, seconds: f64) -> Result<()> {
        let seconds = within("the fixed step", seconds, MIN_STEP.as_secs_f64(), MAX_SECONDS)?;
        self.settings.fixed_step = Duration::from_secs_f64(seconds);
        Ok(())
    }

    /// The cap on a real delta: 1/3 s unless set.
    pub fn max_delta(&self) -> Duration {
        self.settings.max_delta
    }

    /// Sets the cap on a real delta, up to an hour. It never acts below the fixed step.
    pub fn set_max_delta(&mut self, seconds: f64) -> Result<()> {
        let seconds = within("the cap on a delta", seconds, 0.0, MAX_SECONDS)?;
        self.settings.max_delta = Duration::from_secs_f64(seconds);
        Ok(())
    }

    /// What later fixed steps depend on: the last step's number and time, and the next one's length.
    pub(crate) fn step_state(&self) -> impl Hash {
        (self.step_number, self.fixed_elapsed, self.settings.fixed_step)
    }

    /// The settings, and the time carried towards the next step in whole microseconds, which is as
    /// closely as steps are timed.
    pub(crate) fn frame_state(&self) -> impl Hash {
        let Settings { scale, fixed_step, max_delta } = self.settings;
        let carried = (self.accumulator.max(ROUNDING) + ROUNDING / 2).as_micros();
        (scale.to_bits(), fixed_step, max_delta, carried)
    }

    pub(crate) fn save(&self) -> SavedTime {
        let (elapsed, step_length) = (self.fixed_elapsed, self.settings.fixed_step);
        SavedTime { step: self.step_number, elapsed, step_length, carried: self.accumulator }
    }

    /// Sets the fixed clock back. The frames' clock goes on.
    pub(crate) fn restore(&mut self, saved: SavedTime) {
        self.rerun_until = self.rerun_until.max(self.step_number);
        (self.step_number, self.fixed_elapsed) = (saved.step, saved.elapsed);
        self.settings.fixed_step = saved.step_length;
    }

    /// After a restore from a file: no step is a rerun, and the frames go on from the saved time.
    pub(crate) fn take_over(&mut self, saved: SavedTime) {
        (self.rerun_until, self.step) = (0, saved.step_length);
        self.accumulator = saved.carried.clamp(ROUNDING, saved.step_length + ROUNDING);
        self.elapsed = saved.elapsed + self.accumulator - ROUNDING;
    }

    pub(crate) fn is_next_a_rerun(&self) -> bool {
        self.step_number < self.rerun_until
    }

    pub(crate) fn frame_clock(&self) -> FrameClock {
        let times = [self.accumulator, self.elapsed, self.frame_delta];
        FrameClock(times, self.steps_this_frame, self.steps_enabled)
    }

    pub(crate) fn put_back(&mut self, FrameClock(times, steps, are_enabled): FrameClock) {
        [self.accumulator, self.elapsed, self.frame_delta] = times;
        (self.steps_this_frame, self.steps_enabled) = (steps, are_enabled);
        self.leave_fixed_steps();
    }

    pub(crate) fn set_next_delta(&mut self, delta: Duration) {
        self.next_delta = delta;
    }

    /// Resets the clock to time 0, and keeps its settings.
    pub(crate) fn restart(&mut self) {
        let Self { settings, frames_waited, pace, .. } = *self;
        *self = Self { settings, frames_waited, pace, ..Self::default() };
    }

    pub(crate) fn advance(&mut self, paused: bool, steps_enabled: bool) {
        let Settings { scale, fixed_step, max_delta } = self.settings;
        self.frame += 1;
        (self.is_stepped_alone, self.rerun_until) = (false, 0);
        self.unscaled_delta = self.next_delta;
        self.unscaled_elapsed = self.unscaled_elapsed.saturating_add(self.next_delta);
        let capped =
            if paused { Duration::ZERO } else { self.next_delta.min(max_delta.max(fixed_step)) };
        let longest = fixed_step * MAX_STEPS_A_FRAME;
        self.frame_delta = capped.mul_f64(scale).min(longest);
        self.elapsed += self.frame_delta;
        let seconds = self.frame_delta.as_secs_f32();
        let weight = if self.smoothed == 0.0 { 1.0 } else { SMOOTHING };
        self.smoothed += (seconds - self.smoothed) * weight;

        if self.step.is_zero() {
            self.accumulator = ROUNDING;
        }
        if steps_enabled {
            // Caps the time left over from postponed steps at one longest frame, so that
            // postponing in every frame cannot build an endless backlog.
            let backlog =
                max_delta.max(fixed_step).mul_f64(scale.max(1.0)).min(longest) + fixed_step;
            self.accumulator = self.accumulator.min(backlog) + self.frame_delta;
        }
        if let Some(fraction) = self.pace.driven {
            self.accumulator = ROUNDING + fixed_step.mul_f32(fraction);
        }
        (self.step, self.steps_this_frame) = (fixed_step, 0);
        self.steps_enabled = steps_enabled && scale > 0.0;
        self.leave_fixed_steps();
    }

    /// Advances the clock by exactly one fixed step, with no cap or scale.
    pub(crate) fn advance_one_step(&mut self) {
        self.step = self.settings.fixed_step;
        (self.is_stepped_alone, self.is_postponed) = (true, false);
        self.accumulator = self.accumulator.clamp(ROUNDING, self.step - ROUNDING) + self.step;
        self.elapsed += self.step;
        (self.frame_delta, self.steps_this_frame, self.steps_enabled) = (self.step, 0, true);
    }

    /// Undoes [`advance_one_step`](Self::advance_one_step) if its step was postponed, and returns
    /// whether it was.
    pub(crate) fn take_back_postponed_step(&mut self) -> bool {
        let is_postponed = self.steps_this_frame == 0 && self.is_postponed;
        if is_postponed {
            self.accumulator -= self.step;
            self.elapsed -= self.step;
        }
        is_postponed
    }

    pub(crate) fn frame_delta(&self) -> Duration {
        self.frame_delta
    }

    pub(crate) fn steps_this_frame(&self) -> u32 {
        self.steps_this_frame
    }

    /// Whether this frame ran no fixed step, although game time is advancing towards one.
    pub(crate) fn awaits_a_step(&self) -> bool {
        !self.are_steps_suspended() && !self.frame_delta.is_zero() && self.steps_this_frame == 0
    }

    /// Whether game time stands still: paused, not playing, or at scale 0.
    pub(crate) fn is_frozen(&self) -> bool {
        !self.steps_enabled
    }

    /// Whether no delta, however long, would have given this frame a fixed step.
    pub(crate) fn are_steps_suspended(&self) -> bool {
        self.is_frozen() || self.loop_lacks_steps
    }

    /// Whether a step length has been set that applies from the next frame.
    pub(crate) fn has_new_step_length(&self) -> bool {
        self.settings.fixed_step != self.step
    }

    pub(crate) fn is_step_due(&self) -> bool {
        let Pace { is_one_a_frame, driven } = self.pace;
        let is_allowed = match self.steps_this_frame {
            0 => self.is_stepped_alone || driven.is_none(),
            _ => !is_one_a_frame,
        };
        self.steps_enabled && self.accumulator >= self.step && is_allowed
    }

    /// Enters the fixed step that is due.
    pub(crate) fn enter_fixed_step(&mut self) {
        self.accumulator -= self.step;
        self.fixed_elapsed += self.step;
        self.step_number += 1;
        self.steps_this_frame += 1;
        (self.in_fixed_step, self.delta_seconds) = (true, self.step.as_secs_f32());
    }

    pub(crate) fn leave_fixed_steps(&mut self) {
        (self.in_fixed_step, self.delta_seconds) = (false, self.frame_delta.as_secs_f32());
    }
}

/// The job that advances the clock at the start of a frame.
pub(crate) fn advance(mut time: Write<Time>, mode: FrameMode) {
    time.advance(mode.paused, mode.simulates());
}
