//! Monks, who bless those around them.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::SECOND;
use super::grid::{Grid, least};
use super::health::Health;
use super::luck::Luck;
use crate::scenes::demos::siege::troops::{Effect, Hit, Side};

const REACH: f32 = 60.0;

/// Blesses the worst hurt soldier nearby, about once a second.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Healer;

impl Behaviour for Healer {
    fn uses(uses: &mut Uses) {
        uses.resource::<Grid>();
        uses.resource::<Luck>();
        uses.own::<Side>();
        uses.any::<Health>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let is_due = Luck::of(node, frame).below(SECOND as usize) == 0;
        let Some(&side) = node.get::<Side>().filter(|_| is_due) else { return };
        let friends = frame.get::<Grid>().within(side, node.position(), REACH);
        let soldiers = friends.filter(|friend| friend.body.company.is_some());
        let health = |node| frame.behaviour::<Health>(node).map_or(1.0, Health::fraction);
        if let Some(patient) = least(soldiers, |soldier| health(soldier.node)) {
            frame.commands().post(patient.node, Hit { damage: 0, effect: Some(Effect::Blessing) });
        }
    }
}
