//! The flags that the sides fight for.

use bevy::prelude::*;

use super::grid::Grid;
use super::{Position, SECOND};
use crate::siege::troops::Side;

const CAPTURE: u32 = 6 * SECOND;

#[derive(Component)]
pub(crate) struct Flag {
    lane: u8,
    home: Side,
    pub(crate) holder: Side,
    contested: u32,
}

impl Flag {
    pub(crate) const RADIUS: f32 = 120.0;

    pub(super) fn new(lane: u8, home: Side) -> Self {
        Self { lane, home, holder: home, contested: 0 }
    }

    pub(crate) fn danger(&self) -> f32 {
        self.contested as f32 / CAPTURE as f32
    }
}

/// Has a bit set for each flag that the attackers held as the step began.
#[derive(Resource, Default)]
pub(super) struct Holdings(u64);

impl Holdings {
    pub(super) fn holder(&self, lane: u8, home: Side) -> Side {
        if self.0 & bit(lane, home) == 0 { Side::Defenders } else { Side::Attackers }
    }

    pub(super) fn of_attackers(&self) -> u32 {
        self.0.count_ones()
    }
}

fn bit(lane: u8, home: Side) -> u64 {
    1 << (2 * lane + home as u8)
}

pub(super) fn contest(flags: Query<(&mut Flag, &Position)>, grid: Res<Grid>) {
    for (mut flag, here) in flags {
        let count = |side| grid.within(side, here.0, Flag::RADIUS).count();
        let is_outnumbered = count(flag.holder.enemy()) > count(flag.holder);
        flag.contested = flag.contested.saturating_add_signed(if is_outnumbered { 1 } else { -1 });
        if flag.contested == CAPTURE {
            (flag.holder, flag.contested) = (flag.holder.enemy(), 0);
        }
    }
}

pub(super) fn survey(flags: Query<&Flag>, mut holdings: ResMut<Holdings>) {
    let taken = flags.iter().filter(|flag| flag.holder == Side::Attackers);
    holdings.0 = taken.map(|flag| bit(flag.lane, flag.home)).sum();
}
