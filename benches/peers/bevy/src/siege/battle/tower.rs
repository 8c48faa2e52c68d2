//! The towers beside each gate. They shoot for whoever holds the flag behind it.

use bevy::prelude::*;

use super::flag::Holdings;
use super::{Aim, Position, weapon};
use crate::random::Random;
use crate::siege::art::Buildings;
use crate::siege::troops::{Arms, Side};

#[derive(Component)]
pub(crate) struct Tower {
    lane: u8,
}

pub(super) fn spawn(lane: u8, at: Vec2, random: &mut Random, commands: &mut Commands) {
    let ballista = weapon::bundle(Arms::Ballista, Buildings::TOWER_HEIGHT + 4.0, random);
    let aim = Aim::new(Arms::Ballista);
    commands.spawn((Tower { lane }, Position(at), Side::Defenders, aim, children![ballista]));
}

pub(super) fn change_hands(towers: Query<(&Tower, &mut Side)>, holdings: Res<Holdings>) {
    for (tower, mut side) in towers {
        side.set_if_neq(holdings.holder(tower.lane, Side::Defenders));
    }
}
