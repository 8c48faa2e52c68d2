//! One army's atlas: its soldiers, commanders, weapons and flags. All face right.

use frameweave::math;
use frameweave::prelude::*;

use super::atlas::Atlas;
use super::canvas::{Canvas, paint};
use super::weapons::{self, DARK_WOOD, WOOD};
use crate::scenes::demos::siege::troops::{Arms, Kind, Side};

const SKIN: u32 = 0xf0c098;
const GOLD: u32 = 0xf2c744;

pub(crate) struct Army {
    soldiers: [Poses; Kind::ALL.len()],
    weapons: [[Sprite; 3]; Arms::ALL.len()],
    pub(crate) commander: Poses,
    pub(crate) flag: [Sprite; 6],
}

pub(crate) struct Poses {
    pub(crate) standing: Sprite,
    pub(crate) walking: [Sprite; 4],
    pub(crate) fallen: Sprite,
}

/// The colours and the cut of an army's dress.
#[derive(Clone, Copy)]
struct Livery {
    side: Side,
    cloth: u32,
    trim: u32,
    metal: u32,
    horse: u32,
}

impl Army {
    pub(super) fn paint(atlas: &mut Atlas, side: Side) -> Self {
        let (cloth, trim, metal, horse) = match side {
            Side::Attackers => (0xd8352a, 0x3a2626, 0x5c5660, 0x4a3228),
            Side::Defenders => (0x2f74e0, 0xf4f0e0, 0xd4dce8, 0xe6e0d4),
        };
        let livery = Livery { side, cloth, trim, metal, horse };
        Self {
            soldiers: Kind::ALL
                .map(|kind| livery.poses(atlas, |stride| livery.soldier(kind, stride))),
            commander: livery.poses(atlas, |stride| livery.commander(stride)),
            weapons: Arms::ALL.map(|arms| atlas.add_all(|frame| weapons::weapon(arms, frame))),
            flag: atlas.add_all(|frame| livery.flag(frame as f32 / 6.0)),
        }
    }

    pub(crate) fn soldier(&self, kind: Kind) -> &Poses {
        &self.soldiers[kind as usize]
    }

    /// A weapon's frames, from just used to ready.
    pub(crate) fn weapon(&self, arms: Arms) -> &[Sprite; 3] {
        &self.weapons[arms as usize]
    }
}

impl Livery {
    /// `figure` paints with the legs this far apart, from -1 to 1.
    fn poses(self, atlas: &mut Atlas, figure: impl Fn(f32) -> Canvas) -> Poses {
        Poses {
            standing: atlas.add(figure(0.0)),
            walking: [1.0, 0.25, -1.0, -0.25].map(|stride| atlas.add(figure(stride))),
            fallen: atlas.add(self.fallen()),
        }
    }

    fn soldier(self, kind: Kind, stride: f32) -> Canvas {
        let (half_width, height, footing) = match kind {
            Kind::Knight => (16.0, 33.0, 12.0),
            Kind::Catapult => (17.0, 17.0, 15.0),
            _ => (9.0, 24.0, 6.5),
        };
        let mut canvas = Canvas::new((-half_width, -4.0), (half_width, height));
        match kind {
            Kind::Knight => {
                self.horse(&mut canvas, stride);
                self.upper_body(&mut canvas, kind, 12.0 + stride.abs());
            }
            Kind::Catapult => self.carriage(&mut canvas, stride),
            _ => {
                canvas.line((-1.2, 5.0), (-1.4 - 2.6 * stride, 0.8), 2.2, 0x3c3030);
                canvas.line((1.2, 5.0), (1.4 + 2.6 * stride, 0.8), 2.2, 0x54423a);
                self.upper_body(&mut canvas, kind, 4.6 - 0.8 * stride.abs());
            }
        }
        canvas.outline();
        canvas.shadow((0.5, 0.0), (footing, 3.2));
        canvas
    }

