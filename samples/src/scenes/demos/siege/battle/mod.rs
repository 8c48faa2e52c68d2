//! The simulation. It changes only in fixed steps, and reads no input but each side's [`Order`].
//!
//! A step first runs the [`jobs`], and then the buckets of these nodes:
//!
//! | Node | Behaviours |
//! |---|---|
//! | Company | [`Company`], [`Route`] |
//! | Soldier | [`Soldier`], [`Body`], [`Health`], [`Aim`], `March`, [`Motion`]; a monk's `Healer`; at times [`Burning`], [`Stunned`] and [`Blessed`] |
//! | Commander | [`Commander`], `March`, [`Motion`] |
//! | Tower | [`Tower`], [`Aim`] |
//! | Child of a soldier or tower | [`Weapon`] |
//! | Gate | [`Gate`], [`Health`]; a [`Body`] while it stands |
//! | Flag | [`Flag`] |
//! | Projectile | [`Projectile`] |
//!
//! Nodes affect each other only by messages. A weapon posts a `Hit` to a soldier, the soldier
//! reports the wound to its company, and the company replaces those who fall.

mod aim;
mod barrage;
mod commander;
mod company;
mod deploy;
mod flag;
mod gate;
mod grid;
mod healer;
mod health;
mod luck;
mod march;
mod motion;
mod orders;
mod projectile;
mod register;
mod route;
mod score;
mod soldier;
mod status;
mod tower;
mod weapon;

use frameweave::prelude::*;

use super::map::{Map, ShutGates};
use super::troops::Side;
pub(super) use aim::Aim;
pub(super) use barrage::Batteries;
pub use commander::Commander;
pub use company::Company;
pub(super) use company::Fell;
pub(super) use flag::{Flag, Holdings};
pub(super) use gate::Gate;
pub use grid::Body;
pub use health::Health;
pub(super) use motion::Motion;
pub use orders::Order;
pub(super) use projectile::Burst;
pub use projectile::Projectile;
pub use route::Route;
pub use score::Score;
pub use soldier::Soldier;
pub use status::{Blessed, Burning, Stunned};
pub(super) use tower::Tower;
pub(super) use weapon::Weapon;

/// The fixed steps in a second.
pub(super) const SECOND: u32 = 60;

pub(super) fn install(app: &mut App, map: &Map, units: usize) -> Result<()> {
    app.insert(luck::Luck(map.layout.seed));
    app.add_players::<Order>(Side::BOTH.len())?;
    app.insert(Batteries::default());
    app.insert(ShutGates::default());
    app.insert(Holdings::default());
    app.insert(Score::new(map.layout.lanes().count() as u32));
    app.insert(grid::Grid::new(map.layout.edge()));
    register::register(app)?;
    deploy::deploy(&mut app.scene_mut(), map, units)
}

/// The jobs that run before a step's buckets, and prepare what those read.
pub(super) fn jobs() -> Group {
    Group::new("battle")
        .with(Job::new("pass on orders", orders::pass_on))
        .with(Job::new("barrage", barrage::fire))
        .with(Job::new("take routes", route::take))
        .with(Job::new("survey gates", gate::survey))
        .with(Job::new("survey flags", flag::survey))
        .with(Job::new("score", score::count))
        .with(Job::new("grid", grid::rebuild))
}
