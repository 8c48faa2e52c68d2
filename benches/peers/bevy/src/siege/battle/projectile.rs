//! Arrows, bolts and stones. Each is an entity for as long as it flies.

use bevy::prelude::*;
use bevy::utils::Parallel;

use super::grid::{Grid, Neighbour, least};
use super::outbox::Outbox;
use super::{Struck, batches};
use crate::math;
use crate::siege::art::z;
use crate::siege::gallery::{Gallery, Look};
use crate::siege::troops::{Ballistics, Missile, Side};

const HIT_RADIUS: f32 = 10.0;
const CHEST: Vec2 = Vec2::new(0.0, 8.0);

#[derive(Component)]
pub(crate) struct Projectile {
    missile: Missile,
    side: Side,
    from: Vec2,
    to: Vec2,
    age: u32,
    steps: u32,
    /// Its place and turn before the last step, and after it.
    poses: [(Vec2, Quat); 2],
}

/// A missile has come down with a splash.
#[derive(Message)]
pub(crate) struct Burst {
    pub(crate) missile: Missile,
    pub(crate) at: Vec2,
}

impl Projectile {
    pub(super) fn new(missile: Missile, side: Side, from: Vec2, to: Vec2) -> Self {
        let steps = 2 + (from.distance(to) / missile.ballistics().speed) as u32;
        let shot = Self { missile, side, from, to, age: 0, steps, poses: default() };
        Self { poses: [shot.pose(); 2], ..shot }
    }

    pub(super) fn bundle(self, gallery: &Gallery) -> (Look, Self) {
        (gallery.look(gallery.effects.missile(self.missile)), self)
    }

    /// Where it is drawn, this far through the last step.
    pub(crate) fn transform(&self, fraction: f32) -> Transform {
        let [before, after] = self.poses;
        let translation = before.0.lerp(after.0, fraction).extend(z::AIR);
        Transform { translation, rotation: before.1.lerp(after.1, fraction), scale: Vec3::ONE }
    }

    fn pose(&self) -> (Vec2, Quat) {
        let (flown, line) = (self.age as f32 / self.steps as f32, self.to + CHEST - self.from);
        let lift = Vec2::Y * 4.0 * self.missile.ballistics().arc * line.length();
        let at = self.from + (line + lift * (1.0 - flown)) * flown;
        (at, math::quat_from_rotation_z(math::vec2_to_angle(line + lift * (1.0 - 2.0 * flown))))
    }

    fn land(&self, grid: &Grid, hits: &Outbox<Struck>, bursts: &Outbox<Burst>) {
        let Ballistics { splash, hit, .. } = self.missile.ballistics();
        let enemies = grid.within(self.side.enemy(), self.to, splash.unwrap_or(HIT_RADIUS));
        let strike = |enemy: &Neighbour| hits.post(Struck { target: enemy.entity, hit });
        if splash.is_some() {
            enemies.for_each(strike);
            bursts.post(Burst { missile: self.missile, at: self.to });
        } else if let Some(enemy) = least(enemies, |enemy| enemy.at.distance_squared(self.to)) {
            strike(enemy);
        }
    }
}

pub(super) fn fly(
    mut projectiles: Query<(Entity, &mut Projectile)>,
    grid: Res<Grid>,
    (mut hits, mut bursts): (Outbox<Struck>, Outbox<Burst>),
    mut landed: Local<Parallel<Vec<Entity>>>,
    mut commands: Commands,
) {
    projectiles.par_iter_mut().batching_strategy(batches()).for_each(|(entity, projectile)| {
        let projectile = projectile.into_inner();
        projectile.age += 1;
        projectile.poses = [projectile.poses[1], projectile.pose()];
        if projectile.age == projectile.steps {
            projectile.land(&grid, &hits, &bursts);
            landed.borrow_local_mut().push(entity);
        }
    });
    hits.send();
    bursts.send();
    for entity in landed.iter_mut().flat_map(|queue| queue.drain(..)) {
        commands.entity(entity).despawn();
    }
}
