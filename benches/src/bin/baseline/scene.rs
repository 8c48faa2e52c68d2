//! The scenes, laid out with the same random numbers as the samples.

use std::f32::consts::TAU;

use clap::ValueEnum;
use frameweave::{Random, math};
use glam::Vec2;

use crate::nodes::{Motion, Mover, Nodes, ROOT, Twig};
use crate::order::Textures;
use crate::view::HALF_VIEW;

/// The number of nodes in a tree of five levels, with four children for each node.
pub(crate) const TREE: usize = 341;
const BRANCH: f32 = 12.0;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Scene {
    Swarm,
    Ysort,
    Forest,
}

impl Scene {
    pub(crate) fn build(self, count: usize) -> Nodes {
        match self {
            Self::Swarm => {
                let (positions, movers) = movers(count);
                let mut nodes = Nodes::new(positions, Motion::Fly(movers));
                let layers: Vec<_> = (0..count).map(|index| (index % 4) as u8).collect();
                nodes.global_z = layers.iter().map(|&layer| layer.into()).collect();
                nodes.textures = Textures::Each(layers);
                nodes
            }
            Self::Ysort => {
                let (positions, movers) = movers(count);
                Nodes::new(positions, Motion::Walk(movers))
            }
            Self::Forest => {
                let mut planted = Vec::with_capacity(count);
                for first in (0..count).step_by(TREE) {
                    grow(&mut planted, first, TREE.min(count - first), 0, ROOT);
                }
                let (positions, twigs) = planted.into_iter().unzip();
                Nodes::new(positions, Motion::Spin(twigs))
            }
        }
    }
}

fn movers(count: usize) -> (Vec<Vec2>, Vec<Mover>) {
    let mover = |index| {
        let random = &mut Random::new(0, index);
        let position = point(random);
        let velocity = math::vec2_from_angle(random.range(0.0..TAU)) * random.range(20.0..120.0);
        (position, Mover { velocity, spin: random.range(-3.0..3.0) })
    };
    (0..count as u64).map(mover).unzip()
}

/// Adds node `index` of the tree that starts at `first`, and its descendants. `index` counts level
/// by level, as the sample spawns. The array is depth first, so that its order is the draw order.
fn grow(planted: &mut Vec<(Vec2, Twig)>, first: usize, size: usize, index: usize, parent: u32) {
    let random = &mut Random::new(0, (first + index) as u64);
    let side = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][index % 4];
    let position = if parent == ROOT { point(random) } else { side * BRANCH };
    let node = planted.len() as u32;
    planted.push((position, Twig { parent, spin: random.range(-2.0..2.0) }));
    for child in 4 * index + 1..size.min(4 * index + 5) {
        grow(planted, first, size, child, node);
    }
}

fn point(random: &mut Random) -> Vec2 {
    Vec2::new(random.range(-1.0..1.0), random.range(-1.0..1.0)) * HALF_VIEW
}
