//! Projectiles, sparks, bars and markers.

use frameweave::prelude::*;

use super::atlas::Atlas;
use super::canvas::{Canvas, paint};
use crate::scenes::demos::siege::map::noise;
use crate::scenes::demos::siege::troops::Missile;

pub(crate) struct Effects {
    missiles: [Sprite; Missile::ALL.len()],
    /// A health bar, from nearly empty to full. It is white, to be coloured.
    pub(crate) bar: [Sprite; 12],
    pub(crate) spark: [Sprite; 4],
    pub(crate) flame: [Sprite; 4],
    pub(crate) dust: [Sprite; 6],
    pub(crate) blast: [Sprite; 6],
    pub(crate) ring: Sprite,
    pub(crate) dot: Sprite,
    /// A dark patch, on which a number can be read.
    pub(crate) smudge: Sprite,
}

impl Effects {
    pub(super) fn paint(atlas: &mut Atlas) -> Self {
        Self {
            missiles: Missile::ALL.map(|kind| atlas.add(missile(kind))),
            bar: atlas.add_all(|level| bar((level + 1) as f32 / 12.0)),
            spark: atlas.add_all(|frame| spark(frame as f32 / 4.0)),
            flame: atlas.add_all(|frame| flame(frame as f32 / 4.0)),
            dust: atlas.add_all(|frame| cloud(frame as f32 / 6.0, 22.0, [0xe0d4b8, 0xb8a888])),
            blast: atlas.add_all(|frame| cloud(frame as f32 / 6.0, 42.0, [0xffe890, 0xf06020])),
            ring: atlas.add(ring()),
            dot: atlas.add(dot()),
            smudge: atlas.add(smudge()),
        }
    }

    pub(crate) fn missile(&self, missile: Missile) -> Sprite {
        self.missiles[missile as usize]
    }
}

fn missile(kind: Missile) -> Canvas {
    let mut canvas = Canvas::new((-22.0, -7.0), (7.0, 7.0));
    let trail = |rgb, length: f32| move |point: Vec2| paint(rgb).faded(0.8 + point.x / length);
    match kind {
        Missile::Arrow | Missile::FireArrow => {
            canvas.line((-12.0, 0.0), (0.0, 0.0), 1.0, 0x2c2014);
            canvas.line((-12.0, 0.0), (-10.0, 0.0), 1.2, 0xe0d4b8);
            if kind == Missile::FireArrow {
                canvas.line((-12.0, 0.0), (0.0, 0.0), 3.0, trail(0xff8820, 14.0));
                canvas.oval((0.0, 0.0), (2.0, 1.2), 0xfff0a0);
            }
        }
        Missile::Bolt => {
            canvas.line((-14.0, 0.0), (-5.0, 0.0), 0.9, trail(0xffffff, 18.0));
            canvas.line((-5.0, 0.0), (0.0, 0.0), 1.2, 0x30303c);
        }
        Missile::Stone => {
            canvas.ball((0.0, 0.0), (3.6, 3.2), 0xa8a49c);
            canvas.outline();
        }
        Missile::Firepot => {
            canvas.polygon([(-22.0, 0.0), (0.0, -5.5), (0.0, 5.5)], trail(0xff7020, 30.0));
            canvas.oval((0.0, 0.0), (5.5, 5.5), 0xff9028);
            canvas.oval((0.5, 0.0), (3.5, 3.5), 0xfff0a0);
        }
    }
    canvas.trimmed()
}

fn bar(fraction: f32) -> Canvas {
    let mut canvas = Canvas::new((-5.5, -1.0), (5.5, 1.5));
    canvas.wash(paint(0x181418).faded(0.75));
    canvas.block((-5.0, -0.5), (10.0 * fraction - 5.0, 1.0), 0xffffff);
    canvas
}

/// `age` goes from 0 to 1, here and below.
fn spark(age: f32) -> Canvas {
    let mut canvas = Canvas::new((-6.0, -6.0), (6.0, 6.0));
    for ray in [(1.0, 0.3), (-0.3, 1.0), (-0.9, 0.4), (-0.5, -0.8), (0.6, -0.7)].map(Vec2::from) {
        let (from, to) = (ray * 4.5 * age, ray * (2.2 + 3.5 * age));
        canvas.line(from.into(), to.into(), 1.0 - 0.5 * age, paint(0xfff0b0).faded(1.2 - age));
    }
    canvas
}

fn flame(age: f32) -> Canvas {
    let mut canvas = Canvas::new((-5.0, -4.0), (5.0, 14.0));
    let (y, size) = (5.0 * age, 1.0 - 0.6 * age);
    for (rgb, radius) in [(0xf86818, 3.4 * size), (0xffe070, 1.9 * size)] {
        canvas.oval((0.0, y), (radius, radius), rgb);
        canvas.polygon([(-radius, y), (radius, y), (2.0 * age - 1.0, y + 2.8 * radius)], rgb);
    }
    canvas
}

/// A ragged cloud that grows to `radius` and thins out from its middle.
fn cloud(age: f32, radius: f32, [core, rim]: [u32; 2]) -> Canvas {
    let mut canvas = Canvas::new((-radius, -0.8 * radius), (radius, 0.8 * radius));
    let size = Vec2::new(1.0, 0.8) * radius * (0.45 + 0.55 * age.sqrt());
    canvas.oval((0.0, 0.0), size.into(), |point: Vec2| {
        let out = (point / size).length() + 0.35 * noise(7, point * 5.0 / radius);
        let opacity = (6.0 * (1.05 - out)).min(1.0) * (1.3 - age * (1.9 - out));
        paint(core).mixed(paint(rim), 1.6 * out + age - 0.7).lit(1.0 - 0.3 * age).faded(opacity)
    });
    canvas
}

fn ring() -> Canvas {
    let mut canvas = Canvas::new((-48.0, -48.0), (48.0, 48.0));
    canvas.oval((0.0, 0.0), (47.5, 47.5), |point: Vec2| {
        paint(0xffffff).faded((2.0 * (point.length() - 45.5)).max(0.08))
    });
    canvas
}

fn dot() -> Canvas {
    let mut canvas = Canvas::new((-3.0, -3.0), (3.0, 3.0));
    canvas.oval((0.0, 0.0), (2.4, 2.4), 0xffffff);
    canvas.outline();
    canvas
}

fn smudge() -> Canvas {
    let mut canvas = Canvas::new((-28.0, -11.0), (28.0, 11.0));
    canvas.wash(|point: Vec2| {
        let out = (point.abs() - Vec2::X * 17.0).max(Vec2::ZERO).length();
        paint(0x140c10).faded(0.88 * ((11.0 - out) / 4.0).min(1.0))
    });
    canvas
}
