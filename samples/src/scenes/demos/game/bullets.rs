//! Every bullet in flight, in one vector.

use frameweave::math;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::art::orb_at;

/// The side that a bullet or a hull belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// The player's.
    Player,
    /// The enemies'.
    Enemy,
}

/// A bullet. It flies straight until it leaves the arena, or touches a bullet or hull of the other
/// side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bullet {
    /// Its position after the last fixed step.
    pub position: Vec2,
    /// In units a second.
    pub velocity: Vec2,
    /// Who fired it.
    pub side: Side,
    /// Which of the game's four colours it has.
    pub color: u8,
}

impl Bullet {
    /// The radius of the circle that collides.
    pub const RADIUS: f32 = 4.0;
}

/// The resource that holds a round's bullets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bullets {
    pub(super) live: Vec<Bullet>,
    limit: usize,
}

impl Bullets {
    pub(super) fn new(limit: usize) -> Self {
        Self { live: Vec::new(), limit }
    }

    /// The bullets in flight, oldest first.
    pub fn live(&self) -> &[Bullet] {
        &self.live
    }

    /// Adds bullets until the round's limit is reached, and drops the rest.
    pub fn fire(&mut self, volley: impl IntoIterator<Item = Bullet>) {
        self.live.extend(volley.into_iter().take(self.limit.saturating_sub(self.live.len())));
    }
}

pub(super) fn fly(workers: Workers, time: Read<Time>, mut bullets: Write<Bullets>) {
    let delta = time.delta();
    workers.for_each(&mut bullets.live[..], 4096, |_, bullets| {
        bullets.iter_mut().for_each(|bullet| bullet.position += bullet.velocity * delta);
    });
}

/// Adds the batch that shows the bullets.
pub(super) fn show(scene: &mut Scene, orbs: Sprite) {
    let batch = scene.spawn_cosmetic().sprite(orbs).batch().global_z(1.0).id();
    let draw = move |time: Read<Time>, bullets: Read<Bullets>, mut batches: Batches| {
        // Interpolated ships are drawn this long before the last fixed step, so bullets must be
        // too.
        let lag = (1.0 - time.step_fraction()) * time.fixed_step().as_secs_f32();
        let bullets = bullets.live();
        batches.fill(batch, bullets.len(), |index| {
            let Bullet { position, velocity, side, color } = bullets[index];
            let orb = orb_at(position - velocity * lag, color);
            match side {
                Side::Enemy => orb,
                Side::Player => orb
                    .rotation(math::quat_from_rotation_z(math::vec2_to_angle(velocity)))
                    .scale(Vec3::new(1.7, 0.5, 1.0)),
            }
        })
    };
    scene.add_job(Phase::PreLateUpdate, Job::new("draw bullets", draw));
}
