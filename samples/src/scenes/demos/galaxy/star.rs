//! A point of light on a circular orbit, which the cursor and the sun pull out of place.

use std::f32::consts::{PI, TAU};

use frameweave::math;
use frameweave::prelude::*;

use super::sky::{Palette, Sky};

const RADIUS: f32 = 540.0;
/// The angular speed of all stars in the arms, in radians a second. If each had its own speed, the
/// arms would wind up.
const ARM_SPEED: f32 = -0.05;
/// The maximum number of haze sprites. They are large, so more would cost fill rate and look no
/// better.
const MAX_HAZE: usize = 480;

#[derive(Clone, Copy)]
enum Hue {
    /// The palette's colour at the star's radius, mixed with this much white.
    Disc(f32),
    Nebula,
    Dust,
}

pub(super) struct Star {
    radius: f32,
    angle: f32,
    speed: f32,
    height: f32,
    hue: Hue,
    alpha: f32,
    /// The star's displacement from its orbit. `drift` is the velocity of that displacement.
    offset: Vec2,
    drift: Vec2,
}

/// A random number that is roughly normal, with a standard deviation of 1.
fn bell(random: &mut Random) -> f32 {
    (random.unit() + random.unit() + random.unit() - 1.5) * 2.0
}

impl Star {
    /// Makes star `index` of `count`, and returns it with its sprite's size. Stars are drawn in
    /// index order, so the first indices are the haze behind the rest.
    pub(super) fn new(index: usize, count: usize, random: &mut Random) -> (Self, f32) {
        let haze = MAX_HAZE.min(count / 8);
        let white = Hue::Disc(random.range(0.1..0.8));
        let faint = math::powi(random.unit(), 3);
        let (star, hue, alpha, side) = match index * 12 / haze.max(1) {
            0 => (Self::in_disc(random, 120.0), Hue::Disc(0.0), 0.06, 190.0),
            1..12 => (Self::in_arm(random, 14.0, 0.0), Hue::Disc(0.0), 0.12, 85.0),
            12..26 => (Self::in_arm(random, 6.0, 0.2), Hue::Dust, 0.25, random.range(14.0..36.0)),
            26 => (Self::in_disc(random, 7.0), Hue::Disc(0.7), 0.2, 40.0 + 150.0 * faint),
            27..33 => (Self::in_arm(random, 11.0, 0.0), Hue::Nebula, 0.5, 5.0 + 14.0 * faint),
            _ => match random.below(1000) {
                0..6 => (Self::in_arm(random, 30.0, 0.0), Hue::Disc(0.8), 1.0, 5.0 + 7.0 * faint),
                6..50 => (Self::in_field(random), white, 0.15 + 0.8 * faint, 2.5 + 3.0 * faint),
                50..170 => (Self::in_disc(random, 60.0), white, 0.3, 2.5 + faint),
                170..400 => (Self::in_disc(random, 200.0), white, 0.1 + 0.4 * faint, 2.5),
                400..700 => (Self::in_arm(random, 36.0, 0.0), white, 0.15 + 0.5 * faint, 2.8),
                _ => (Self::in_arm(random, 14.0, 0.0), white, 0.2 + 0.7 * faint, 2.5 + 2.0 * faint),
            },
        };
        // Haze fades towards the rim, where its sprites are too sparse to merge and would show as
        // separate discs.
        let fade = if index < haze { 1.0 + math::powi(star.radius / 300.0, 4) } else { 1.0 };
        (Self { hue, alpha: alpha / fade, ..star }, side)
    }

    fn at(point: Vec2, speed: f32, height: f32) -> Self {
        let (radius, angle) = (point.length(), math::vec2_to_angle(point));
        let (offset, drift) = (Vec2::ZERO, Vec2::ZERO);
        Self { radius, angle, speed, height, hue: Hue::Dust, alpha: 0.0, offset, drift }
    }

    /// A star near a logarithmic spiral that has two strong arms, and two weak ones between them.
    fn in_arm(random: &mut Random, width: f32, lead: f32) -> Self {
        let along = math::powf((random.unit() - random.unit()).abs(), 0.8);
        let radius = 50.0 + along * RADIUS;
        let arm = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.5, 1.5][random.below(8)] * PI;
        let ripple = math::sin(radius * 0.035 + arm * 3.0) * 0.05;
        let spine = math::vec2_from_angle(arm + lead + ripple + 2.7 * math::ln(radius)) * radius;
        let scatter = Vec2::new(bell(random), bell(random)) * width * (0.45 + along);
        Self::at(spine + scatter, ARM_SPEED, bell(random) * 2.0)
    }

    /// A star in a round cloud that is densest, thickest and fastest at the centre.
    fn in_disc(random: &mut Random, width: f32) -> Self {
        let radius = -0.6 * width * math::ln((1.0 - random.unit()) * (1.0 - random.unit()));
        let point = math::vec2_from_angle(random.range(0.0..TAU)) * radius;
        Self::at(point, -30.0 / (radius + 40.0), bell(random) * 900.0 / (radius + 70.0))
    }

    /// A background star, which does not move.
    fn in_field(random: &mut Random) -> Self {
        let mut across = || random.range(-1.7..1.7) * RADIUS;
        Self::at(Vec2::new(across(), 0.0), 0.0, across())
    }

    pub(super) fn color(&self, palette: &Palette) -> Color {
        let rgb = |hex: u32| Vec3::from([16, 8, 0].map(|at| f32::from((hex >> at) as u8) / 255.0));
        let ramp = |from: f32, to: f32| ((self.radius - from) / (to - from)).clamp(0.0, 1.0);
        let color = match self.hue {
            Hue::Disc(white) => rgb(palette.core)
                .lerp(rgb(palette.middle), ramp(50.0, 210.0))
                .lerp(rgb(palette.rim), ramp(190.0, 380.0))
                .lerp(Vec3::ONE, white),
            Hue::Nebula => rgb(palette.nebula),
            Hue::Dust => rgb(palette.background),
        };
        Color::rgba(color.x, color.y, color.z, self.alpha)
    }
}

impl Behaviour for Star {
    fn uses(uses: &mut Uses) {
        uses.resource::<Sky>();
    }

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        // A longer step would make the spring unstable.
        let (sky, delta) = (frame.get::<Sky>(), frame.time().delta().min(0.1));
        self.angle = (self.angle + self.speed * delta) % TAU;
        let home = sky.project(math::vec2_from_angle(self.angle) * self.radius, self.height);

        let towards = |target: Option<Vec2>, reach: f32| {
            let gap = target.map_or(Vec2::ZERO, |target| target - home - self.offset);
            gap / math::powi(1.0 + gap.length_squared() / (reach * reach), 2)
        };
        let (stir, pull) = (towards(sky.cursor, 60.0), towards(sky.sun, 150.0));
        let force = (stir.perp() - stir) * 12.0 + pull * 14.0 + pull.perp() * 4.0;
        self.drift += (force - self.offset * 5.0 - self.drift * 2.5) * delta;
        self.offset += self.drift * delta;
        // Snaps the offset and drift to zero. They would otherwise decay into subnormal numbers,
        // which are slow.
        if self.offset.length_squared() + self.drift.length_squared() < 1e-12 {
            (self.offset, self.drift) = (Vec2::ZERO, Vec2::ZERO);
        }
        node.set_position(home + self.offset);
        if sky.repaint {
            node.set_tint(self.color(sky.palette()));
        }
    }
}
