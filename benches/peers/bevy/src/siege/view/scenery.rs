//! The walls, houses, tents and trees.

use bevy::prelude::*;

use super::ground::light;
use crate::math;
use crate::scene::{self, point};
use crate::siege::art::z;
use crate::siege::gallery::{Gallery, Look, Picture};
use crate::siege::map::{Lane, Map, PLOT, Plot, centre_of, random_at};
use crate::siege::troops::Side;

pub(super) fn spawn(world: &mut World, map: &Map, gallery: &Gallery) {
    let props = map.layout.plots().filter_map(|plot| prop(plot, map, gallery));
    let props = props.chain(map.layout.lanes().flat_map(|lane| tents(lane, gallery)));
    world.spawn_batch(props.map(|(at, look)| (look, scene::at(at, z::standing(at.y - 4.0)))));
}

fn prop(plot: IVec2, map: &Map, gallery: &Gallery) -> Option<(Vec2, Look)> {
    let (layout, buildings) = (map.layout, &gallery.buildings);
    let (at, random) = (centre_of(plot), &mut random_at(layout.seed ^ 1, plot));
    let mut any_of = |pictures: &[Picture]| pictures[random.below(pictures.len())];
    let (at, picture) = match map.plot(plot) {
        Plot::Tree => {
            let tree = gallery.tinted(any_of(&gallery.terrain.trees), light(layout, at));
            return Some((at + point(random, Vec2::splat(7.0)), tree));
        }
        Plot::House if plot == IVec2::NEG_ONE => (Vec2::ZERO, buildings.keep),
        Plot::House if layout.house_over(plot) == Some(plot) => {
            (at + PLOT / 2.0, any_of(&buildings.houses))
        }
        Plot::Wall if at.x.abs() == at.y.abs() => (at, buildings.tower),
        Plot::Wall if !layout.lane_near(at).towers().contains(&at) => {
            (at, buildings.walls[usize::from(at.x.abs() > at.y.abs())])
        }
        _ => return None,
    };
    Some((at, gallery.look(picture)))
}

fn tents(lane: Lane, gallery: &Gallery) -> impl Iterator<Item = (Vec2, Look)> {
    let angles = [-1.9, -1.45, -1.0, -0.55, 0.55, 1.0, 1.45, 1.9];
    angles.into_iter().zip(gallery.buildings.tents.iter().cycle()).map(move |(angle, &tent)| {
        let out = lane.outward.rotate(math::vec2_from_angle(angle));
        (lane.muster(Side::Attackers) + out * 125.0, gallery.look(tent))
    })
}
