//! Each side's battery, which throws fire from far behind its lines.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::SECOND;
use super::company::Company;
use super::luck::Luck;
use super::orders::Order;
use super::projectile::Projectile;
use crate::scenes::demos::siege::art::Art;
use crate::scenes::demos::siege::map::Map;
use crate::scenes::demos::siege::troops::{Missile, Side};
use crate::scenes::setup::{direction, point};

const RELOAD: u32 = 20 * SECOND;
/// How long after a player's last order a battery starts to choose its own targets.
const PATIENCE: u32 = 60 * SECOND;
const POTS: usize = 24;
const RADIUS: f32 = 120.0;

/// The resource that holds each side's battery.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Batteries(pub(crate) [Battery; 2]);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Battery {
    /// The steps until it is loaded.
    pub(crate) wait: u32,
    /// The steps for which it still leaves the aiming to a player.
    obeys_for: u32,
}

impl Default for Battery {
    fn default() -> Self {
        Self { wait: 0, obeys_for: RELOAD }
    }
}

pub(super) fn fire(
    (orders, time, luck): (Read<Players<Order>>, Read<Time>, Read<Luck>),
    (map, art): (Read<Map>, Read<Art>),
    mut companies: Query<(&Company, &Transform)>,
    mut batteries: Write<Batteries>,
    commands: Commands,
) {
    for side in Side::BOTH {
        let (battery, order) = (&mut batteries.0[side as usize], orders.input(side as usize));
        battery.wait = battery.wait.saturating_sub(1);
        battery.obeys_for =
            if order == Order::Wait { battery.obeys_for.saturating_sub(1) } else { PATIENCE };
        let target = match order {
            _ if battery.wait > 0 => None,
            Order::Barrage { at } => Some(map.layout.clamp(at.as_vec2())),
            _ if battery.obeys_for == 0 => strongest(side.enemy(), &mut companies),
            _ => None,
        };
        let Some(target) = target else { continue };

        battery.wait = RELOAD;
        let behind = map.layout.lane_near(target).outward
            * if side == Side::Attackers { 900.0 } else { -900.0 };
        commands.spawn_many(POTS, |pot, node| {
            let random = &mut luck.roll(&time, (side as usize * POTS + pot) as u64);
            let from = target + behind + point(random, Vec2::splat(200.0));
            let to = target + direction(random) * RADIUS * random.unit().sqrt();
            Projectile::new(Missile::Firepot, side, from, to).build(node, &art)
        });
    }
}

/// Where a side's strongest company is.
fn strongest(side: Side, companies: &mut Query<(&Company, &Transform)>) -> Option<Vec2> {
    let (strength, at) = companies.reduce(
        |(company, transform)| {
            (i32::from(company.side == side) * company.strength, transform.translation)
        },
        |first, second| if second.0 > first.0 { second } else { first },
    )?;
    (strength > 0).then(|| at.truncate())
}
