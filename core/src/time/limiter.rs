//! When the next frame is due.

use std::time::Duration;

/// Deadlines on a fixed grid, so that waking late does not add up to drift.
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
        // A whole frame behind, start a new grid rather than catch up in a burst.
        let due = self.last.map(|_| self.due(period));
        self.last = due.filter(|&due| now.saturating_sub(due) < period).or(Some(now));
    }
}
