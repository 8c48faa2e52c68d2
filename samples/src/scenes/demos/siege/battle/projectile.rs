//! Arrows, bolts and stones. Each flies in an arc, and hits whoever stands where it comes down.

use frameweave::math;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::grid::{Grid, least};
use crate::scenes::demos::siege::art::{Art, z};
use crate::scenes::demos::siege::troops::{Ballistics, Missile, Side};

/// How near to a soldier's centre an arrow must come down.
const HIT_RADIUS: f32 = 10.0;
/// From a soldier's feet to where a flight ends.
const CHEST: Vec2 = Vec2::new(0.0, 8.0);

/// A missile in flight.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Projectile {
    pub(super) missile: Missile,
    pub(super) side: Side,
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    /// The steps that it has flown.
    pub age: u32,
    pub(super) steps: u32,
}

/// The event of a missile that has come down with a splash.
pub(crate) struct Burst {
    pub(crate) missile: Missile,
    pub(crate) at: Vec2,
}

impl Projectile {
    pub(super) fn new(missile: Missile, side: Side, from: Vec2, to: Vec2) -> Self {
        let steps = 2 + (from.distance(to) / missile.ballistics().speed) as u32;
        Self { missile, side, from, to, age: 0, steps }
    }

    pub(super) fn build<'a>(self, node: NodeBuilder<'a>, art: &Art) -> NodeBuilder<'a> {
        let sprite = art.effects.missile(self.missile);
        node.transform(self.transform())
            .interpolated(true)
            .sprite(sprite)
            .global_z(z::AIR)
            .behaviour(self)
    }

    /// Its place on a parabola, turned along it.
    fn transform(&self) -> Transform {
        let (flown, line) = (self.age as f32 / self.steps as f32, self.to + CHEST - self.from);
        let lift = Vec2::Y * 4.0 * self.missile.ballistics().arc * line.length();
        let (at, along) =
            (self.from + (line + lift * (1.0 - flown)) * flown, line + lift * (1.0 - 2.0 * flown));
        let rotation = math::quat_from_rotation_z(math::vec2_to_angle(along));
        Transform { translation: at.extend(0.0), rotation, scale: Vec3::ONE }
    }

    fn land(&self, frame: &Frame) {
        let (Ballistics { splash, hit, .. }, commands) =
            (self.missile.ballistics(), frame.commands());
        let enemies =
            frame.get::<Grid>().within(self.side.enemy(), self.to, splash.unwrap_or(HIT_RADIUS));
        if splash.is_some() {
            enemies.for_each(|enemy| commands.post(enemy.node, hit));
            commands.send(Burst { missile: self.missile, at: self.to });
        } else if let Some(enemy) = least(enemies, |enemy| enemy.at.distance_squared(self.to)) {
            commands.post(enemy.node, hit);
        }
    }
}

impl Behaviour for Projectile {
    fn uses(uses: &mut Uses) {
        uses.resource::<Grid>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.age += 1;
        *node.transform_mut() = self.transform();
        if self.age == self.steps {
            self.land(frame);
            frame.commands().despawn(node.id());
        }
    }
}
