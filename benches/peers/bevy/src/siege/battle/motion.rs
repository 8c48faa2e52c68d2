//! Walking, through a crowd and along walls.

use bevy::prelude::*;

use super::gate::Shut;
use super::grid::Grid;
use super::{Land, batches};
use crate::siege::troops::Side;

const WIDEST: f32 = 11.0;
const FRIEND_PUSH: f32 = 3.5;
const ENEMY_PUSH: f32 = 9.0;
const TOP_SPEED: f32 = 2.5;
const AGILITY: f32 = 0.25;

/// Where something stands after the last step.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub(crate) struct Position(pub(crate) Vec2);

#[derive(Component)]
pub(crate) struct Motion {
    radius: f32,
    pub(super) wish: Vec2,
    /// The last step's move.
    pub(crate) velocity: Vec2,
}

impl Motion {
    pub(super) fn new(radius: f32) -> Self {
        Self { radius, wish: Vec2::ZERO, velocity: Vec2::ZERO }
    }

    fn crowding(&self, here: Vec2, side: Side, grid: &Grid) -> Vec2 {
        let near = grid.within(side, here, self.radius + WIDEST);
        near.filter(|other| other.body.company.is_some()).fold(Vec2::ZERO, |push, other| {
            let (away, distance) = (here - other.at).normalize_and_length();
            let overlap = 1.0 - distance / (self.radius + other.body.radius);
            if distance > 0.0 && overlap > 0.0 { push + away * overlap } else { push }
        })
    }
}

pub(super) fn walk(
    mut walkers: Query<(&mut Motion, &mut Position, &Side)>,
    (grid, map, shut): (Res<Grid>, Res<Land>, Res<Shut>),
) {
    let walkers = walkers.par_iter_mut().batching_strategy(batches());
    walkers.for_each(|(mut motion, mut position, &side)| {
        let (here, shut) = (position.0, shut.0.against(side));
        let push = motion.crowding(here, side, &grid) * FRIEND_PUSH
            + motion.crowding(here, side.enemy(), &grid) * ENEMY_PUSH;
        let velocity =
            motion.velocity.lerp(motion.wish + push, AGILITY).clamp_length_max(TOP_SPEED);

        let is_free = |step: &Vec2| map.is_open(here + *step, shut) || !map.is_open(here, shut);
        let is_felt = |step: &Vec2| step.length_squared() > 1e-4;
        let slides = [velocity, velocity.with_y(0.0), velocity.with_x(0.0)];
        motion.velocity = slides.into_iter().filter(is_felt).find(is_free).unwrap_or(Vec2::ZERO);
        position.0 = here + motion.velocity;
    });
}
