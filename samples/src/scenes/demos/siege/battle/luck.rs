//! Random numbers for the simulation, which keep no state between steps.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

/// The resource that holds the seed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Luck(pub(super) u64);

impl Luck {
    /// A node's numbers for the running step. The behaviour must use this resource.
    pub(super) fn of(node: &NodeMut, frame: &Frame) -> Random {
        frame.get::<Self>().roll(frame.time(), node.id().number())
    }

    pub(super) fn roll(&self, time: &Time, stream: u64) -> Random {
        Random::new(Random::new(self.0, time.step()).bits(), stream)
    }
}
