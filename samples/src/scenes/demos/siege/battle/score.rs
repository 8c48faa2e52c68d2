//! Who is winning. Each flag earns its holder a point a step, and the first to have enough wins the
//! day. The siege then goes on into the next day.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::SECOND;
use super::flag::Holdings;
use crate::scenes::demos::siege::troops::Side;

/// The length of a day in which each side holds half of the flags.
const EVEN_DAY: u32 = 180 * SECOND;

/// The resource that holds the score. Its arrays are indexed by [`Side`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    lanes: u32,
    /// The flags that each side holds.
    pub flags: [u32; 2],
    points: [u32; 2],
    /// The days that each side has won.
    pub days: [u32; 2],
    /// Who won the last day, and in which step.
    pub(crate) last_win: Option<(Side, u64)>,
}

impl Score {
    pub(super) fn new(lanes: u32) -> Self {
        Self { lanes, flags: [lanes; 2], points: [0; 2], days: [0; 2], last_win: None }
    }

    /// How near a side is to winning the day, from 0 to 1.
    pub(crate) fn progress(&self, side: Side) -> f32 {
        self.points[side as usize] as f32 / (self.lanes * EVEN_DAY) as f32
    }
}

pub(super) fn count(time: Read<Time>, holdings: Read<Holdings>, mut score: Write<Score>) {
    let score = &mut *score;
    score.flags = [holdings.of_attackers(), 2 * score.lanes - holdings.of_attackers()];
    score.points = [0, 1].map(|side| score.points[side] + score.flags[side]);
    let leader = if score.points[0] > score.points[1] { Side::Attackers } else { Side::Defenders };
    if score.progress(leader) >= 1.0 {
        score.days[leader as usize] += 1;
        (score.points, score.last_win) = ([0; 2], Some((leader, time.step())));
    }
}
