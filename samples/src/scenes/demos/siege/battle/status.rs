//! Status effects. Each holds the steps that it has left, and then removes itself.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::SECOND;
use super::health::Health;

/// Loses health.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Burning(u32);

/// Can neither walk nor strike.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stunned(u32);

/// Gains health, and shoots arrows of fire.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blessed(u32);

impl Burning {
    pub(super) const FRESH: Self = Self(SECOND);
}

impl Stunned {
    pub(super) const FRESH: Self = Self(SECOND / 2);
}

impl Blessed {
    pub(super) const FRESH: Self = Self(3 * SECOND / 2);
}

impl Behaviour for Burning {
    fn uses(uses: &mut Uses) {
        uses.own_mut::<Health>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        pulse(self.0, -2, node);
        wear_off::<Self>(&mut self.0, node, frame);
    }
}

impl Behaviour for Stunned {
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        wear_off::<Self>(&mut self.0, node, frame);
    }
}

impl Behaviour for Blessed {
    fn uses(uses: &mut Uses) {
        uses.own_mut::<Health>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        pulse(self.0, 6, node);
        wear_off::<Self>(&mut self.0, node, frame);
    }
}

/// Adds to the node's health on every tenth step.
fn pulse(steps_left: u32, points: i32, node: &mut NodeMut) {
    if steps_left.is_multiple_of(10)
        && let Some(health) = node.get_mut::<Health>()
    {
        health.add(points);
    }
}

fn wear_off<Status: Behaviour>(steps_left: &mut u32, node: &NodeMut, frame: &Frame) {
    *steps_left = steps_left.saturating_sub(1);
    if *steps_left == 0 {
        frame.commands().change(node.id()).remove_behaviour::<Status>();
    }
}
