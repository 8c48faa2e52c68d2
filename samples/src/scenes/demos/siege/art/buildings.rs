//! The town's buildings and the attackers' tents. Each has its origin in the middle of its plots.

use frameweave::prelude::*;

use super::atlas::Atlas;
use super::canvas::{Canvas, Ink, paint};
use super::terrain::masonry;
use super::weapons::{DARK_WOOD, WOOD};

const STONE: u32 = 0xb4b0a8;
const DARK: u32 = 0x2c2428;
const WALL_HEIGHT: f32 = 24.0;

pub(crate) struct Buildings {
    /// A plot of a wall that runs across the screen, and one of a wall that runs up it.
    pub(crate) walls: [Sprite; 2],
    /// For the same two walls: a gate that is whole, battered and broken.
    pub(crate) gates: [[Sprite; 3]; 2],
    pub(crate) tower: Sprite,
    pub(crate) keep: Sprite,
    pub(crate) houses: [Sprite; 6],
    pub(crate) tents: [Sprite; 2],
}

impl Buildings {
    /// How far above the ground a tower's platform is.
    pub(crate) const TOWER_HEIGHT: f32 = 50.0;

    pub(super) fn paint(atlas: &mut Atlas) -> Self {
        Self {
            tents: atlas.add_all(tent),
            walls: [atlas.add(wall_across()), atlas.add(wall_up())],
            gates: [Vec2::X, Vec2::Y].map(|along| atlas.add_all(|state| gate(along, state))),
            tower: atlas.add(tower()),
            houses: atlas.add_all(house),
            keep: atlas.add(keep()),
        }
    }
}

fn stones(light: f32) -> impl Ink {
    move |point| paint(STONE).lit(light * masonry(0, point, Vec2::new(8.0, 5.0)))
}

/// Stones on a round wall of this radius, lit from the left.
fn round_stones(x: f32, radius: f32) -> impl Ink {
    move |point: Vec2| {
        let turn = (point.x - x) / radius;
        stones(0.84 - 0.16 * turn - 0.14 * turn * turn).at(point)
    }
}

fn merlon(canvas: &mut Canvas, x: f32, y: f32) {
    canvas.block((x - 2.5, y), (x + 2.5, y + 4.0), paint(STONE).lit(0.8));
    canvas.block((x - 2.5, y + 4.0), (x + 2.5, y + 7.5), paint(STONE).lit(1.2));
}

fn wall_across() -> Canvas {
    let mut canvas = Canvas::new((-16.0, -24.0), (16.0, 44.0));
    let (front, back) = (WALL_HEIGHT - 16.0, WALL_HEIGHT + 12.0);
    canvas.wash(|point: Vec2| {
        paint(0x101020).faded((point.y + 24.0) / 16.0 * f32::from(point.y < 0.0))
    });
    canvas.block((-17.0, -16.0), (17.0, front), stones(0.72));
    canvas.block((-17.0, front), (17.0, back), stones(1.0));
    canvas.block((-17.0, back - 4.0), (17.0, back), paint(STONE).lit(0.7));
    for x in [-12.0, -4.0, 4.0, 12.0] {
        merlon(&mut canvas, x, back - 2.0);
        merlon(&mut canvas, x, front - 1.0);
    }
    canvas
}

fn wall_up() -> Canvas {
    let mut canvas = Canvas::new((-16.0, -16.0), (28.0, 44.0));
    let (front, back) = (WALL_HEIGHT - 16.0, WALL_HEIGHT + 16.0);
    canvas.block((16.0, -16.0), (28.0, 16.0), |point: Vec2| {
        paint(0x101020).faded((28.0 - point.x) / 20.0)
    });
    canvas.block((-16.0, -16.0), (16.0, front), stones(0.72));
    canvas.block((-16.0, front), (16.0, back), stones(0.55));
    canvas.block((-10.5, front), (11.5, back), stones(1.0));
    for y in [0.0, 10.7, 21.3] {
        merlon(&mut canvas, -13.0, front + y);
        merlon(&mut canvas, 13.0, front + y);
    }
    canvas
}

