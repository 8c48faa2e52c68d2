//! The towers beside each gate. They shoot for whoever holds the flag behind it.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::flag::Holdings;
use super::weapon;
use crate::scenes::demos::siege::art::Buildings;
use crate::scenes::demos::siege::troops::{Arms, Side};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tower {
    lane: u8,
}

pub(super) fn build<'a>(
    node: NodeBuilder<'a>,
    lane: u8,
    at: Vec2,
    random: &mut Random,
) -> NodeBuilder<'a> {
    node.at(at)
        .behaviour(Side::Defenders)
        .behaviour(Tower { lane })
        .behaviour(Aim::new(Arms::Ballista))
        .child(|child| weapon::build(child, Arms::Ballista, Buildings::TOWER_HEIGHT + 4.0, random))
}

impl Behaviour for Tower {
    fn uses(uses: &mut Uses) {
        uses.resource::<Holdings>();
        uses.own_mut::<Side>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        if let Some(side) = node.get_mut::<Side>() {
            *side = frame.get::<Holdings>().holder(self.lane, Side::Defenders);
        }
    }
}
