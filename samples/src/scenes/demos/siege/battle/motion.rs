//! Walking, through a crowd and along walls.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use crate::scenes::demos::siege::map::{Map, ShutGates};
use crate::scenes::demos::siege::troops::Side;

/// The radius of the widest soldier.
const WIDEST: f32 = 11.0;
/// The speeds at which a friend and an enemy push, where they overlap wholly.
const FRIEND_PUSH: f32 = 3.5;
const ENEMY_PUSH: f32 = 9.0;
const TOP_SPEED: f32 = 2.5;
/// How much of the way to the wished velocity is made up in a step.
const AGILITY: f32 = 0.25;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Motion {
    pub(super) radius: f32,
    /// The velocity that it would have on empty ground.
    pub(super) wish: Vec2,
    pub(crate) velocity: Vec2,
}

impl Motion {
    pub(super) fn new(radius: f32) -> Self {
        Self { radius, wish: Vec2::ZERO, velocity: Vec2::ZERO }
    }

    /// The push of one side's soldiers, each by how far it overlaps.
    fn crowding(&self, here: Vec2, side: Side, grid: &Grid) -> Vec2 {
        let near = grid.within(side, here, self.radius + WIDEST);
        near.filter(|other| other.body.company.is_some()).fold(Vec2::ZERO, |push, other| {
            let (away, distance) = (here - other.at).normalize_and_length();
            let overlap = 1.0 - distance / (self.radius + other.body.radius);
            // The node finds itself too, at no distance.
            if distance > 0.0 && overlap > 0.0 { push + away * overlap } else { push }
        })
    }
}

impl Behaviour for Motion {
    fn uses(uses: &mut Uses) {
        uses.resource::<Grid>();
        uses.resource::<Map>();
        uses.resource::<ShutGates>();
        uses.own::<Side>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(&side) = node.get::<Side>() else { return };
        let (here, grid) = (node.position(), frame.get::<Grid>());
        let push = self.crowding(here, side, grid) * FRIEND_PUSH
            + self.crowding(here, side.enemy(), grid) * ENEMY_PUSH;
        let velocity = self.velocity.lerp(self.wish + push, AGILITY).clamp_length_max(TOP_SPEED);

        let (map, shut) = (frame.get::<Map>(), frame.get::<ShutGates>().against(side));
        // One on whom a gate has shut may walk out of it.
        let is_free = |step: &Vec2| map.is_open(here + *step, shut) || !map.is_open(here, shut);
        let slides = [velocity, velocity.with_y(0.0), velocity.with_x(0.0)];
        // A velocity left to decay would end as a subnormal number, and those are slow.
        let is_felt = |step: &Vec2| step.length_squared() > 1e-4;
        self.velocity = slides.into_iter().filter(is_felt).find(is_free).unwrap_or(Vec2::ZERO);
        if self.velocity != Vec2::ZERO {
            node.set_position(here + self.velocity);
        }
    }
}
