//! The players' orders: all that reaches the battle from outside.

use frameweave::glam::IVec2;
use frameweave::prelude::*;

use super::commander::Commander;
use super::company::{Company, Dispatch, Move};
use crate::scenes::demos::siege::map::Map;

/// What one player asks for in one step. A set of companies has a bit for each one's index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

/// The resource that holds this step's order for each [`Side`](super::super::Side).
#[derive(Debug, Default, Hash)]
pub struct Orders(pub [Order; 2]);

/// The most companies that are sent side by side. Further ones form lines behind them.
const ABREAST: u32 = 3;

/// Has each commander whose company is named in an order tell it so.
pub(super) fn pass_on(
    orders: Read<Orders>,
    map: Read<Map>,
    mut commanders: Query<(&Commander, &Transform)>,
    companies: Query<&Company>,
    commands: Commands,
) {
    if orders.0 == [Order::Wait; 2] {
        return;
    }
    commanders.for_each(|(commander, transform)| {
        let Some(company) = companies.get(commander.company) else { return };
        let (bit, from) = (1 << company.index, transform.translation.truncate());
        let dispatch = match orders.0[company.side as usize] {
            Order::March { companies, to } if companies & bit != 0 => {
                let turn = (companies & (bit - 1)).count_ones();
                let facing = (to.as_vec2() - from).normalize_or(Vec2::Y);
                let to = to.as_vec2() + facing.rotate(place_in_line(turn) * company.extent());
                Dispatch::Order(Move { from, to: map.layout.clamp(to), facing })
            }
            Order::Release { companies } if companies & bit != 0 => Dispatch::Release,
            _ => return,
        };
        commands.post(commander.company, dispatch);
    });
}

/// Where the company with this turn forms up, in formations' depths and widths. The first is on
/// the point itself.
fn place_in_line(turn: u32) -> Vec2 {
    Vec2::new(-((turn / ABREAST) as f32), [0.0, 1.0, -1.0][(turn % ABREAST) as usize])
}
