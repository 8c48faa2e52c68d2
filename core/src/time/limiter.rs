//! When the next frame is due.

use std::time::Duration;

/// Limits the frame rate. Deadlines lie on a fixed grid, so that late wake-ups cause no drift.
#[derive(Default)]
pub(super) struct Limiter {
    /// The grid point of the last frame.
    last: Option<Duration>,
}

impl Limiter {
    pub(super) fn due(&self, period: Duration) -> Duration {
        self.last.map_or(Duration::ZERO, |last| last.saturating_add(period))
    }

    pub(super) fn start_frame(&mut self, now: Duration, period: Duration) {
        // A frame that is a whole period late starts a new grid, to avoid a burst of catching up.
        let due = self.last.map(|_| self.due(period));
        self.last = due.filter(|&due| now.saturating_sub(due) < period).or(Some(now));
    }
}
