//! The game's textures, painted at start-up.

use std::f32::consts::PI;

use frameweave::math;
use frameweave::prelude::*;

use crate::scenes::setup::Setup;

/// The player's colour, then one for each kind of enemy.
pub(super) const COLORS: [u32; 4] = [0x3fe0ff, 0xff4f9a, 0xffa630, 0xa878ff];

/// The side of each of the four orbs in their atlas, in texels.
const ORB: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Art {
    pub(super) ship: TextureId,
    pub(super) enemies: [TextureId; 3],
    glow: TextureId,
    orbs: TextureId,
}

impl Art {
    pub(super) fn paint(app: &mut App, setup: &mut Setup) -> Result<Self> {
        let mut outline = |corners: &[Vec2]| {
            setup.texture(app, 96, |x, y| neon(distance(corners, texel_centre(x, y, 96))))
        };
        let dart = [(0.0, 0.8), (0.62, -0.62), (0.0, -0.3), (-0.62, -0.62)].map(Vec2::from);
        let ship = outline(&dart)?;
        let enemies = [outline(&star(3, 0.28))?, outline(&star(4, 0.36))?, outline(&star(6, 0.5))?];
        let glow = setup.texture(app, 64, |x, y| {
            let fade = (1.0 - texel_centre(x, y, 64).length()).max(0.0);
            Color::WHITE.with_alpha(math::powi(fade, 3)).to_srgb8()
        })?;
        let orbs = setup.texture(app, 2 * ORB, |x, y| {
            let color = COLORS[(x / ORB + y / ORB * 2) as usize];
            orb(color, texel_centre(x % ORB, y % ORB, ORB).length())
        })?;
        Ok(Self { ship, enemies, glow, orbs })
    }

    /// A soft spot of light.
    pub(super) fn glow(&self, side: f32) -> Sprite {
        Sprite::new(self.glow, Vec2::splat(side)).blend(Blend::Additive)
    }

    /// The sprite for a batch whose instances come from [`orb_at`].
    pub(super) fn orbs(&self) -> Sprite {
        Sprite::new(self.orbs, Vec2::splat(20.0))
    }
}

/// A batch instance that shows an orb in one of the [`COLORS`].
pub(super) fn orb_at(position: Vec2, color: u8) -> Instance {
    let corner = UVec2::new(u32::from(color % 2), u32::from(color / 2)) * ORB;
    Instance::at(position.extend(0.0)).region(corner, UVec2::splat(ORB))
}

/// The centre of a texel, in coordinates from -1 to 1 with y up.
fn texel_centre(x: u32, y: u32, side: u32) -> Vec2 {
    ((UVec2::new(x, y).as_vec2() + 0.5) * (2.0 / side as f32) - 1.0) * Vec2::new(1.0, -1.0)
}

fn star(points: u8, waist: f32) -> Vec<Vec2> {
    let corner = |index| {
        let reach = if index % 2 == 0 { 0.8 } else { waist };
        math::vec2_from_angle(f32::from(index) * PI / f32::from(points)) * reach
    };
    (0..2 * points).map(corner).collect()
}

/// The signed distance from `point` to a polygon's edge. It is negative inside.
fn distance(corners: &[Vec2], point: Vec2) -> f32 {
    let (mut nearest, mut is_inside) = (f32::MAX, false);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (edge, offset) = (to - from, point - from);
        let along = (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
        nearest = nearest.min(offset.distance(edge * along));
        is_inside ^= (from.y > point.y) != (to.y > point.y) && edge.perp_dot(offset) * edge.y > 0.0;
    }
    if is_inside { -nearest } else { nearest }
}

/// The texel at this signed distance from an outline: a bright line, with a dark inside and a glow
/// outside.
fn neon(distance: f32) -> [u8; 4] {
    let line = ((0.055 - distance.abs()) / 0.03).clamp(0.0, 1.0);
    let halo = 0.3 * math::powi((1.0 - distance.abs() / 0.19).max(0.0), 2);
    let light = line.max(halo);
    let (grey, alpha) = if distance < 0.0 { (light.max(0.08), 1.0) } else { (1.0, light) };
    Color::from_linear([grey, grey, grey, alpha]).to_srgb8()
}

/// The texel at `radius` in an orb: a white core in a ring of colour. Tinting one texture would
/// colour the core too, so each colour is painted.
fn orb(color: u32, radius: f32) -> [u8; 4] {
    let white = ((0.34 - radius) / 0.18).clamp(0.0, 1.0);
    let alpha = math::powi(((1.0 - radius) / 0.62).clamp(0.0, 1.0), 4);
    let [red, green, blue, _] = Color::hex(color).to_srgb8().map(|byte| f32::from(byte) / 255.0);
    let Vec3 { x, y, z } = Vec3::new(red, green, blue).lerp(Vec3::ONE, white);
    Color::rgba(x, y, z, alpha).to_srgb8()
}
