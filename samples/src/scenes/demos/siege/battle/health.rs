//! Taking hits.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::status::{Blessed, Burning, Stunned};
use crate::scenes::demos::siege::troops::{Effect, Hit};

/// The hit points of a soldier or a gate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Health {
    /// What is left, from 0 to the most.
    pub points: i32,
    pub(super) most: i32,
}

impl Health {
    pub(crate) fn fraction(&self) -> f32 {
        self.points as f32 / self.most as f32
    }

    /// Heals, or for a negative amount hurts. Nothing heals the dead.
    pub(super) fn add(&mut self, points: i32) {
        if self.points > 0 {
            self.points = (self.points + points).clamp(0, self.most);
        }
    }
}

impl Behaviour for Health {
    fn uses(uses: &mut Uses) {
        uses.inbox::<Hit>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        for hit in node.inbox::<Hit>() {
            self.add(-hit.damage);
            let Some(effect) = hit.effect else { continue };
            let node = frame.commands().change(node.id());
            match effect {
                Effect::Fire => node.behaviour(Burning::FRESH),
                Effect::Stun => node.behaviour(Stunned::FRESH),
                Effect::Blessing => node.behaviour(Blessed::FRESH).remove_behaviour::<Burning>(),
            };
        }
    }
}
