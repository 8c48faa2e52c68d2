//! When frames start, how much game time each stands for, and which timers are due.
//!
//! It uses `schedule/`. It stores the timers' closures, but `update/` calls them.
//!
//! `pacing.rs` waits for `limiter.rs` and reads the system's clock. The delta goes to `clock.rs`,
//! which caps and scales it and counts out fixed steps. `timers.rs` then runs each `timer.rs` on that
//! game time, or on the count of steps.

mod clock;
mod limiter;
mod pacing;
mod timer;
mod timers;

use crate::schedule::Resources;

pub(crate) use clock::SavedTime;
pub use clock::Time;
pub(crate) use clock::advance;
pub use pacing::Clock;
pub(crate) use pacing::{Pacer, Rate};
pub(crate) use timer::ONE_STEP;
pub use timer::{Timer, TimerId};
pub(crate) use timers::{SavedCountdown, Timers};

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(Time::default());
}
