//! The ground's tiles, and trees.
//!
//! A tile is grass, with one other ground over those of its four corners that have it. Neighbours
//! share corners, so the edges of roads and lakes run on from tile to tile.

use std::f32::consts::TAU;

use frameweave::glam::IVec2;
use frameweave::math;
use frameweave::prelude::*;

use super::atlas::Atlas;
use super::canvas::{Canvas, Paint, paint};
use super::weapons::DARK_WOOD;
use crate::scenes::demos::siege::map::{Ground, noise, random_at};

/// The side of a tile.
pub(crate) const TILE: f32 = 16.0;
const GROUNDS: [Ground; 5] =
    [Ground::Grass, Ground::Wheat, Ground::Dirt, Ground::Paving, Ground::Water];
const VARIANTS: usize = 16;
const ALL_CORNERS: usize = 0b1111;

pub(crate) struct Terrain {
    /// For each ground, the tiles that it covers wholly.
    whole: [[Sprite; VARIANTS]; GROUNDS.len()],
    /// For each ground, a tile for each set of corners.
    edges: [[Sprite; ALL_CORNERS]; GROUNDS.len()],
    pub(crate) trees: [Sprite; 4],
}

impl Terrain {
    pub(super) fn paint(atlas: &mut Atlas) -> Self {
        Self {
            whole: GROUNDS
                .map(|ground| atlas.add_all(|variant| tile(ground, ALL_CORNERS, variant))),
            edges: GROUNDS.map(|ground| atlas.add_all(|corners| tile(ground, corners, 0))),
            trees: atlas.add_all(tree),
        }
    }

    /// The tile with these grounds at its bottom left, bottom right, top left and top right.
    pub(crate) fn tile(&self, corners: [Ground; 4], random: &mut Random) -> Sprite {
        let top = corners.into_iter().fold(Ground::Grass, Ground::max);
        // Paving is laid on dirt, so it covers that too, and no grass shows between them.
        let covers = |ground| ground == top || (top, ground) == (Ground::Paving, Ground::Dirt);
        match (0..4).map(|bit| usize::from(covers(corners[bit])) << bit).sum() {
            ALL_CORNERS => self.whole[top as usize][random.below(VARIANTS)],
            covered => self.edges[top as usize][covered],
        }
    }
}

/// A ground's main colour.
pub(crate) fn color_of(ground: Ground) -> u32 {
    match ground {
        Ground::Grass => 0x6c9a48,
        Ground::Wheat => 0xd0b458,
        Ground::Dirt => 0xa88e64,
        Ground::Paving => 0xa8a498,
        Ground::Water => 0x3c7cb0,
    }
}

fn tile(ground: Ground, corners: usize, variant: usize) -> Canvas {
    let mut canvas = Canvas::new((0.0, 0.0), (TILE, TILE));
    let seed = variant as u64;
    if corners != ALL_CORNERS {
        canvas.wash(|point| texture(Ground::Grass, seed, point));
    }
    canvas.wash(|point: Vec2| {
        let (corner, Vec2 { x, y }) = (|bit: u32| (corners >> bit & 1) as f32, point / TILE);
        let row = |first| corner(first) * (1.0 - x) + corner(first + 1) * x;
        let ragged = 0.07 * math::sin(TAU * (2.0 * x + y)) + 0.05 * math::sin(TAU * (3.0 * y - x));
        let depth = row(0) * (1.0 - y) + row(2) * y + ragged - 0.5;
        let rim = if ground == Ground::Water { 1.35 } else { 0.9 };
        texture(ground, seed, point).lit(if depth < 0.14 { rim } else { 1.0 }).faded(depth * 14.0)
    });
    let mut random = Random::new(seed, ground as u64);
    for mark in 0..3 {
        let (x, y) = (random.range(3.0..13.0), random.range(3.0..12.0));
        match (ground, variant) {
            (Ground::Grass, 1) if mark == 0 => canvas.oval((x, y), (0.8, 0.8), 0xd8dc90),
            (Ground::Grass, 2..7) => {
                canvas.line((x, y), (x - 1.0, y + 2.2), 0.7, 0x54823c);
                canvas.line((x + 0.6, y), (x + 1.4, y + 2.6), 0.7, 0x84b058);
            }
            (Ground::Dirt, 1..4) => canvas.ball((x, y), (1.1, 0.8), 0x988a74),
            (Ground::Water, 1..4) => canvas.line((x - 2.0, y), (x + 2.0, y), 0.6, 0x78b0d4),
            _ => {}
        }
    }
    canvas
}

fn texture(ground: Ground, seed: u64, point: Vec2) -> Paint {
    let grain = noise(seed, point / 2.0) - 0.5;
    let light = match ground {
        Ground::Grass | Ground::Dirt => 1.0 + 0.09 * grain,
        Ground::Wheat => 0.96 + 0.08 * math::sin(point.y * TAU * 3.0 / TILE) + 0.14 * grain,
        Ground::Paving => masonry(seed, point, Vec2::new(TILE / 2.0, TILE / 4.0)),
        Ground::Water => 1.0 + 0.03 * grain,
    };
    paint(color_of(ground)).lit(light)
}

/// The light on a point of staggered stones or shingles of this size, around 1.
pub(super) fn masonry(seed: u64, point: Vec2, stone: Vec2) -> f32 {
    let row = (point.y / stone.y).floor();
    let along = point.x / stone.x + row / 2.0;
    let within = Vec2::new(along - along.floor(), point.y / stone.y - row) * stone;
    let shade = random_at(seed, IVec2::new(along.floor() as i32, row as i32)).range(0.95..1.05);
    if within.min_element() < 0.5 { 0.85 } else { shade }
}

/// Variants 0 and 1 have leaves, and the others needles.
fn tree(variant: usize) -> Canvas {
    let mut canvas = Canvas::new((-25.0, -10.0), (28.0, 62.0));
    let leaves = [0x4c8a38, 0x7c9a34, 0x2c6440, 0x387448][variant];
    canvas.line((0.0, 0.0), (0.0, 20.0), 5.0, DARK_WOOD);
    if variant < 2 {
        let mut random = Random::new(1, variant as u64);
        for (x, y) in
            [(0.0, 42.0), (-10.0, 35.0), (10.0, 34.0), (-12.0, 24.0), (12.0, 23.0), (0.0, 27.0)]
        {
            let radius = random.range(9.5..12.0);
            canvas.ball((x, y), (radius, radius * 0.9), leaves);
        }
    } else {
        for (y, half) in [(9.0, 19.0), (21.0, 15.0), (34.0, 11.0)] {
            let light =
                |point: Vec2| paint(leaves).lit(0.8 + (point.y - y) / 45.0 - point.x / 90.0);
            canvas.polygon([(-half, y), (0.0, y - 3.0), (half, y), (0.0, y + 25.0)], light);
        }
    }
    canvas.outline();
    canvas.shadow((5.0, 0.0), (22.0, 9.0));
    canvas
}
