//! Status effects. Each holds the steps that it has left, and is then removed.
//!
//! Few soldiers have one, so these systems are quicker on one thread.

use bevy::prelude::*;

use super::{Health, SECOND};

#[derive(Component)]
pub(crate) struct Burning(u32);

#[derive(Component)]
pub(crate) struct Stunned(u32);

#[derive(Component)]
pub(crate) struct Blessed(u32);

impl Burning {
    pub(super) const FRESH: Self = Self(SECOND);
}

impl Stunned {
    pub(super) const FRESH: Self = Self(SECOND / 2);
}

impl Blessed {
    pub(super) const FRESH: Self = Self(3 * SECOND / 2);
}

pub(super) fn burn(burning: Query<(Entity, &mut Burning, &mut Health)>, mut commands: Commands) {
    for (entity, mut status, health) in burning {
        pulse(status.0, -2, health);
        wear_off::<Burning>(&mut status.0, entity, &mut commands);
    }
}

pub(super) fn heal(blessed: Query<(Entity, &mut Blessed, &mut Health)>, mut commands: Commands) {
    for (entity, mut status, health) in blessed {
        pulse(status.0, 6, health);
        wear_off::<Blessed>(&mut status.0, entity, &mut commands);
    }
}

pub(super) fn recover(stunned: Query<(Entity, &mut Stunned)>, mut commands: Commands) {
    for (entity, mut status) in stunned {
        wear_off::<Stunned>(&mut status.0, entity, &mut commands);
    }
}

fn pulse(steps_left: u32, points: i32, mut health: Mut<Health>) {
    if steps_left.is_multiple_of(10) {
        health.add(points);
    }
}

fn wear_off<Status: Component>(steps_left: &mut u32, entity: Entity, commands: &mut Commands) {
    *steps_left = steps_left.saturating_sub(1);
    if *steps_left == 0 {
        commands.entity(entity).try_remove::<Status>();
    }
}
