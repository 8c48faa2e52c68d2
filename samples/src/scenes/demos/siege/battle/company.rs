//! Companies: the groups in which soldiers are led, counted and replaced.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::SECOND;
use super::luck::Luck;
use super::route::Pathfinder;
use super::soldier::Recruit;
use crate::scenes::demos::siege::map::{Map, ShutGates};
use crate::scenes::demos::siege::troops::{Kind, Side};
use crate::scenes::setup::point;

/// The distance between neighbours in a formation.
pub(super) const SPACING: f32 = 18.0;
/// How long a player's order overrules the commander.
const OBEDIENCE: u32 = 45 * SECOND;

/// A company. Its node stands where the company has last been sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Company {
    /// Its army.
    pub side: Side,
    /// Its number in that army, and its bit in a set of companies.
    pub index: u8,
    /// The number of soldiers that it is kept at.
    pub(super) size: u32,
    /// The number of soldiers in a rank.
    pub(super) files: u32,
    /// The lane for whose flags it fights, and along which its recruits come.
    pub(super) lane: u8,
    /// The steps for which it still follows a player's order.
    pub(crate) obeys_for: u32,
    /// The health of all its soldiers.
    pub strength: i32,
    /// All the damage that they have taken, wrapping round.
    pub(crate) wounds: u32,
    pub(crate) last_wound: Vec2,
}

/// The message of a soldier whose health has changed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) change: i32,
    pub(super) at: Vec2,
}

/// The message of a soldier who has died.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fell {
    pub(super) number: u32,
    pub(crate) kind: Kind,
    pub(crate) at: Vec2,
}

/// The message that tells a company where to be.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Dispatch {
    /// The commander's plan, which yields to a player's order.
    Plan(Move),
    Order(Move),
    /// Ends a player's order.
    Release,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Move {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    /// The unit vector along which the formation faces there.
    pub(super) facing: Vec2,
}

impl Company {
    /// The formation's depth and width.
    pub(super) fn extent(&self) -> Vec2 {
        UVec2::new(self.size.div_ceil(self.files), self.files).as_vec2() * SPACING
    }

    /// Where a soldier stands, from the formation's centre and with x to the front.
    pub(super) fn place(&self, number: u32) -> Vec2 {
        let (rank, file) = (number / self.files, number % self.files);
        let stagger = if rank % 2 == 0 { 0.25 } else { 0.75 };
        self.extent() / 2.0 - Vec2::new(rank as f32 + 0.5, file as f32 + stagger) * SPACING
    }

    /// Takes note of a dispatch, and returns the move to make, if any.
    fn heed(&mut self, dispatch: &Dispatch, map: &Map) -> Option<Move> {
        match *dispatch {
            Dispatch::Plan(plan) => (self.obeys_for == 0).then_some(plan),
            Dispatch::Order(order) => {
                (self.obeys_for, self.lane) = (OBEDIENCE, map.layout.lane_near(order.to).index);
                Some(order)
            }
            Dispatch::Release => {
                self.obeys_for = 0;
                None
            }
        }
    }
}

impl Behaviour for Company {
    fn uses(uses: &mut Uses) {
        uses.resource::<Map>();
        uses.resource::<ShutGates>();
        uses.resource::<Luck>();
        uses.inbox::<Dispatch>();
        uses.inbox::<Report>();
        uses.inbox::<Fell>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        for &Report { change, at } in node.inbox::<Report>() {
            self.strength += change;
            if change < 0 {
                (self.wounds, self.last_wound) =
                    (self.wounds.wrapping_add(change.unsigned_abs()), at);
            }
        }

        let map = frame.get::<Map>();
        self.obeys_for = self.obeys_for.saturating_sub(1);
        let chosen =
            node.inbox::<Dispatch>().filter_map(|dispatch| self.heed(dispatch, map)).last();
        let muster = map.layout.lane(self.lane).muster(self.side);
        if let Some(way) = chosen {
            node.set_position(way.to);
            let shut = frame.get::<ShutGates>().against(self.side);
            let pathfinder = Pathfinder { company: node.id(), way, muster, map: map.clone(), shut };
            frame.commands().start_task(Pathfinder::STEPS, pathfinder);
        }

        let random = &mut Luck::of(node, frame);
        for &Fell { number, .. } in node.inbox::<Fell>() {
            let at = muster + point(random, Vec2::splat(45.0));
            let recruit = Recruit { company: node.id(), number, at, vigour: 1.0 };
            recruit.build(frame.commands().create(), self, random);
        }
    }
}
