//! What never moves: the ground's tiles, and the walls, houses, tents and trees on it.

use frameweave::glam::IVec2;
use frameweave::prelude::*;

use crate::scenes::demos::siege::art::{Art, TILE, z};
use crate::scenes::demos::siege::map::{Layout, Map, PLOT, Plot, centre_of, random_at};
use crate::scenes::demos::siege::troops::Side;
use crate::scenes::setup::point;

pub(super) fn spawn(scene: &mut Scene, map: &Map, art: &Art, skin: MaterialId) -> Result<()> {
    tiles(scene, map.layout, art)?;
    let props: Vec<_> = map
        .layout
        .plots()
        .filter_map(|plot| prop(plot, map, art))
        .chain(tents(map.layout, art))
        .collect();
    scene.spawn_many(props.len(), |index, node| {
        let (at, sprite) = props[index];
        // What is drawn from its middle is sorted by a point nearer to its front.
        node.cosmetic().at(at).sprite(sprite.material(skin)).global_z(z::standing(at.y - 4.0))
    })
}

fn tiles(scene: &mut Scene, layout: Layout, art: &Art) -> Result<()> {
    let across = (2.0 * layout.edge() / TILE) as usize;
    let ground = scene.spawn_cosmetic().id();
    scene.spawn_many(across * across, |index, node| {
        let tile = IVec2::new((index % across) as i32, (index / across) as i32);
        let at = tile.as_vec2() * TILE - layout.edge();
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|corner| layout.ground(at + corner * TILE));
        let sprite = art.terrain.tile(corners, &mut random_at(layout.seed, tile));
        node.under(ground).at(at).sprite(sprite.color(light(layout, at))).global_z(z::GROUND)
    })
}

/// Broad patches of warmer and darker ground, which hide that the tiles repeat.
pub(super) fn light(layout: Layout, at: Vec2) -> Color {
    let (shade, warmth) = (0.78 + 0.22 * layout.noise(8, at, 330.0), layout.noise(9, at, 770.0));
    Color::from_linear([
        shade * (0.9 + 0.1 * warmth),
        0.94 * shade,
        shade * (1.0 - 0.2 * warmth),
        1.0,
    ])
}

/// The sprite that stands on a plot, and where.
fn prop(plot: IVec2, map: &Map, art: &Art) -> Option<(Vec2, Sprite)> {
    let (layout, buildings) = (map.layout, &art.buildings);
    let (at, random) = (centre_of(plot), &mut random_at(layout.seed ^ 1, plot));
    let mut any_of = |sprites: &[Sprite]| sprites[random.below(sprites.len())];
    match map.plot(plot) {
        Plot::Tree => {
            let tree = any_of(&art.terrain.trees).color(light(layout, at));
            Some((at + point(random, Vec2::splat(7.0)), tree))
        }
        Plot::House if plot == IVec2::NEG_ONE => Some((Vec2::ZERO, buildings.keep)),
        Plot::House if layout.house_over(plot) == Some(plot) => {
            Some((at + PLOT / 2.0, any_of(&buildings.houses)))
        }
        Plot::Wall if at.x.abs() == at.y.abs() => Some((at, buildings.tower)),
        // The towers beside the gates belong to the battle, and draw themselves.
        Plot::Wall if layout.lane_near(at).towers().contains(&at) => None,
        Plot::Wall => Some((at, buildings.walls[usize::from(at.x.abs() > at.y.abs())])),
        _ => None,
    }
}

/// A half circle of tents behind each of the places where attackers arrive.
fn tents(layout: Layout, art: &Art) -> impl Iterator<Item = (Vec2, Sprite)> {
    layout.lanes().flat_map(move |lane| {
        [-1.9, -1.45, -1.0, -0.55, 0.55, 1.0, 1.45, 1.9].into_iter().enumerate().map(
            move |(index, angle)| {
                let out = lane.outward.rotate(frameweave::math::vec2_from_angle(angle));
                (lane.muster(Side::Attackers) + out * 125.0, art.buildings.tents[index % 2])
            },
        )
    })
}