/// A row of pointed stakes. State 1 has lost some of their tops, and state 2 is only wreckage.
fn gate(along: Vec2, state: usize) -> Canvas {
    let half = along * 64.0 + 18.0;
    let mut canvas = Canvas::new((-half.x, -half.y), (half.x, half.y + 30.0));
    let mut random = Random::new(2, state as u64);
    let rows: &[f32] = if along == Vec2::X { &[0.0] } else { &[-7.0, 0.0, 7.0] };
    for (stake, row) in (-9..=9).rev().flat_map(|stake| rows.iter().map(move |row| (stake, row))) {
        let Vec2 { x, y } = along * 6.6 * stake as f32 + Vec2::new(*row, -6.0);
        let wood = paint(WOOD).lit(random.range(0.7..1.0));
        if state == 2 {
            let end = Vec2::new(x + random.range(-9.0..9.0), y + random.range(-7.0..7.0));
            if random.below(2 * rows.len()) == 0 {
                canvas.line((x, y), end.into(), 3.0, wood);
            }
            continue;
        }
        let top = y + if state == 1 { random.range(10.0..30.0) } else { 30.0 };
        let corners = [(x - 3.2, y), (x + 3.2, y), (x + 3.2, top), (x, top + 6.0), (x - 3.2, top)];
        canvas.polygon(corners, |point: Vec2| {
            wood.lit(0.75 + (point.y - top + 12.0).max(0.0) / 30.0 - (point.x - x) / 20.0)
        });
        canvas.block((x - 3.3, y + 6.0), (x + 3.3, y + 8.5), 0x484450);
    }
    canvas.outline();
    canvas.trimmed()
}

/// A round tower with its foot at (`x`, `y`).
fn turret(canvas: &mut Canvas, (x, y): (f32, f32), radius: f32, height: f32) {
    canvas.oval((x, y), (radius, radius * 0.7), round_stones(x, radius));
    canvas.block((x - radius, y), (x + radius, y + height), round_stones(x, radius));
    canvas.line((x - 3.0, y + height * 0.1), (x - 3.0, y + height * 0.3), 2.4, DARK);
}

fn tower() -> Canvas {
    let mut canvas = Canvas::new((-28.0, -26.0), (40.0, 76.0));
    let top = Buildings::TOWER_HEIGHT;
    turret(&mut canvas, (0.0, -4.0), 22.0, top);
    canvas.oval((0.0, top - 5.0), (25.0, 18.0), paint(STONE).lit(0.6));
    canvas.oval((0.0, top), (25.0, 18.0), STONE);
    canvas.oval((0.0, top), (19.5, 13.5), |point| {
        paint(WOOD).lit(0.8 * masonry(1, point, Vec2::new(40.0, 4.0)))
    });
    for step in 0..12 {
        let place = frameweave::math::vec2_from_angle(step as f32 * std::f32::consts::TAU / 12.0);
        merlon(&mut canvas, 22.0 * place.x, top - 2.0 + 15.5 * place.y);
    }
    canvas.outline();
    canvas.shadow((8.0, -6.0), (32.0, 20.0));
    canvas
}

fn keep() -> Canvas {
    let mut canvas = Canvas::new((-56.0, -48.0), (70.0, 160.0));
    let spire = |canvas: &mut Canvas, (x, y): (f32, f32), radius: f32, height: f32| {
        turret(canvas, (x, y), radius, height);
        let (eaves, half) = (y + height, radius + 3.0);
        let slates = |point: Vec2| {
            paint(0x3c68b8).lit(masonry(2, point, Vec2::splat(4.0)) - (point.x - x) / half / 4.0)
        };
        canvas.polygon(
            [(x - half, eaves), (x, eaves - 5.0), (x + half, eaves), (x, eaves + 2.4 * half)],
            slates,
        );
    };
    spire(&mut canvas, (0.0, 10.0), 20.0, 90.0);
    canvas.block((-34.0, -32.0), (34.0, 28.0), stones(0.78));
    canvas.block((-34.0, 28.0), (34.0, 46.0), stones(1.0));
    (-3..=3).for_each(|index| merlon(&mut canvas, 8.0 * index as f32, 27.0));
    canvas.line((0.0, -23.0), (0.0, -10.0), 18.0, DARK);
    canvas.block((-7.0, 4.0), (7.0, 23.0), 0x2f74e0);
    spire(&mut canvas, (-36.0, -26.0), 13.0, 74.0);
    spire(&mut canvas, (36.0, -26.0), 13.0, 74.0);
    canvas.outline();
    canvas.shadow((10.0, -22.0), (60.0, 26.0));
    canvas
}

