//! Health bars. Each is a child of a soldier or a gate, and shows while that is hurt.

use bevy::prelude::*;

use super::layer;
use crate::scene::at;
use crate::siege::art::side_color;
use crate::siege::battle::{Health, Soldier};
use crate::siege::gallery::{Easel, Gallery, Picture};
use crate::siege::troops::{Kind, Side};

/// Names its entity's bar, so that only a change of health costs a visit to that.
#[derive(Component)]
pub(super) struct HasBar(Entity);

fn appearance(health: &Health, gallery: &Gallery) -> (Picture, Visibility) {
    let levels = &gallery.effects.bar;
    let level = levels[(health.fraction() * (levels.len() - 1) as f32) as usize];
    let is_hurt = health.points > 0 && health.fraction() < 0.6;
    (level, if is_hurt { Visibility::Inherited } else { Visibility::Hidden })
}

pub(super) fn dress(
    owners: Query<(Entity, &Health, &Side, Option<&Soldier>), Without<HasBar>>,
    gallery: Res<Gallery>,
    mut commands: Commands,
) {
    for (owner, health, &side, soldier) in owners {
        let above = |height| at(Vec2::Y * height, layer::BARS);
        let place = match soldier.map(|soldier| soldier.kind) {
            Some(Kind::Knight) => above(32.0),
            Some(_) => above(23.0),
            None => above(44.0).with_scale(Vec3::new(6.0, 2.0, 1.0)),
        };
        let (level, visibility) = appearance(health, &gallery);
        let look = gallery.tinted(level, side_color(side).0);
        let bar = commands.spawn((look, place, visibility, ChildOf(owner))).id();
        commands.entity(owner).insert(HasBar(bar));
    }
}

pub(super) fn fill(
    owners: Query<(&Health, &HasBar), Changed<Health>>,
    mut bars: Query<(Easel, &mut Visibility)>,
    gallery: Res<Gallery>,
) {
    owners.iter().for_each(|(health, &HasBar(bar))| {
        let Ok((mut easel, mut shown)) = bars.get_mut(bar) else { return };
        let (level, visibility) = appearance(health, &gallery);
        gallery.show(level, &mut easel);
        shown.set_if_neq(visibility);
    });
}
