//! A soldier's entities, and its reports to its company.

use bevy::prelude::*;

use super::grid::Body;
use super::healer::Healer;
use super::march::March;
use super::{Aim, Company, Fell, Health, Motion, Position, weapon};
use crate::random::Random;
use crate::siege::troops::Kind;

#[derive(Component)]
pub(crate) struct Soldier {
    pub(crate) kind: Kind,
    company: Entity,
    number: u32,
    /// The health that its company knows of.
    reported: i32,
}

pub(super) struct Recruit {
    pub(super) company: Entity,
    pub(super) number: u32,
    pub(super) at: Vec2,
    pub(super) vigour: f32,
}

impl Recruit {
    pub(super) fn spawn(self, company: &Company, random: &mut Random, commands: &mut Commands) {
        let Self { number, at, vigour, .. } = self;
        let kind = Kind::in_company(number, company.size);
        let build = kind.build();
        let mut soldier = commands.spawn((
            Position(at),
            company.side,
            Body { radius: build.radius, company: Some(company.index) },
            Health { points: (build.health as f32 * vigour).ceil() as i32, most: build.health },
            Soldier { kind, company: self.company, number, reported: 0 },
            Aim::new(build.arms),
            March { company: self.company, place: company.place(number), speed: build.speed },
            Motion::new(build.radius),
            children![weapon::bundle(build.arms, build.hand, random)],
        ));
        if kind == Kind::Monk {
            soldier.insert(Healer);
        }
    }
}

pub(super) fn report(
    mut soldiers: Query<(Entity, &mut Soldier, &Health, &Position), Changed<Health>>,
    mut companies: Query<&mut Company>,
    mut fallen: MessageWriter<Fell>,
    mut commands: Commands,
) {
    soldiers.iter_mut().for_each(|(entity, mut soldier, health, &Position(at))| {
        let Soldier { kind, company, number, reported } = *soldier;
        if let Ok(mut company) = companies.get_mut(company) {
            company.note(health.points - reported, at);
        }
        soldier.reported = health.points;
        if health.points == 0 {
            fallen.write(Fell { company, number, kind, at });
            commands.entity(entity).despawn();
        }
    });
}
