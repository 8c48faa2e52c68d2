//! The player's ship.

use frameweave::prelude::*;
use frameweave::{Control, math};
use serde::{Deserialize, Serialize};

use super::art::{Art, COLORS};
use super::bullets::{Bullet, Bullets, Side};
use super::collision::Hull;
use super::round::Round;
use crate::scenes::setup::HALF_VIEW;

const START: Vec2 = Vec2::new(0.0, -250.0);
/// The area in which the ship can fly. It ends below the enemies.
const RANGE: Rect = Rect {
    min: Vec2::new(20.0 - HALF_VIEW.x, 24.0 - HALF_VIEW.y),
    max: Vec2::new(HALF_VIEW.x - 20.0, 50.0),
};
const FIRE: [Control; 3] = [
    Control::Key(Key::Space),
    Control::Pad(PadButton::South),
    Control::Pad(PadButton::RightTrigger),
];
const SPEED: f32 = 380.0;
const SLOW_SPEED: f32 = 150.0;
const SHOT_SPEED: f32 = 620.0;
/// The seconds between two volleys.
const RELOAD: f32 = 0.07;
/// The seconds for which a new ship blinks and cannot be hit.
const GRACE: f32 = 2.5;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ship {
    pub(super) position: Vec2,
    pub(super) is_firing: bool,
    reload: f32,
    grace: f32,
}

impl Behaviour for Ship {
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let (input, delta) = (frame.input(), frame.time().delta());
        let either =
            |keys: [Key; 2], pad| keys.into_iter().any(|key| input.held(key)) || input.held(pad);
        let keys = Vec2::new(
            f32::from(either([Key::ArrowRight, Key::D], PadButton::DPadRight))
                - f32::from(either([Key::ArrowLeft, Key::A], PadButton::DPadLeft)),
            f32::from(either([Key::ArrowUp, Key::W], PadButton::DPadUp))
                - f32::from(either([Key::ArrowDown, Key::S], PadButton::DPadDown)),
        );
        let keys = input.gamepads().fold(keys, |sum, pad| sum + pad.left_stick());
        let is_slow = either([Key::ShiftLeft, Key::ShiftRight], PadButton::LeftTrigger);
        let stride = delta * if is_slow { SLOW_SPEED } else { SPEED };
        let cursor = input.cursor_world().filter(|_| input.held(Button::Left));
        let goal = cursor.unwrap_or(self.position + keys * stride).clamp(RANGE.min, RANGE.max);
        let step = (goal - self.position).clamp_length_max(stride);

        self.position += step;
        self.is_firing = FIRE.into_iter().any(|it| input.held(it) || input.just_pressed(it))
            || input.held(Button::Left);
        self.reload -= delta;
        node.set_position(self.position);
        let bank = math::quat_from_rotation_z(-0.25 * step.x / (SPEED * delta));
        node.transform_mut().rotation = math::quat_lerp(node.transform().rotation, bank, 0.25);

        if self.grace > 0.0 {
            self.grace -= delta;
            let is_dim = (self.grace * 5.0).fract() > 0.5;
            node.set_tint(Color::WHITE.with_alpha(if is_dim { 0.25 } else { 1.0 }));
            if self.grace <= 0.0 {
                let hull = Hull { side: Side::Player, radius: 3.0, health: 1 };
                frame.commands().change(node.id()).behaviour(hull);
            }
        }
    }
}

pub(super) fn launch(scene: &mut Scene, art: Art) -> Result<()> {
    let color = Color::hex(COLORS[0]);
    let ship = Ship { position: START, is_firing: false, reload: 0.0, grace: GRACE };
    let sprite = Sprite::new(art.ship, Vec2::splat(52.0)).color(color);
    let ship = scene.spawn().at(START).interpolated(true).sprite(sprite).behaviour(ship).id();
    let flame = art.glow(56.0).color(Color::hex(0x3f8cff));
    scene.spawn_under(ship)?.at(Vec2::new(0.0, -16.0)).local_z(-1).sprite(flame);
    // Only this spot can be hit, so it is drawn above the bullets.
    scene.spawn_under(ship)?.global_z(2.0).sprite(art.glow(20.0));
    Ok(())
}

/// Fires a fan of shots, which gains one with each wave.
pub(super) fn fire(round: Read<Round>, mut ships: Query<&mut Ship>, mut bullets: Write<Bullets>) {
    for ship in ships.iter_mut().filter(|ship| ship.is_firing && ship.reload <= 0.0) {
        ship.reload = RELOAD;
        let count = 2 + round.wave;
        bullets.fire((0..count).map(|index| {
            let aside = index as f32 - (count - 1) as f32 / 2.0;
            let position = ship.position + Vec2::new(4.0 * aside, 22.0 - 2.0 * aside.abs());
            let velocity = math::vec2_from_angle(-0.05 * aside).perp() * SHOT_SPEED;
            Bullet { position, velocity, side: Side::Player, color: 0 }
        }));
    }
}
