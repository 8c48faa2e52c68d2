//! The simulation, which runs in `FixedUpdate`.
//!
//! It keeps places in [`Position`], and leaves each root's `Transform` to the view. So no step pays
//! for a transform update.

mod aim;
mod barrage;
mod batches;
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
mod outbox;
mod projectile;
mod route;
mod score;
mod soldier;
mod status;
mod tower;
mod weapon;

use bevy::ecs::component::{Mutable, StorageType};
use bevy::ecs::schedule::ScheduleBuildSettings;
use bevy::prelude::*;

use super::map::Map;
use super::troops::Side;
pub(super) use aim::Aim;
pub(super) use barrage::Batteries;
pub(super) use batches::batches;
pub(super) use commander::Commander;
pub(super) use company::{Company, Fell};
pub(super) use flag::Flag;
pub(super) use gate::Gate;
pub(super) use health::{Health, Struck};
pub(super) use luck::Luck;
pub(super) use motion::{Motion, Position};
pub(super) use projectile::{Burst, Projectile};
pub(super) use score::Score;
pub(super) use soldier::Soldier;
pub(super) use status::{Blessed, Burning, Stunned};
pub(super) use tower::Tower;
pub(super) use weapon::Weapon;

/// The fixed steps in a second.
pub(super) const SECOND: u32 = 60;

#[derive(Resource, Deref)]
pub(super) struct Land(Map);

impl Component for Side {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;
}

pub(super) fn install(app: &mut App, map: &Map, units: usize) {
    app.insert_resource(Land(map.clone()))
        .insert_resource(Luck::new(map.layout.seed))
        .insert_resource(Score::new(map.layout.lanes().count() as u32))
        .insert_resource(grid::Grid::new(map.layout.edge()))
        .init_resource::<Batteries>()
        .init_resource::<gate::Shut>()
        .init_resource::<flag::Holdings>()
        .add_message::<Struck>()
        .add_message::<Fell>()
        .add_message::<Burst>()
        .add_message::<company::Plan>();
    deploy::deploy(app.world_mut(), map, units);

    let prepare = (
        barrage::fire,
        route::take,
        (gate::survey, gate::break_and_mend).chain(),
        (flag::survey, score::count, tower::change_hands).chain(),
        grid::rebuild,
        health::take_hits,
        (company::heed, company::replace_fallen),
    );
    let act = (
        (aim::track, (weapon::strike, (march::decide, motion::walk).chain())).chain(),
        (healer::bless, commander::plan, projectile::fly, flag::contest),
        (status::burn, status::heal, status::recover, soldier::report).chain(),
    );
    app.add_systems(FixedUpdate, (prepare, act, luck::count_step).chain());
    // As in the sample, commands wait for the end of the step. No system then waits for them.
    app.edit_schedule(FixedUpdate, |schedule| {
        let settings = ScheduleBuildSettings { auto_insert_apply_deferred: false, ..default() };
        schedule.set_build_settings(settings);
    });
}
