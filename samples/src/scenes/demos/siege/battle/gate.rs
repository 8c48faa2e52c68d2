//! The gates, which the attackers break and the defenders mend.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::SECOND;
use super::flag::Holdings;
use super::grid::Body;
use super::health::Health;
use crate::scenes::demos::siege::map::{Lane, ShutGates};
use crate::scenes::demos::siege::troops::Side;

const HEALTH: i32 = 12_000;
const BODY: Body = Body { radius: Lane::GATE_WIDTH / 2.0, company: None };
/// The steps for which the defenders must hold both of its lane's flags to mend a gate.
const REPAIR: u32 = 15 * SECOND;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Gate {
    pub(crate) lane: u8,
    /// The steps of repair that it needs. It is shut when it needs none.
    ruin: u32,
}

pub(super) fn spawn(scene: &mut Scene, lane: Lane, is_broken: bool) {
    let (points, ruin) = if is_broken { (0, REPAIR) } else { (HEALTH, 0) };
    let gate = scene.spawn().at(lane.gate).behaviour(Side::Defenders);
    let gate =
        gate.behaviour(Health { points, most: HEALTH }).behaviour(Gate { lane: lane.index, ruin });
    if !is_broken {
        gate.behaviour(BODY);
    }
}

impl Behaviour for Gate {
    fn uses(uses: &mut Uses) {
        uses.resource::<Holdings>();
        uses.own_mut::<Health>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let (gate, holdings) = (node.id(), frame.get::<Holdings>());
        let Some(health) = node.get_mut::<Health>().filter(|health| health.points == 0) else {
            return;
        };
        if self.ruin == 0 {
            self.ruin = REPAIR;
            frame.commands().change(gate).remove_behaviour::<Body>();
        } else if Side::BOTH
            .into_iter()
            .all(|home| holdings.holder(self.lane, home) == Side::Defenders)
        {
            self.ruin -= 1;
            if self.ruin == 0 {
                health.points = health.most;
                frame.commands().change(gate).behaviour(BODY);
            }
        }
    }
}

pub(super) fn survey(mut gates: Query<&Gate>, mut shut: Write<ShutGates>) {
    let bit = |gate: &Gate| u64::from(gate.ruin == 0) << gate.lane;
    shut.0 = gates.reduce(bit, |first, second| first | second).unwrap_or(0);
}
