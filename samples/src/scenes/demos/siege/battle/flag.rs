//! The flags that the sides fight for. Each lane has one inside the walls and one outside.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::SECOND;
use super::grid::Grid;
use crate::scenes::demos::siege::troops::Side;

/// The steps for which a side must outnumber the holders to take a flag.
const CAPTURE: u32 = 6 * SECOND;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Flag {
    pub(super) lane: u8,
    /// The side that held it first.
    pub(super) home: Side,
    pub(crate) holder: Side,
    /// How many steps of a capture the other side has made.
    pub(super) contested: u32,
}

impl Flag {
    /// The distance within which soldiers count.
    pub(crate) const RADIUS: f32 = 120.0;

    /// How near it is to being taken, from 0 to 1.
    pub(crate) fn danger(&self) -> f32 {
        self.contested as f32 / CAPTURE as f32
    }
}

impl Behaviour for Flag {
    fn uses(uses: &mut Uses) {
        uses.resource::<Grid>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let count = |side| frame.get::<Grid>().within(side, node.position(), Self::RADIUS).count();
        let is_outnumbered = count(self.holder.enemy()) > count(self.holder);
        self.contested =
            if is_outnumbered { self.contested + 1 } else { self.contested.saturating_sub(1) };
        if self.contested == CAPTURE {
            (self.holder, self.contested) = (self.holder.enemy(), 0);
        }
    }
}

/// The resource that says who held each flag as the step began. The attackers' have a bit set.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Holdings(u64);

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

pub(super) fn survey(mut flags: Query<&Flag>, mut holdings: Write<Holdings>) {
    let taken = |flag: &Flag| u64::from(flag.holder == Side::Attackers) * bit(flag.lane, flag.home);
    holdings.0 = flags.reduce(taken, |first, second| first | second).unwrap_or(0);
}
