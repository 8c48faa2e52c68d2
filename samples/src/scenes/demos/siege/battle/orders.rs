//! The players' orders: all that reaches the battle from outside.

use std::ops::Add;

use frameweave::glam::IVec2;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::commander::Commander;
use super::company::{Company, Dispatch, Move};
use crate::scenes::demos::siege::map::Map;
use crate::scenes::demos::siege::troops::Side;

/// What one player asks for in one step. A set of companies has a bit for each one's index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Order {
    /// Nothing new.
    #[default]
    Wait,
    /// Form up around a point, and stay there for a while.
    March {
        /// Who goes.
        companies: u64,
        /// The point, in whole units.
        to: IVec2,
    },
    /// Hand companies back to their commanders.
    Release {
        /// Which ones.
        companies: u64,
    },
    /// Rain fire on a point, if the side's battery is loaded.
    Barrage {
        /// The point, in whole units.
        at: IVec2,
    },
}

/// The most companies that are sent side by side. Further ones form lines behind them.
const ABREAST: u32 = 3;

/// Has each commander whose company is named in an order tell it so.
pub(super) fn pass_on(
    orders: Read<Players<Order>>,
    map: Read<Map>,
    mut commanders: Query<(&Commander, &Transform)>,
    companies: Query<&Company>,
    commands: Commands,
) {
    for side in Side::BOTH {
        let (named, goal) = match orders.input(side as usize) {
            Order::March { companies, to } => (companies, Some(to.as_vec2())),
            Order::Release { companies } => (companies, None),
            Order::Wait | Order::Barrage { .. } => continue,
        };
        let company_of = |commander: &Commander| {
            let company = companies.get(commander.company)?;
            (company.side == side && named >> company.index & 1 == 1).then_some(company)
        };
        // All face the way that they go as a whole, so that their formations fit together.
        let way = |(commander, at): (&Commander, &Transform)| match (company_of(commander), goal) {
            (Some(_), Some(goal)) => goal - at.translation.truncate(),
            _ => Vec2::ZERO,
        };
        let facing = commanders.reduce(way, Vec2::add).unwrap_or_default().normalize_or(Vec2::Y);

        commanders.for_each(|(commander, at)| {
            let Some(company) = company_of(commander) else { return };
            let turn = (named & ((1 << company.index) - 1)).count_ones();
            let aside = facing.rotate(place_in_line(turn) * company.extent());
            let from = at.translation.truncate();
            let order = goal.map(|goal| Move { from, to: map.layout.clamp(goal + aside), facing });
            commands.post(commander.company, order.map_or(Dispatch::Release, Dispatch::Order));
        });
    }
}

/// Where the company with this turn forms up, in formations' depths and widths. The first is on
/// the point itself.
fn place_in_line(turn: u32) -> Vec2 {
    Vec2::new(-((turn / ABREAST) as f32), [0.0, 1.0, -1.0][(turn % ABREAST) as usize])
}
