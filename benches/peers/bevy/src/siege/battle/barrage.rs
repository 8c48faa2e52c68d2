//! Each side's battery, which throws fire at the strongest of the enemy's companies.

use bevy::prelude::*;

use super::route::Route;
use super::{Company, Land, Luck, Projectile, SECOND};
use crate::motion::direction;
use crate::scene::point;
use crate::siege::gallery::Gallery;
use crate::siege::troops::{Missile, Side};

const RELOAD: u32 = 20 * SECOND;
const POTS: usize = 24;
const RADIUS: f32 = 120.0;

/// The steps until each side's battery fires.
#[derive(Resource)]
pub(crate) struct Batteries(pub(crate) [u32; 2]);

impl Default for Batteries {
    /// The sample leaves the first shot to a player for this long.
    fn default() -> Self {
        Self([RELOAD; 2])
    }
}

pub(super) fn fire(
    companies: Query<(&Company, &Route)>,
    (map, luck, gallery): (Res<Land>, Res<Luck>, Res<Gallery>),
    mut batteries: ResMut<Batteries>,
    mut commands: Commands,
) {
    for (side, wait) in Side::BOTH.into_iter().zip(&mut batteries.0) {
        *wait = wait.saturating_sub(1);
        if *wait > 0 {
            continue;
        }
        let enemies = companies.iter().filter(|(it, _)| it.side != side && it.strength > 0);
        let Some((_, route)) = enemies.max_by_key(|(company, _)| company.strength) else {
            continue;
        };

        *wait = RELOAD;
        let distance = if side == Side::Attackers { 900.0 } else { -900.0 };
        let battery = route.goal + map.layout.lane_near(route.goal).outward * distance;
        for pot in 0..POTS {
            let random = &mut luck.roll((side as usize * POTS + pot) as u64);
            let from = battery + point(random, Vec2::splat(200.0));
            let to = route.goal + direction(random) * RADIUS * random.unit().sqrt();
            commands.spawn(Projectile::new(Missile::Firepot, side, from, to).bundle(&gallery));
        }
    }
}
