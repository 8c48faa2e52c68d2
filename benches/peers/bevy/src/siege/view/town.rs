//! The looks of gates, towers and flags.

use bevy::prelude::*;

use super::minimap::{self, Minimap};
use crate::scene::at;
use crate::siege::art::{side_color, z};
use crate::siege::battle::{Flag, Gate, Health, Land, Position, Tower};
use crate::siege::gallery::{Easel, Gallery, Picture};

/// The frames of a flag's wave that are shown in a second.
const FLUTTER: u128 = 9;

/// A child of a flag, in the colour of its holder or of those who contest it.
#[derive(Component)]
pub(super) enum Ring {
    Held,
    Contested,
}

type Structure = Or<(With<Gate>, With<Tower>, With<Flag>)>;

/// All start with a tower's picture. Gates and flags are given their own in each frame.
pub(super) fn dress(
    structures: Query<(Entity, &Position, Has<Flag>), Structure>,
    (gallery, minimap): (Res<Gallery>, Res<Minimap>),
    mut commands: Commands,
) {
    let ring = Picture { size: Vec2::splat(2.0 * Flag::RADIUS), ..gallery.effects.ring };
    for (entity, &Position(place), is_flag) in structures {
        let (mut structure, depth) = (commands.entity(entity), z::standing(place.y));
        structure.insert((gallery.look(gallery.buildings.tower), at(place, depth)));
        if is_flag {
            let on_the_ground = at(Vec2::ZERO, z::MARKS - depth);
            let square = Sprite::sized(Vec2::splat(7.0 * minimap.pixel));
            structure.with_child((gallery.look(ring), on_the_ground, Ring::Held));
            structure.with_child((gallery.look(ring), on_the_ground, Ring::Contested));
            structure.with_child((square, minimap::LAYER, Ring::Held));
        }
    }
}

pub(super) fn gates(
    gates: Query<(&Gate, &Health, Easel, &mut Transform), Changed<Health>>,
    (gallery, map): (Res<Gallery>, Res<Land>),
) {
    for (gate, health, mut easel, mut transform) in gates {
        let (lane, is_wreckage) = (map.layout.lane(gate.lane), health.points == 0);
        let states = gallery.buildings.gates[usize::from(lane.outward.y == 0.0)];
        let state = usize::from(health.fraction() < 0.5) + usize::from(is_wreckage);
        gallery.show(states[state], &mut easel);
        transform.translation.z = if is_wreckage { z::FALLEN } else { z::standing(lane.gate.y) };
    }
}

pub(super) fn flags(flags: Query<(&Flag, Easel)>, (gallery, time): (Res<Gallery>, Res<Time>)) {
    let beat = (time.elapsed().as_millis() * FLUTTER / 1000) as usize;
    for (flag, mut easel) in flags {
        let frames = &gallery.army(flag.holder).flag;
        gallery.show(frames[beat % frames.len()], &mut easel);
    }
}

pub(super) fn rings(
    rings: Query<(&Ring, &ChildOf, &mut Sprite, &mut Transform)>,
    flags: Query<&Flag>,
) -> Result {
    for (ring, child_of, mut sprite, mut transform) in rings {
        let flag = flags.get(child_of.parent())?;
        let (side, scale) = match ring {
            Ring::Held => (flag.holder, 1.0),
            Ring::Contested => (flag.holder.enemy(), flag.danger()),
        };
        sprite.color = side_color(side).0.into();
        transform.set_if_neq(transform.with_scale(Vec3::new(scale, scale, 1.0)));
    }
    Ok(())
}
