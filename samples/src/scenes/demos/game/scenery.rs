//! Decoration that does not affect play: stars, sparks and the menu's wheel.

use std::f32::consts::TAU;

use frameweave::math;
use frameweave::prelude::*;

use super::Kit;
use super::art::{Art, orb_at};
use crate::scenes::setup::{HALF_VIEW, direction, point};

/// A background star that falls at this speed, and wraps round to the top.
struct Star(f32);

impl Behaviour for Star {
    const COSMETIC: bool = true;
    const TOUCHES: Columns = Columns::TRANSFORM;

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let y = &mut node.transform_mut().translation.y;
        *y = (*y - self.0 * frame.time().delta() + HALF_VIEW.y).rem_euclid(2.0 * HALF_VIEW.y)
            - HALF_VIEW.y;
    }
}

pub(super) fn sky(scene: &mut Scene, kit: Kit) {
    // A second camera clears the letterbox bars beside the arena, which would otherwise stay
    // transparent.
    let mut bars = Camera::orthographic();
    (bars.order, bars.mask) = (-1, Mask::layer::<1>());
    scene.add_camera(bars);
    scene.camera_mut().background = Color::hex(0x060818);
    for (x, y, color) in [(-380.0, 170.0, 0x35155c), (420.0, -200.0, 0x0b3050)] {
        let nebula = kit.art.glow(1500.0).color(Color::hex(color));
        scene.spawn_cosmetic().at(Vec2::new(x, y)).sprite(nebula);
    }
    let mut random = Random::new(kit.seed, 0);
    for _ in 0..160 {
        let near = math::powi(random.unit(), 2);
        let color = Color::hex(0xb8c8ff).with_alpha(0.25 + 0.5 * near);
        let star = scene.spawn_cosmetic().at(point(&mut random, HALF_VIEW));
        star.sprite(kit.art.glow(5.0 + 4.0 * near).color(color))
            .behaviour(Star(12.0 + 70.0 * near));
    }
}

struct Spark {
    velocity: Vec2,
    /// The fraction of its life that is left.
    life: f32,
}

impl Behaviour for Spark {
    const COSMETIC: bool = true;

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let delta = frame.time().delta();
        self.life -= 1.5 * delta;
        node.set_position(node.position() + self.velocity * self.life * delta);
        node.set_tint(Color::WHITE.with_alpha(self.life * self.life));
        if self.life <= 0.0 {
            frame.commands().despawn(node.id());
        }
    }
}

pub(super) fn explode(scene: &mut Scene, art: Art, at: Vec2, color: Color, mut random: Random) {
    let mut spark = |side, velocity| {
        let node = scene.spawn_cosmetic().at(at).global_z(3.0).sprite(art.glow(side).color(color));
        node.behaviour(Spark { velocity, life: 1.0 });
    };
    spark(190.0, Vec2::ZERO);
    for _ in 0..28 {
        spark(random.range(8.0..22.0), direction(&mut random) * random.range(80.0..420.0));
    }
}

/// Adds the menu's spiral of bullets, which winds out from behind the title.
pub(super) fn wheel(scene: &mut Scene, art: Art) {
    const ARMS: usize = 24;
    const PER_ARM: usize = 30;
    let batch = scene.spawn_cosmetic().sprite(art.orbs()).batch().id();
    let turn = move |time: Read<Time>, mut batches: Batches| {
        let flow = (time.elapsed().as_secs_f64() / 24.0).fract() as f32;
        batches.fill(batch, ARMS * PER_ARM, |index| {
            let (arm, out) =
                (index % ARMS, ((index / ARMS) as f32 / PER_ARM as f32 + flow).fract());
            let angle = TAU * (arm as f32 / ARMS as f32 - flow / 3.0) + 1.6 * out;
            let position =
                math::vec2_from_angle(angle) * Vec2::new(1.5, 1.0) * (230.0 + 340.0 * out);
            orb_at(position, (arm % 4) as u8).scale(Vec3::splat((3.0 * out).min(0.7 + out)))
        })
    };
    scene.add_job(Phase::Update, Job::new("wheel", turn));
}
