//! The clock, pacing and timers.

pub(crate) mod clock;
mod limiter;
pub(crate) mod pacing;
pub(crate) mod timers;

use crate::schedule::resources::Resources;
pub(crate) use clock::advance;

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(clock::Time::default());
}
