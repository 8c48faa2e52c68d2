//! Weapons. Each is a child of its bearer, follows the bearer's aim, and strikes when it can.

use std::f32::consts::FRAC_PI_2;

use frameweave::math;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::aim::{Aim, Target};
use super::luck::Luck;
use super::projectile::Projectile;
use super::status::{Blessed, Stunned};
use crate::scenes::demos::siege::art::Art;
use crate::scenes::demos::siege::troops::{Arms, Delivery, Missile, Side};
use crate::scenes::setup::point;

/// How far a shot may miss, as a fraction of its range.
const SCATTER: f32 = 0.05;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Weapon {
    pub(crate) arms: Arms,
    /// The steps until it can strike again.
    wait: u32,
}

/// A weapon at this height above its parent. It starts part of the way through reloading, so that
/// an army does not shoot all in one step.
pub(super) fn build<'a>(
    node: NodeBuilder<'a>,
    arms: Arms,
    height: f32,
    random: &mut Random,
) -> NodeBuilder<'a> {
    let wait = 1 + random.below(arms.attack().reload as usize) as u32;
    node.at(Vec2::Y * height).behaviour(Weapon { arms, wait })
}

impl Weapon {
    /// From 0 as it strikes, to 1 when it is ready again.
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

    fn shoot(missile: Missile, bearer: NodeId, target: Target, node: &NodeMut, frame: &Frame) {
        let (Some(&side), Some(hand)) = (frame.behaviour::<Side>(bearer), frame.world(node.id()))
        else {
            return;
        };
        let is_kindled = missile == Missile::Arrow && frame.behaviour::<Blessed>(bearer).is_some();
        let missile = if is_kindled { Missile::FireArrow } else { missile };
        let miss = point(&mut Luck::of(node, frame), Vec2::splat(SCATTER * target.gap));
        let shot = Projectile::new(missile, side, hand.translation.truncate(), target.at + miss);
        shot.build(frame.commands().create(), frame.get::<Art>());
    }
}

impl Behaviour for Weapon {
    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Luck>();
        uses.any::<Aim>();
        uses.any::<Side>();
        uses.any::<Blessed>();
        uses.any::<Stunned>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(bearer) = node.parent() else { return };
        let (Some(aim), None) =
            (frame.behaviour::<Aim>(bearer), frame.behaviour::<Stunned>(bearer))
        else {
            return;
        };
        let attack = self.arms.attack();
        self.wait = self.wait.saturating_sub(1);
        if let Some(target) =
            aim.target.filter(|target| self.wait == 0 && target.gap <= attack.reach)
        {
            self.wait = attack.reload;
            match attack.delivery {
                Delivery::Blow(hit) => frame.commands().post(target.node, hit),
                Delivery::Shot(missile) => Self::shoot(missile, bearer, target, node, frame),
            }
        }
        node.transform_mut().rotation = math::quat_from_rotation_z(self.angle(aim));
    }
}