    /// Paints a man from the hips up, with the hips at height `y`.
    fn upper_body(self, canvas: &mut Canvas, kind: Kind, y: f32) {
        let head = y + 10.0;
        if kind == Kind::Archer {
            canvas.line((-3.0, y + 2.0), (-5.2, y + 8.0), 2.4, DARK_WOOD);
            canvas.line((-5.3, y + 8.5), (-6.0, y + 10.5), 1.8, 0xf0e8d8);
        }
        if kind == Kind::Monk {
            let habit = [(-4.6, y - 3.4), (4.6, y - 3.4), (2.6, y + 8.0), (-2.6, y + 8.0)];
            canvas.polygon(habit, self.trim);
            canvas.line((0.6, y - 2.4), (0.6, y + 7.0), 2.0, self.cloth);
        } else {
            canvas.ball((0.0, y + 3.6), (4.0, 4.8), self.cloth);
            canvas.line((-3.2, y + 1.4), (3.2, y + 1.4), 1.1, self.trim);
        }
        match kind {
            Kind::Archer => {
                canvas.polygon(
                    [(-5.6, head + 2.6), (-2.0, head - 1.0), (0.0, head + 3.4)],
                    self.cloth,
                );
                canvas.ball((0.0, head + 0.3), (3.6, 3.6), self.cloth);
                canvas.oval((1.3, head - 0.4), (2.1, 2.1), SKIN);
            }
            Kind::Monk => {
                canvas.ball((0.3, head), (3.0, 3.0), SKIN);
                canvas.line((-2.4, head + 0.6), (1.0, head + 1.4), 1.2, DARK_WOOD);
            }
            Kind::Crossbowman => {
                canvas.ball((0.4, head - 0.4), (2.8, 2.8), SKIN);
                canvas.ball((0.2, head + 2.0), (2.8, 2.2), self.metal);
                canvas.line((-4.0, head + 1.0), (4.4, head + 1.0), 1.2, self.metal);
            }
            _ => {
                self.helmet(canvas, head);
                self.shield(canvas, y + 3.4);
            }
        }
        canvas.oval((2.1, head - 0.4), (0.5, 0.6), 0x201818);
    }

    /// The attackers wear horns, and the defenders a plume.
    fn helmet(self, canvas: &mut Canvas, y: f32) {
        if self.side == Side::Attackers {
            canvas.polygon([(-5.2, y + 5.4), (-3.4, y + 0.6), (-1.6, y + 2.4)], 0xf0e4c8);
            canvas.polygon([(5.4, y + 5.4), (1.8, y + 2.4), (3.6, y + 0.6)], 0xf0e4c8);
        } else {
            canvas.line((0.0, y + 4.0), (-3.4, y + 4.4), 2.4, self.cloth);
        }
        canvas.ball((0.1, y + 0.3), (3.4, 3.4), self.metal);
        canvas.block((0.8, y - 2.2), (3.2, y + 0.4), SKIN);
    }

    /// The attackers' shields are round, and the defenders' pointed.
    fn shield(self, canvas: &mut Canvas, y: f32) {
        if self.side == Side::Attackers {
            canvas.oval((-2.6, y), (4.0, 4.2), self.trim);
            canvas.ball((-2.6, y), (3.1, 3.3), self.cloth);
            canvas.ball((-2.6, y), (1.2, 1.2), GOLD);
        } else {
            let edge =
                [(-2.6, y - 5.0), (0.8, y - 0.6), (0.8, y + 3.8), (-6.0, y + 3.8), (-6.0, y - 0.6)];
            canvas.polygon(edge, self.trim);
            canvas.line((-2.6, y - 3.0), (-2.6, y + 2.8), 1.7, self.cloth);
            canvas.line((-5.0, y + 0.9), (-0.2, y + 0.9), 1.7, self.cloth);
        }
    }

    fn horse(self, canvas: &mut Canvas, stride: f32) {
        for (hip, swing, light) in
            [(-5.5, -1.0, 0.7), (5.0, 1.0, 0.7), (-7.0, 1.0, 0.95), (6.5, -1.0, 0.95)]
        {
            let hoof = (hip + 3.2 * swing * stride, 0.8);
            canvas.line((hip, 8.0), hoof, 2.0, paint(self.horse).lit(light));
        }
        canvas.line((-9.5, 12.0), (-13.0, 6.5 + 2.0 * stride.abs()), 2.2, 0x2c2420);
        canvas.ball((0.0, 10.0), (10.0, 4.4), self.horse);
        canvas.line((7.0, 11.5), (10.0, 17.0), 4.2, self.horse);
        canvas.line((10.0, 17.5), (13.4, 15.0), 3.2, self.horse);
        canvas.line((5.6, 14.0), (8.8, 19.4), 1.5, 0x2c2420);
        canvas.polygon([(-7.0, 5.4), (5.0, 5.4), (4.0, 14.0), (-6.0, 14.0)], self.cloth);
        canvas.line((-6.6, 5.8), (4.6, 5.8), 1.2, self.trim);
    }

