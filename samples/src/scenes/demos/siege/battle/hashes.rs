//! Adds all of the battle's state to the hashes.
//!
//! Types that hold floats cannot derive `Hash`. They are taken apart here with no `..`, so that a
//! new field does not compile until it is added.

use std::hash::Hash;

use frameweave::StateHasher;
use frameweave::prelude::*;

use super::aim::Target;
use super::grid::{Grid, Neighbour};
use super::healer::Healer;
use super::luck::Luck;
use super::march::March;
use super::*;
use crate::scenes::demos::siege::troops::Side;

pub(super) fn register(app: &mut App) {
    app.hash_resource(Batteries::hash);
    app.hash_resource(Holdings::hash);
    app.hash_resource(Luck::hash);
    app.hash_resource(Orders::hash);
    app.hash_resource(Score::hash);
    app.hash_resource(ShutGates::hash);
    // The rest of the map follows from its layout, and the rest of the grid from this order.
    app.hash_resource(|map: &Map, hasher| map.layout.hash(hasher));
    app.hash_resource(|grid: &Grid, hasher| {
        grid.sorted.iter().for_each(|Neighbour { node, .. }| node.hash(hasher));
    });

    app.hash_behaviour(Blessed::hash);
    app.hash_behaviour(Burning::hash);
    app.hash_behaviour(Flag::hash);
    app.hash_behaviour(Gate::hash);
    app.hash_behaviour(Healer::hash);
    app.hash_behaviour(Health::hash);
    app.hash_behaviour(Side::hash);
    app.hash_behaviour(Soldier::hash);
    app.hash_behaviour(Stunned::hash);
    app.hash_behaviour(Tower::hash);
    app.hash_behaviour(Weapon::hash);
    app.hash_behaviour(|&Aim { arms, target, heading, patience }, hasher| {
        feed((arms, patience, target.is_some()), [heading], hasher);
        if let Some(Target { node, at, gap }) = target {
            feed(node, [at, Vec2::splat(gap)], hasher);
        }
    });
    app.hash_behaviour(|&Body { radius, company }, hasher| {
        feed(company, [Vec2::splat(radius)], hasher);
    });
    app.hash_behaviour(|&Commander { company, best, decides_in }, hasher| {
        feed((company, decides_in), [best], hasher);
    });
    app.hash_behaviour(|company: &Company, hasher| {
        let Company { side, index, size, files, lane, obeys_for, strength, wounds, last_wound } =
            *company;
        feed((side, index, size, files, lane, obeys_for, strength, wounds), [last_wound], hasher);
    });
    app.hash_behaviour(|&March { company, place, speed }, hasher| {
        feed(company, [place, Vec2::splat(speed)], hasher);
    });
    app.hash_behaviour(|&Motion { radius, wish, velocity }, hasher| {
        feed((), [wish, velocity, Vec2::splat(radius)], hasher);
    });
    app.hash_behaviour(|&Projectile { missile, side, from, to, age, steps }, hasher| {
        feed((missile, side, age, steps), [from, to], hasher);
    });
    app.hash_behaviour(|Route { goal, facing, field }, hasher| {
        feed(field, [*goal, *facing], hasher);
    });
}

fn feed<const N: usize>(exact: impl Hash, vectors: [Vec2; N], hasher: &mut StateHasher) {
    exact.hash(hasher);
    vectors.iter().flat_map(Vec2::to_array).for_each(|value| hasher.write_f32(value));
}
