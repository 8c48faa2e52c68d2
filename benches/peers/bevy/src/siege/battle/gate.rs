//! The gates, which the attackers break and the defenders mend.

use bevy::prelude::*;

use super::flag::Holdings;
use super::grid::Body;
use super::{Health, Position, SECOND};
use crate::siege::map::{Lane, ShutGates};
use crate::siege::troops::Side;

const HEALTH: i32 = 12_000;
const BODY: Body = Body { radius: Lane::GATE_WIDTH / 2.0, company: None };
const REPAIR: u32 = 15 * SECOND;

#[derive(Component)]
pub(crate) struct Gate {
    pub(crate) lane: u8,
    /// The steps of repair that it needs.
    ruin: u32,
}

#[derive(Resource, Default)]
pub(super) struct Shut(pub(super) ShutGates);

pub(super) fn spawn(lane: Lane, is_broken: bool, commands: &mut Commands) {
    let (points, ruin) = if is_broken { (0, REPAIR) } else { (HEALTH, 0) };
    let (gate, health) = (Gate { lane: lane.index, ruin }, Health { points, most: HEALTH });
    let mut gate = commands.spawn((gate, health, Position(lane.gate), Side::Defenders));
    gate.insert_if(BODY, || !is_broken);
}

pub(super) fn break_and_mend(
    mut gates: Query<(Entity, &mut Gate, &mut Health)>,
    holdings: Res<Holdings>,
    mut commands: Commands,
) {
    for (entity, mut gate, mut health) in gates.iter_mut().filter(|(.., it)| it.points == 0) {
        if gate.ruin == 0 {
            gate.ruin = REPAIR;
            commands.entity(entity).remove::<Body>();
        } else if Side::BOTH.map(|home| holdings.holder(gate.lane, home)) == [Side::Defenders; 2] {
            gate.ruin -= 1;
            if gate.ruin == 0 {
                health.points = health.most;
                commands.entity(entity).insert(BODY);
            }
        }
    }
}

pub(super) fn survey(gates: Query<&Gate>, mut shut: ResMut<Shut>) {
    shut.0 = ShutGates(gates.iter().map(|gate| u64::from(gate.ruin == 0) << gate.lane).sum());
}
