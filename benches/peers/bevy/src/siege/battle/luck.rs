//! The count of steps, and the random numbers that follow from it.

use bevy::prelude::*;

use crate::random::Random;

#[derive(Resource)]
pub(crate) struct Luck {
    seed: u64,
    /// The steps that have ended.
    pub(crate) step: u64,
}

impl Luck {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, step: 0 }
    }

    pub(crate) fn of(&self, entity: Entity) -> Random {
        self.roll(entity.to_bits())
    }

    pub(super) fn roll(&self, stream: u64) -> Random {
        Random::new(Random::new(self.seed, self.step).bits(), stream)
    }
}

pub(super) fn count_step(mut luck: ResMut<Luck>) {
    luck.step += 1;
}
