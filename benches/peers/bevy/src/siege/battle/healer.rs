//! Monks, who bless the worst hurt soldier nearby about once a second.

use bevy::prelude::*;

use super::grid::{Grid, least};
use super::{Health, Luck, Position, SECOND, Struck};
use crate::siege::troops::{Effect, Hit, Side};

const REACH: f32 = 60.0;
const BLESSING: Hit = Hit { damage: 0, effect: Some(Effect::Blessing) };

#[derive(Component)]
pub(super) struct Healer;

pub(super) fn bless(
    monks: Query<(Entity, &Side, &Position), With<Healer>>,
    healths: Query<&Health>,
    (grid, luck): (Res<Grid>, Res<Luck>),
    mut blessings: MessageWriter<Struck>,
) {
    let is_due = |monk| luck.of(monk).below(SECOND as usize) == 0;
    for (_, &side, here) in monks.iter().filter(|&(monk, ..)| is_due(monk)) {
        let soldiers = grid.within(side, here.0, REACH).filter(|it| it.body.company.is_some());
        let health = |entity| healths.get(entity).map_or(1.0, Health::fraction);
        if let Some(patient) = least(soldiers, |soldier| health(soldier.entity)) {
            blessings.write(Struck { target: patient.entity, hit: BLESSING });
        }
    }
}