    fn carriage(self, canvas: &mut Canvas, stride: f32) {
        canvas.line((-7.0, 5.0), (0.0, 10.0), 2.2, DARK_WOOD);
        canvas.line((9.0, 5.0), (3.0, 14.5), 2.2, DARK_WOOD);
        canvas.line((3.0, 5.0), (3.0, 14.5), 2.4, WOOD);
        canvas.block((-13.0, 3.0), (13.0, 7.0), WOOD);
        canvas.block((-5.0, 2.0), (5.0, 7.0), self.cloth);
        let spoke = math::vec2_from_angle(stride) * 2.8;
        for x in [-9.0, 9.0] {
            canvas.oval((x, 3.0), (4.0, 4.0), 0x38302c);
            canvas.oval((x, 3.0), (3.0, 3.0), DARK_WOOD);
            canvas.line((x - spoke.x, 3.0 - spoke.y), (x + spoke.x, 3.0 + spoke.y), 1.0, WOOD);
        }
    }

    fn commander(self, stride: f32) -> Canvas {
        let mut canvas = Canvas::new((-22.0, -4.0), (16.0, 50.0));
        let (gilded, y) = (Self { metal: GOLD, trim: GOLD, ..self }, 12.0 + stride.abs());
        canvas.line((-5.0, 12.0), (-5.0, 48.0), 1.2, DARK_WOOD);
        canvas.polygon([(-5.0, 47.0), (-21.0, 41.0 + 1.5 * stride), (-5.0, 35.0)], self.cloth);
        canvas.oval((-9.5, 41.0), (2.2, 2.2), GOLD);
        gilded.horse(&mut canvas, stride);
        gilded.upper_body(&mut canvas, Kind::Knight, y);
        canvas.outline();
        canvas.shadow((0.5, 0.0), (12.0, 3.2));
        canvas
    }

    fn fallen(self) -> Canvas {
        let mut canvas = Canvas::new((-12.0, -5.0), (12.0, 6.0));
        canvas.line((2.0, 0.0), (8.5, 1.8), 2.0, 0x3c3030);
        canvas.line((2.0, 0.0), (8.0, -1.8), 2.0, 0x54423a);
        canvas.oval((-1.0, 0.4), (4.6, 3.0), paint(self.cloth).lit(0.65));
        canvas.oval((-7.0, 0.8), (2.8, 2.6), paint(self.metal).lit(0.8));
        canvas.shadow((-1.0, -0.5), (11.0, 4.5));
        canvas
    }

    /// A flag on its pole, this fraction of the way through one wave.
    fn flag(self, phase: f32) -> Canvas {
        let mut canvas = Canvas::new((-12.0, -6.0), (44.0, 84.0));
        canvas.ball((0.0, 1.0), (9.0, 5.0), 0x9a968c);
        canvas.line((0.0, 2.0), (0.0, 79.0), 2.4, DARK_WOOD);
        canvas.ball((0.0, 80.0), (2.6, 2.6), GOLD);
        for strip in 1..40 {
            let x = strip as f32;
            let (sin, cos) = math::sin_cos(x / 5.0 - phase * std::f32::consts::TAU);
            let (y, light) = (64.0 + sin * x / 13.0, 0.92 + 0.16 * cos);
            canvas.block((x, y - 12.0), (x + 1.0, y + 12.0), paint(self.cloth).lit(light));
            let emblem = (8.0 - (x - 18.0).abs()).max(0.0);
            canvas.block(
                (x, y - emblem),
                (x + 1.0, y + emblem),
                paint(self.trim).lit(light).faded(emblem),
            );
        }
        canvas.outline();
        canvas.shadow((1.0, -1.0), (11.0, 5.0));
        canvas
    }
}
