//! Taking hits.

use bevy::prelude::*;

use super::status::{Blessed, Burning, Stunned};
use crate::siege::troops::{Effect, Hit};

#[derive(Component)]
pub(crate) struct Health {
    pub(crate) points: i32,
    pub(super) most: i32,
}

#[derive(Message)]
pub(crate) struct Struck {
    pub(crate) target: Entity,
    pub(in crate::siege) hit: Hit,
}

impl Health {
    pub(crate) fn fraction(&self) -> f32 {
        self.points as f32 / self.most as f32
    }

    pub(super) fn add(&mut self, points: i32) {
        if self.points > 0 {
            self.points = (self.points + points).clamp(0, self.most);
        }
    }
}

/// Few are hit in a step, so a loop over the messages beats a parallel pass over the soldiers.
pub(super) fn take_hits(
    mut hits: MessageReader<Struck>,
    mut healths: Query<&mut Health>,
    mut commands: Commands,
) {
    for &Struck { target, hit } in hits.read() {
        let Ok(mut health) = healths.get_mut(target) else { continue };
        health.add(-hit.damage);
        let Some(effect) = hit.effect else { continue };
        let mut target = commands.entity(target);
        match effect {
            Effect::Fire => target.try_insert(Burning::FRESH),
            Effect::Stun => target.try_insert(Stunned::FRESH),
            Effect::Blessing => target.try_insert(Blessed::FRESH).try_remove::<Burning>(),
        };
    }
}
