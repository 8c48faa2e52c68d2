//! Places what moves between its last two steps.

use bevy::prelude::*;

use crate::siege::art::z;
use crate::siege::battle::{Motion, Position, Projectile, batches};

pub(super) fn walkers(
    mut walkers: Query<(&Position, &Motion, &mut Transform)>,
    time: Res<Time<Fixed>>,
) {
    let behind = 1.0 - time.overstep_fraction();
    walkers.par_iter_mut().for_each(|(&Position(at), motion, mut transform)| {
        let translation = (at - motion.velocity * behind).extend(z::standing(at.y));
        if transform.translation != translation {
            transform.translation = translation;
        }
    });
}

pub(super) fn projectiles(
    mut projectiles: Query<(&Projectile, &mut Transform)>,
    time: Res<Time<Fixed>>,
) {
    let fraction = time.overstep_fraction();
    let projectiles = projectiles.par_iter_mut().batching_strategy(batches());
    projectiles.for_each(|(projectile, mut transform)| *transform = projectile.transform(fraction));
}
