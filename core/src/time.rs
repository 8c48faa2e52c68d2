//! Game time, in whole nanoseconds.

use std::time::Duration;

/// A longer frame counts as this long, so that a hitch cannot snowball into ever more fixed steps.
const MAX_DELTA: Duration = Duration::from_nanos(333_333_333);
const FIXED_STEP: Duration = Duration::from_millis(20);

/// Thirty frames of 1/30 s fall 10 ns short of a second. This much slack keeps their last step.
const ROUNDING: Duration = Duration::from_micros(1);

/// The game's clock. Inside a fixed step it tells that step's time.
#[derive(Debug, Default)]
pub struct Time {
    frame: u64,
    next_delta: Duration,
    frame_delta: Duration,
    elapsed: Duration,
    fixed_elapsed: Duration,
    in_fixed_step: bool,
    delta_seconds: f32,
}

impl Time {
    /// Seconds since the last frame, at most 1/3. In a fixed step it is the step, 0.02.
    #[inline]
    pub fn delta(&self) -> f32 {
        self.delta_seconds
    }

    /// The sum of all deltas so far.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        if self.in_fixed_step { self.fixed_elapsed } else { self.elapsed }
    }

    /// The number of the running or last frame. The first is 1.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    pub(crate) fn set_next_delta(&mut self, delta: Duration) {
        self.next_delta = delta;
    }

    pub(crate) fn advance(&mut self) {
        self.frame += 1;
        self.frame_delta = self.next_delta.min(MAX_DELTA);
        self.elapsed += self.frame_delta;
        // Steps that failed frames left undone must not pile up.
        let backlog = MAX_DELTA + FIXED_STEP;
        self.fixed_elapsed = self.fixed_elapsed.max(self.elapsed.saturating_sub(backlog));
        self.leave_fixed_steps();
    }

    pub(crate) fn in_fixed_step(&self) -> bool {
        self.in_fixed_step
    }

    /// Enters the next fixed step, if one is due.
    pub(crate) fn enter_fixed_step(&mut self) -> bool {
        let is_due = self.fixed_elapsed + FIXED_STEP <= self.elapsed + ROUNDING;
        if is_due {
            self.fixed_elapsed += FIXED_STEP;
            (self.in_fixed_step, self.delta_seconds) = (true, FIXED_STEP.as_secs_f32());
        }
        is_due
    }

    pub(crate) fn leave_fixed_steps(&mut self) {
        (self.in_fixed_step, self.delta_seconds) = (false, self.frame_delta.as_secs_f32());
    }
}
