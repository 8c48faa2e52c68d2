//! What shows a company as a whole: its strength, its losses and its dot on the minimap.

use bevy::prelude::*;

use super::camera::View;
use super::label::{label, write};
use super::layer;
use super::minimap::{self, Minimap};
use crate::random::Random;
use crate::scene::at;
use crate::siege::art::side_color;
use crate::siege::battle::{Commander, Company};
use crate::siege::gallery::{Gallery, Picture, hex};
use crate::siege::troops::Side;

/// The seconds for which a number floats.
const FLOAT: f32 = 1.1;

/// The plate over a commander.
#[derive(Component)]
pub(super) struct Banner {
    company: Entity,
    label: Entity,
}

/// A number that floats up from a wound.
#[derive(Component)]
pub(super) struct Tally {
    company: Entity,
    label: Entity,
    wounds_before: u32,
    origin: Vec2,
    /// From 0 to 1.
    age: f32,
}

pub(super) fn dress(
    commanders: Query<(Entity, &Commander, &Side)>,
    (gallery, minimap): (Res<Gallery>, Res<Minimap>),
    mut commands: Commands,
) {
    let dot = Picture { size: Vec2::splat(6.0 * minimap.pixel), ..gallery.effects.dot };
    for (commander, &Commander { company, .. }, &side) in commanders {
        let (color, above) = (side_color(side).0, |height| at(Vec2::Y * height, layer::PLATES));
        let marker = (gallery.tinted(dot, color), above(0.0), minimap::LAYER);
        commands.entity(commander).with_child(marker);

        let text = commands.spawn(label(12.0, LinearRgba::WHITE)).id();
        let dark = (color * hex(0x707070).red).with_alpha(1.0);
        let plate = Sprite::from_color(dark, Vec2::new(70.0, 16.0));
        let banner = Banner { company, label: text };
        commands.spawn((banner, plate, above(58.0), ChildOf(commander))).add_child(text);

        let text = commands.spawn(label(16.0, hex(0xfff4c0))).id();
        let age = Random::new(0, company.to_bits()).unit();
        let tally = Tally { company, label: text, wounds_before: 0, origin: Vec2::NAN, age };
        commands.spawn((tally, gallery.look(gallery.effects.smudge))).add_child(text);
    }
}

pub(super) fn banners(
    banners: Query<(&Banner, &mut Transform)>,
    mut labels: Query<&mut Text2d>,
    companies: Query<&Company>,
    view: Res<View>,
) -> Result {
    for (banner, mut transform) in banners {
        let Company { index, strength, .. } = companies.get(banner.company)?;
        transform.scale = view.label_scale(2.5);
        // Bevy's own font has only ASCII.
        write(labels.get_mut(banner.label)?, format!("{} : {strength}", index + 1));
    }
    Ok(())
}

pub(super) fn tallies(
    tallies: Query<(&mut Tally, &mut Transform, &mut Sprite, &mut Visibility)>,
    mut labels: Query<(&mut Text2d, &mut TextColor)>,
    companies: Query<&Company>,
    (view, time): (Res<View>, Res<Time>),
) -> Result {
    for (mut tally, mut transform, mut smudge, mut visibility) in tallies {
        let company = companies.get(tally.company)?;
        tally.age += time.delta_secs() / FLOAT;
        if tally.age >= 1.0 || tally.origin.is_nan() {
            (tally.age, tally.origin, tally.wounds_before) =
                (tally.age.fract(), company.last_wound, company.wounds);
        }
        let wounds = company.wounds.wrapping_sub(tally.wounds_before);
        visibility.set_if_neq(if wounds > 0 { Visibility::Inherited } else { Visibility::Hidden });
        if wounds == 0 {
            continue;
        }

        let place = tally.origin + Vec2::Y * (24.0 + 40.0 * tally.age);
        *transform = at(place, layer::LABELS).with_scale(view.label_scale(1.3));
        let (text, mut color) = labels.get_mut(tally.label)?;
        let alpha = (4.0 * (1.0 - tally.age)).min(1.0);
        smudge.color.set_alpha(alpha);
        color.0.set_alpha(alpha);
        write(text, format!("-{wounds}"));
    }
    Ok(())
}
