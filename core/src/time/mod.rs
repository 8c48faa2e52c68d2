//! The clock, pacing and timers.

pub(crate) mod clock;
mod limiter;
pub(crate) mod pacing;
pub(crate) mod timers;