/// A timbered house. Even variants show their eaves to the street, and odd ones their gable.
fn house(variant: usize) -> Canvas {
    let mut canvas = Canvas::new((-36.0, -38.0), (46.0, 56.0));
    let roof = [0xb8603c, 0xc4a458, 0x6c7484, 0xa04c38, 0xb89850, 0x80604c][variant];
    let plaster = [0xe8dcc0, 0xdcc8a0, 0xd8d4cc][variant % 3];
    let shingles =
        |light: f32| move |point| paint(roof).lit(light * masonry(3, point, Vec2::new(5.0, 4.0)));
    canvas.block((-29.0, -30.0), (29.0, 0.0), plaster);
    canvas.block((-29.0, -30.0), (29.0, -25.0), stones(0.75));
    for x in [-28.0, -9.0, 9.0, 28.0] {
        canvas.line((x, -24.0), (x, 0.0), 1.8, DARK_WOOD);
    }
    canvas.block((-5.0, -30.0), (5.0, -13.0), DARK_WOOD);
    for x in [-18.5, 18.5] {
        canvas.block((x - 4.0, -20.0), (x + 4.0, -11.0), DARK);
        canvas.block((x - 3.0, -19.0), (x + 3.0, -12.0), 0xf0c868);
        canvas.line((x, -19.0), (x, -12.0), 0.8, DARK);
    }
    if variant.is_multiple_of(2) {
        canvas.block((-29.0, -8.0), (29.0, -4.0), paint(DARK).faded(0.35));
        canvas.polygon([(-33.0, -5.0), (33.0, -5.0), (29.0, 27.0), (-29.0, 27.0)], shingles(1.0));
        canvas.polygon([(-29.0, 27.0), (29.0, 27.0), (31.0, 40.0), (-31.0, 40.0)], shingles(0.72));
        canvas.line((-29.0, 27.0), (29.0, 27.0), 2.0, paint(roof).lit(1.2));
    } else {
        canvas.polygon([(-29.0, -4.0), (29.0, -4.0), (0.0, 17.0)], plaster);
        canvas.line((-28.0, -4.0), (28.0, -4.0), 1.8, DARK_WOOD);
        canvas.line((0.0, -4.0), (0.0, 14.0), 1.8, DARK_WOOD);
        canvas.polygon([(-33.0, -7.0), (0.0, 15.0), (0.0, 53.0), (-33.0, 31.0)], shingles(1.08));
        canvas.polygon([(0.0, 15.0), (33.0, -7.0), (33.0, 31.0), (0.0, 53.0)], shingles(0.74));
    }
    canvas.block((13.0, 26.0), (21.0, 42.0), stones(0.85));
    canvas.block((14.0, 39.0), (20.0, 41.5), DARK);
    canvas.outline();
    canvas.shadow((8.0, -14.0), (38.0, 24.0));
    canvas
}

fn tent(variant: usize) -> Canvas {
    let mut canvas = Canvas::new((-26.0, -14.0), (32.0, 42.0));
    let cloths = [0xc83428, [0xe8dcc0, 0x4a3434][variant]];
    let stripes = |point: Vec2| {
        let across = point.x / (35.0 - point.y.max(8.0));
        paint(cloths[(across * 4.0 + 8.5) as usize % 2])
            .lit(0.95 - across / 4.0 - 0.15 * f32::from(point.y < 8.0))
    };
    canvas.line((0.0, 30.0), (0.0, 40.0), 1.2, DARK_WOOD);
    canvas.polygon(
        [(-22.0, -5.0), (0.0, -9.0), (22.0, -5.0), (21.0, 9.0), (0.0, 34.0), (-21.0, 9.0)],
        stripes,
    );
    canvas.polygon([(-6.0, -8.0), (6.0, -8.0), (0.0, 9.0)], DARK);
    canvas.outline();
    canvas.shadow((5.0, -3.0), (27.0, 11.0));
    canvas
}
