//! Weapons. Each is a child of its bearer, follows the bearer's aim, and strikes when it can.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy::utils::Parallel;

use super::outbox::Outbox;
use super::projectile::Projectile;
use super::{Aim, Blessed, Luck, Position, Struck, Stunned, batches};
use crate::math;
use crate::random::Random;
use crate::scene::point;
use crate::siege::gallery::Gallery;
use crate::siege::troops::{Arms, Delivery, Missile, Side};

const SCATTER: f32 = 0.05;
/// Just enough z for a weapon to be drawn after its bearer.
const IN_FRONT: f32 = 0.002;

#[derive(Component)]
pub(crate) struct Weapon {
    pub(crate) arms: Arms,
    wait: u32,
}

pub(super) fn bundle(arms: Arms, height: f32, random: &mut Random) -> (Weapon, Transform) {
    let wait = 1 + random.below(arms.attack().reload as usize) as u32;
    (Weapon { arms, wait }, Transform::from_xyz(0.0, height, IN_FRONT))
}

impl Weapon {
    pub(crate) fn readiness(&self) -> f32 {
        1.0 - self.wait as f32 / self.arms.attack().reload as f32
    }

    fn angle(&self, aim: &Aim) -> f32 {
        let (along, backwards) = (math::vec2_to_angle(aim.heading), aim.heading.x.signum());
        match self.arms {
            Arms::Sling => FRAC_PI_2 + backwards * (1.4 * self.readiness() - 0.1),
            Arms::Sword | Arms::Staff | Arms::Lance if aim.target.is_none() => {
                FRAC_PI_2 - backwards * 0.45
            }
            Arms::Sword | Arms::Staff => along + backwards * (1.8 * self.readiness() - 0.5),
            Arms::Lance | Arms::Bow | Arms::Crossbow | Arms::Ballista => along,
        }
    }
}

pub(super) fn strike(
    mut weapons: Query<(Entity, &mut Weapon, &mut Transform, &ChildOf)>,
    bearers: Query<(&Aim, &Side, &Position, Has<Blessed>), Without<Stunned>>,
    (luck, gallery): (Res<Luck>, Res<Gallery>),
    mut blows: Outbox<Struck>,
    mut shots: Local<Parallel<Vec<Projectile>>>,
    mut commands: Commands,
) {
    let weapons = weapons.par_iter_mut().batching_strategy(batches());
    weapons.for_each(|(entity, mut weapon, mut transform, child_of)| {
        let Ok((aim, &side, feet, is_blessed)) = bearers.get(child_of.parent()) else { return };
        let attack = weapon.arms.attack();
        weapon.wait = weapon.wait.saturating_sub(1);
        if let Some(target) = aim.target.filter(|it| weapon.wait == 0 && it.gap <= attack.reach) {
            weapon.wait = attack.reload;
            match attack.delivery {
                Delivery::Blow(hit) => blows.post(Struck { target: target.entity, hit }),
                Delivery::Shot(missile) => {
                    let is_kindled = missile == Missile::Arrow && is_blessed;
                    let missile = if is_kindled { Missile::FireArrow } else { missile };
                    let miss = point(&mut luck.of(entity), Vec2::splat(SCATTER * target.gap));
                    let hand = feet.0 + transform.translation.truncate();
                    let shot = Projectile::new(missile, side, hand, target.at + miss);
                    shots.borrow_local_mut().push(shot);
                }
            }
        }
        let rotation = math::quat_from_rotation_z(weapon.angle(aim));
        if transform.rotation != rotation {
            transform.rotation = rotation;
        }
    });
    blows.send();
    let shots = shots.iter_mut().flat_map(|queue| queue.drain(..));
    commands.spawn_batch(shots.map(|shot| shot.bundle(&gallery)).collect::<Vec<_>>());
}
