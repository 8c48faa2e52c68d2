//! When the next frame is due.

use std::time::{Duration, Instant};

const UNKNOWN_MONITOR_FPS: f64 = 60.0;
/// A backstop runs a little fast, so that vsync sets the pace wherever it works.
const BACKSTOP_MARGIN: f64 = 1.02;

/// Deadlines on a fixed grid, so that waking late does not add up to drift.
pub(super) struct Limiter {
    period: Duration,
    due: Instant,
    last_start: Option<Instant>,
}

impl Limiter {
    /// A limiter whose first frame is due at `now`.
    pub(super) fn new(now: Instant) -> Self {
        Self { period: Duration::ZERO, due: now, last_start: None }
    }

    /// Paces at `fps`, or failing that just above the monitor's rate.
    pub(super) fn set_rate(&mut self, fps: Option<f64>, monitor_millihertz: Option<u32>) {
        let monitor = monitor_millihertz.filter(|&rate| rate >= 1000);
        let backstop = monitor.map(|rate| f64::from(rate) / 1000.0 * BACKSTOP_MARGIN);
        self.period =
            Duration::from_secs_f64(fps.or(backstop).unwrap_or(UNKNOWN_MONITOR_FPS).recip());
    }

    pub(super) fn due(&self) -> Instant {
        self.due
    }

    /// Starts a frame, and returns the time since the last one started: 0 for the first.
    pub(super) fn start_frame(&mut self, now: Instant) -> Duration {
        self.due += self.period;
        if self.due <= now {
            // A whole frame behind: start a new grid rather than catch up in a burst.
            self.due = now + self.period;
        }
        self.last_start.replace(now).map_or(Duration::ZERO, |last| now - last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    fn limiter(fps: Option<f64>, monitor: Option<u32>) -> (Limiter, Instant) {
        let start = Instant::now();
        let mut limiter = Limiter::new(start);
        limiter.set_rate(fps, monitor);
        (limiter, start)
    }

    #[test]
    fn waking_late_does_not_drift() {
        let (mut limiter, start) = limiter(Some(100.0), Some(60_000));
        for _ in 0..1000 {
            limiter.start_frame(limiter.due() + 3 * MS);
        }
        assert_eq!(limiter.due(), start + 10_000 * MS);
    }

    #[test]
    fn the_first_delta_is_zero_and_a_hitch_brings_no_burst() {
        let (mut limiter, start) = limiter(Some(100.0), None);
        assert_eq!(limiter.start_frame(start + MS), Duration::ZERO);
        assert_eq!(limiter.start_frame(start + 501 * MS), 500 * MS);
        assert_eq!(limiter.due(), start + 511 * MS);
    }

    #[test]
    fn the_backstop_follows_the_monitor_or_is_sixty() {
        for (monitor, micros) in [(None, 16_666), (Some(0), 16_666), (Some(144_000), 6808)] {
            assert_eq!(limiter(None, monitor).0.period.as_micros(), micros);
        }
    }
}
