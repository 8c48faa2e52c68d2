//! Gives a look to each of the battle's nodes that has none yet.

use frameweave::prelude::*;

use super::banner::{Banner, Goal, Marker, Tally};
use super::bar::Bar;
use super::figure::{Figure, Grip};
use super::looks::{self, Lookout};
use super::minimap::{self, Minimap};
use super::sparks::{Mourner, Sparks};
use super::town::{Ring, Structure};
use crate::scenes::demos::siege::art::{Art, z};
use crate::scenes::demos::siege::battle::{Commander, Flag, Gate, Soldier, Tower, Weapon};
use crate::scenes::demos::siege::troops::Kind;

/// How far a commander clears the fog.
const SIGHT: f32 = 640.0;

pub(super) fn soldiers(
    mut soldiers: Query<(NodeId, &Soldier, Without<Figure>)>,
    mut weapons: Query<(NodeId, &Weapon, Without<Grip>)>,
    commands: Commands,
) {
    soldiers.for_each(|(node, soldier, ())| {
        commands
            .change(node)
            .behaviour(Figure::new(Some(soldier.kind)))
            .behaviour(Sparks::default());
        let height = if soldier.kind == Kind::Knight { 32.0 } else { 23.0 };
        commands
            .create()
            .cosmetic()
            .under(node)
            .at(Vec2::Y * height)
            .global_z(z::BARS)
            .behaviour(Bar);
    });
    weapons.for_each(|(node, _, ())| {
        commands.change(node).behaviour(Grip);
    });
}

pub(super) fn commanders(
    mut commanders: Query<(NodeId, &Commander, Without<Figure>)>,
    art: Read<Art>,
    commands: Commands,
) {
    commanders.for_each(|(node, &Commander { company, .. }, ())| {
        commands.change(node).behaviour(Figure::new(None));
        commands.change(company).behaviour(Mourner);
        let part = |z| commands.create().cosmetic().global_z(z);
        let label = |size| Label::new("").size(size);
        part(z::PLATES)
            .under(node)
            .at(Vec2::Y * 58.0)
            .label(label(12.0))
            .behaviour(Banner { company });
        part(z::PLATES).under(node).mask(minimap::LAYER).behaviour(Marker { company });
        let sight = art.effects.smudge.size(Vec2::splat(2.0 * SIGHT));
        part(0.0).under(node).mask(looks::SIGHT).sprite(sight).behaviour(Lookout { company });
        part(z::MARKS).under(company).behaviour(Goal);
        part(z::LABELS)
            .sprite(art.effects.smudge)
            .label(label(16.0))
            .behaviour(Tally::new(company));
    });
}

/// The nodes with a `B` that have no look yet.
type Bare<'a, B> = Query<'a, (NodeId, &'static B, Without<Structure>)>;

pub(super) fn town(
    (mut gates, mut towers, mut flags): (Bare<Gate>, Bare<Tower>, Bare<Flag>),
    (art, minimap): (Read<Art>, Read<Minimap>),
    commands: Commands,
) {
    let part = |node, z| commands.create().cosmetic().under(node).global_z(z);
    gates.for_each(|(node, _, ())| {
        commands.change(node).behaviour(Structure::Gate);
        let (translation, scale) = (Vec3::Y * 44.0, Vec3::new(6.0, 2.0, 1.0));
        part(node, z::BARS)
            .transform(Transform { translation, scale, ..Transform::IDENTITY })
            .behaviour(Bar);
    });
    towers.for_each(|(node, _, ())| {
        commands.change(node).behaviour(Structure::Tower);
    });
    flags.for_each(|(node, _, ())| {
        commands.change(node).behaviour(Structure::Flag);
        let ring = art.effects.ring.size(Vec2::splat(2.0 * Flag::RADIUS));
        part(node, z::MARKS).sprite(ring).behaviour(Ring::Held);
        part(node, z::MARKS).sprite(ring).behaviour(Ring::Contested);
        let square = Sprite::solid(Color::WHITE, 7.0 * minimap.pixel);
        part(node, z::BARS).mask(minimap::LAYER).sprite(square).behaviour(Ring::Held);
    });
}
