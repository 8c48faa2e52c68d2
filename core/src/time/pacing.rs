//! Frame pacing: waits until a frame is due, and measures its delta.

use std::thread;
use std::time::{Duration, Instant};

use super::limiter::Limiter;
use crate::error::{Result, within};
use crate::schedule::{Contained, contain};

const STOPPED_POLL: Duration = Duration::from_millis(10);
/// Each frame repays one part in this many of the time that snapping owes.
const REPAYMENT: i128 = 16;

/// Where [`App::tick`](crate::App::tick) gets the time. It is only used on the main thread.
pub trait Clock {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;
    /// Returns once [`now`](Self::now) has reached `deadline`.
    fn sleep_until(&self, deadline: Duration);
}

impl Clock for Instant {
    fn now(&self) -> Duration {
        self.elapsed()
    }

    fn sleep_until(&self, deadline: Duration) {
        thread::sleep(deadline.saturating_sub(self.elapsed()));
    }
}

pub(crate) struct Pacer {
    clock: Contained<Box<dyn Clock>>,
    limiter: Limiter,
    pub(crate) limit: Option<Rate>,
    /// The display's refresh rate, to whose period deltas are snapped.
    pub(crate) refresh: Option<Rate>,
    /// The shortest frame period in a window, used while the user has set no limit.
    pub(crate) backstop: Option<Duration>,
    last_start: Option<Duration>,
    /// Real time minus snapped time so far, in nanoseconds.
    snap_error: i128,
}

impl Pacer {
    pub(crate) fn new() -> Self {
        Self {
            clock: Contained::new(Box::new(Instant::now())),
            limiter: Limiter::default(),
            limit: None,
            refresh: None,
            backstop: None,
            last_start: None,
            snap_error: 0,
        }
    }

    pub(crate) fn set_clock(&mut self, clock: Box<dyn Clock>) {
        (self.clock, self.limiter) = (Contained::new(clock), Limiter::default());
        self.reset();
    }

    pub(crate) fn set_refresh(&mut self, refresh: Option<Rate>) {
        if self.refresh != refresh {
            (self.refresh, self.snap_error) = (refresh, 0);
        }
    }

    /// Makes the next delta 0, so that the time since the last frame is not simulated.
    pub(crate) fn reset(&mut self) {
        (self.last_start, self.snap_error) = (None, 0);
    }

    /// Waits, so that polling a stopped app does not spin.
    pub(crate) fn idle(&mut self) {
        self.with_clock(|clock| clock.sleep_until(clock.now().saturating_add(STOPPED_POLL)));
    }

    /// How long until the next frame is due.
    pub(crate) fn wait(&self) -> Duration {
        let due = self.limiter.due(self.period());
        self.with_clock(|clock| due.saturating_sub(clock.now())).unwrap_or_default()
    }

    /// Waits for the limiter, then returns the time since the last frame started.
    pub(crate) fn next_delta(&mut self) -> Duration {
        if !self.wait().is_zero() {
            self.with_clock(|clock| clock.sleep_until(self.limiter.due(self.period())));
        }
        // If the clock panics, the next delta covers this frame's time too.
        let Some(now) = self.with_clock(|clock| clock.now()) else { return Duration::ZERO };
        self.limiter.start_frame(now, self.period());
        let last = self.last_start.replace(now);
        self.snap(now.saturating_sub(last.unwrap_or(now)))
    }

    fn with_clock<T>(&self, work: impl FnOnce(&dyn Clock) -> T) -> Option<T> {
        contain("the clock", || work(&**self.clock))
    }

    fn period(&self) -> Duration {
        self.limit.map(|limit| limit.period).or(self.backstop).unwrap_or_default()
    }

    /// Rounds a delta that is near a whole number of refreshes to that number, to remove jitter.
    fn snap(&mut self, delta: Duration) -> Duration {
        let Some(refresh) = self.refresh else { return delta };
        let (nanos, period) = (delta.as_nanos() as i128, refresh.period.as_nanos() as i128);
        let whole = (nanos + period / 2) / period;
        let error = nanos - whole * period;
        if whole == 0 || error.abs() > period / 6 {
            return delta;
        }
        self.snap_error += error;
        // Jitter alone stays within the slack. Beyond it, the display is not keeping to the rate that
        // it reports, and the repayment settles at the difference. So deltas become its real period.
        let slack = period / 4;
        let repaid = (self.snap_error - self.snap_error.clamp(-slack, slack)) / REPAYMENT;
        self.snap_error -= repaid;
        u64::try_from(whole * period + repaid).map_or(delta, Duration::from_nanos)
    }
}

/// A rate as it was given, and its period, which is rounded to nanoseconds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rate {
    pub(crate) per_second: f64,
    period: Duration,
}

impl Rate {
    pub(crate) fn new(what: &'static str, per_second: f64) -> Result<Self> {
        within(what, per_second, 0.001, 1e6)?;
        Ok(Self { per_second, period: Duration::from_secs_f64(1.0 / per_second) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Simulates an hour on a display. Counts the deltas that differ from the refreshes passed.
    fn hour(nominal: f64, actual: f64, hitch_every: u64) -> u32 {
        let rate @ Rate { period, .. } = Rate::new("", nominal).unwrap();
        let mut pacer = Pacer { refresh: Some(rate), ..Pacer::new() };
        let (mut last, mut game, mut refreshes, mut uneven) =
            (Duration::ZERO, Duration::ZERO, 0, 0);
        for frame in 1..(3600.0 * actual) as u64 {
            let passed = if frame % hitch_every == 0 { 4 } else { 1 };
            refreshes += passed;
            let jitter = (frame * 7919 % 401) as f64 * 1e-6 - 2e-4;
            let now = Duration::from_secs_f64(f64::from(refreshes) / actual + jitter);
            let delta = pacer.snap(now - last);
            (last, game) = (now, game + delta);
            uneven += u32::from(delta != period * passed);
            assert!(game.abs_diff(now) < period);
        }
        uneven
    }

    #[test]
    fn an_hour_has_no_needless_steps_and_no_drift() {
        for hertz in [59.94, 60.0, 75.0, 144.0, 240.0] {
            assert_eq!((hour(hertz, hertz, u64::MAX), hour(hertz, hertz, 997)), (0, 0));
        }
        assert!(hour(60.0, 59.94, u64::MAX) > 0, "a slow display's time must be made up");
    }
}
