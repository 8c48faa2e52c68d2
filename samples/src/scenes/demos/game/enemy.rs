//! The waves of enemies, and the rings that they fire.

use std::f32::consts::TAU;

use frameweave::math;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::art::COLORS;
use super::bullets::{Bullet, Bullets, Side};
use super::collision::Hull;
use super::round::Round;
use super::ship::Ship;
use super::{Kit, hud};
use crate::scenes::setup::HALF_VIEW;

const MAX_IN_A_WAVE: u32 = 32;
/// How much of a hit's flash fades in a second. A flash starts at 1.
const FLASH_FADE: f32 = 8.0;

/// An enemy ship. It drops in from above, then sways about its post.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Enemy {
    color: u8,
    wave: u32,
    post: Vec2,
    sway: f32,
    age: f32,
    reload: f32,
    /// The hull's health in the last step, which tells it of a new hit.
    health: u32,
    flash: f32,
}

impl Enemy {
    fn position(&self) -> Vec2 {
        let drop = HALF_VIEW.y * math::exp(-2.5 * self.age);
        let angle = self.age * self.sway;
        self.post + Vec2::new(70.0 * math::sin(angle), 18.0 * math::sin(2.0 * angle) + drop)
    }

    /// A ring of bullets, one of which flies along `aim`. The enemy's colour decides the ring's
    /// shape: a circle or a flower.
    fn ring(&self, aim: Vec2) -> impl Iterator<Item = Bullet> {
        let (position, color, count) = (self.position(), self.color, 6 + 6 * self.wave);
        let petals = [0.0, 3.0, 6.0][usize::from(color) - 1];
        (0..count).map(move |index| {
            let angle = TAU * index as f32 / count as f32;
            let speed = 110.0 + 22.0 * math::cos(angle * petals);
            let velocity = aim.rotate(math::vec2_from_angle(angle)) * speed;
            Bullet { position, velocity, side: Side::Enemy, color }
        })
    }
}

impl Behaviour for Enemy {
    fn uses(uses: &mut Uses) {
        uses.own::<Hull>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        if let Some(hull) = node.get::<Hull>().filter(|hull| hull.health < self.health) {
            (self.health, self.flash) = (hull.health, 1.0);
        }
        let delta = frame.time().delta();
        self.age += delta;
        self.reload -= delta;
        self.flash = (self.flash - FLASH_FADE * delta).max(0.0);
        node.set_position(self.position());
        node.rotate_z(2.0 * self.sway * delta);
        node.transform_mut().scale = Vec3::splat(1.0 + 0.2 * self.flash);
        let color = Color::hex(COLORS[usize::from(self.color)]);
        node.set_tint(if self.flash > 0.7 { Color::WHITE } else { color });
    }
}

/// Spawns the next wave. Survivors of earlier waves stay.
pub(super) fn next_wave(
    (kit, time): (Read<Kit>, Read<Time>),
    mut round: Write<Round>,
    commands: Commands,
) {
    round.wave += 1;
    let (wave, count) = (round.wave, (2 + 2 * round.wave).min(MAX_IN_A_WAVE));
    let mut random = Random::new(kit.seed, wave.into());
    for index in 0..count {
        let kind = random.below(wave.min(3) as usize);
        let across = (index as f32 + 0.5) / count as f32 * 2.0 - 1.0;
        let health = 4 + 6 * wave;
        let enemy = Enemy {
            color: kind as u8 + 1,
            wave,
            post: Vec2::new(across * (HALF_VIEW.x - 110.0), random.range(130.0..270.0)),
            sway: random.range(0.4..0.9) * if index % 2 == 0 { 1.0 } else { -1.0 },
            age: 0.0,
            reload: random.range(1.0..2.0),
            health,
            flash: 0.0,
        };
        let sprite = Sprite::new(kit.art.enemies[kind], Vec2::splat(64.0));
        let hull = Hull { side: Side::Enemy, radius: 22.0, health };
        let node = commands.create().at(enemy.position()).interpolated(true).global_z(2.0);
        node.sprite(sprite).behaviour(enemy).behaviour(hull);
    }
    if !time.is_rerun() {
        commands.send(hud::Announce(format!("WAVE {wave}")));
    }
}

pub(super) fn fire(
    mut enemies: Query<&mut Enemy>,
    ships: Query<&Ship>,
    mut bullets: Write<Bullets>,
) {
    let prey = ships.iter().next().map_or(Vec2::ZERO, |ship| ship.position);
    for enemy in enemies.iter_mut().filter(|enemy| enemy.reload <= 0.0) {
        enemy.reload = 0.3 + 3.0 / (2.0 + enemy.wave as f32);
        bullets.fire(enemy.ring((prey - enemy.position()).normalize_or(Vec2::NEG_Y)));
    }
}
