//! Who is winning.

use bevy::prelude::*;

use super::flag::Holdings;
use super::{Luck, SECOND};
use crate::siege::troops::Side;

const EVEN_DAY: u32 = 180 * SECOND;

#[derive(Resource)]
pub(crate) struct Score {
    lanes: u32,
    pub(crate) flags: [u32; 2],
    points: [u32; 2],
    pub(crate) days: [u32; 2],
    /// Who won the last day, and in which step.
    pub(crate) last_win: Option<(Side, u64)>,
}

impl Score {
    pub(super) fn new(lanes: u32) -> Self {
        Self { lanes, flags: [lanes; 2], points: [0; 2], days: [0; 2], last_win: None }
    }

    pub(crate) fn progress(&self, side: Side) -> f32 {
        self.points[side as usize] as f32 / (self.lanes * EVEN_DAY) as f32
    }
}

pub(super) fn count(luck: Res<Luck>, holdings: Res<Holdings>, score: ResMut<Score>) {
    let score = score.into_inner();
    score.flags = [holdings.of_attackers(), 2 * score.lanes - holdings.of_attackers()];
    score.points = [0, 1].map(|side| score.points[side] + score.flags[side]);
    let leader = if score.points[0] > score.points[1] { Side::Attackers } else { Side::Defenders };
    if score.progress(leader) >= 1.0 {
        score.days[leader as usize] += 1;
        (score.points, score.last_win) = ([0; 2], Some((leader, luck.step)));
    }
}
