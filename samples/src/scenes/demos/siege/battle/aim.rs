//! Finding a target, and keeping track of it.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::grid::{Body, Grid, Neighbour, least};
use super::luck::Luck;
use super::motion::Motion;
use crate::scenes::demos::siege::map::Map;
use crate::scenes::demos::siege::troops::{Arms, Side};

/// How far a soldier with a hand weapon looks for a fight.
const MELEE_SIGHT: f32 = 110.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Aim {
    pub(super) arms: Arms,
    pub(super) target: Option<Target>,
    /// The unit vector to the target, or else along the way that the node last walked.
    pub(crate) heading: Vec2,
    /// The steps until it looks for a better target.
    pub(super) patience: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Target {
    pub(super) node: NodeId,
    pub(super) at: Vec2,
    /// The distance to its edge.
    pub(super) gap: f32,
}

impl Aim {
    pub(super) fn new(arms: Arms) -> Self {
        Self { arms, target: None, heading: Vec2::X, patience: 0 }
    }

    fn search(&self, here: Vec2, side: Side, random: &mut Random, frame: &Frame) -> Option<NodeId> {
        let enemies = |sight| frame.get::<Grid>().within(side.enemy(), here, sight);
        let is_gate = |enemy: &Neighbour| enemy.body.company.is_none();
        let found = if self.arms.is_melee() {
            least(enemies(MELEE_SIGHT), |enemy| enemy.at.distance(here) - enemy.body.radius)
                .filter(|enemy| frame.get::<Map>().is_clear(here, enemy.at))
        } else {
            // Each enemy draws a lot, so that shots spread over a formation and do not all strike its
            // front rank. Catapults prefer a gate to any soldier, and arrows would be wasted on one.
            let for_gate = if self.arms == Arms::Sling { 0.0 } else { f32::MAX };
            let draw = random.bits();
            let lot = |enemy: &Neighbour| Random::new(draw, enemy.node.number()).unit();
            least(enemies(self.arms.attack().reach), |enemy| {
                if is_gate(enemy) { for_gate } else { lot(enemy) * enemy.at.distance_squared(here) }
            })
        };
        found.map(|enemy| enemy.node)
    }
}

impl Behaviour for Aim {
    fn uses(uses: &mut Uses) {
        uses.resource::<Grid>();
        uses.resource::<Map>();
        uses.resource::<Luck>();
        uses.own::<Side>();
        uses.own::<Motion>();
        uses.any::<Body>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(&side) = node.get::<Side>() else { return };
        let here = node.position();
        let track = |node| {
            let radius = frame.behaviour::<Body>(node)?.radius;
            let at = frame.world(node)?.translation.truncate();
            Some(Target { node, at, gap: here.distance(at) - radius })
        };

        let had_target = self.target.is_some();
        self.target = self.target.and_then(|target| track(target.node));
        if self.patience == 0 || had_target && self.target.is_none() {
            let random = &mut Luck::of(node, frame);
            self.target = self.search(here, side, random, frame).and_then(track);
            self.patience = 10 + random.below(if self.target.is_some() { 70 } else { 20 }) as u32;
        }
        self.patience -= 1;

        let walking = node.get::<Motion>().map_or(Vec2::ZERO, |motion| motion.wish);
        let facing = self.target.map_or(walking, |target| target.at - here);
        self.heading = facing.normalize_or(self.heading);
    }
}
