//! Companies: the groups in which soldiers are led, counted and replaced.

use bevy::prelude::*;

use super::gate::Shut;
use super::route::{Move, Pathfinder};
use super::soldier::Recruit;
use super::{Land, Luck};
use crate::scene::point;
use crate::siege::troops::{Kind, Side};

pub(super) const SPACING: f32 = 18.0;

#[derive(Component, Clone)]
pub(crate) struct Company {
    pub(crate) side: Side,
    pub(crate) index: u8,
    pub(super) size: u32,
    pub(super) files: u32,
    pub(super) lane: u8,
    pub(crate) strength: i32,
    pub(crate) wounds: u32,
    pub(crate) last_wound: Vec2,
}

/// A soldier has died.
#[derive(Message)]
pub(crate) struct Fell {
    pub(crate) company: Entity,
    pub(super) number: u32,
    pub(crate) kind: Kind,
    pub(crate) at: Vec2,
}

/// A commander has chosen a new post.
#[derive(Message)]
pub(super) struct Plan {
    pub(super) company: Entity,
    pub(super) way: Move,
}

impl Company {
    /// The formation's depth and width.
    pub(super) fn extent(&self) -> Vec2 {
        UVec2::new(self.size.div_ceil(self.files), self.files).as_vec2() * SPACING
    }

    pub(super) fn place(&self, number: u32) -> Vec2 {
        let (rank, file) = (number / self.files, number % self.files);
        let stagger = if rank % 2 == 0 { 0.25 } else { 0.75 };
        self.extent() / 2.0 - Vec2::new(rank as f32 + 0.5, file as f32 + stagger) * SPACING
    }

    /// Takes note of a change in a soldier's health.
    pub(super) fn note(&mut self, change: i32, at: Vec2) {
        self.strength += change;
        if change < 0 {
            (self.wounds, self.last_wound) = (self.wounds.wrapping_add(change.unsigned_abs()), at);
        }
    }

    fn muster(&self, map: &Land) -> Vec2 {
        map.layout.lane(self.lane).muster(self.side)
    }
}

pub(super) fn heed(
    mut plans: MessageReader<Plan>,
    companies: Query<&Company>,
    (map, shut, luck): (Res<Land>, Res<Shut>, Res<Luck>),
    mut commands: Commands,
) {
    for &Plan { company: entity, way } in plans.read() {
        let Ok(company) = companies.get(entity) else { continue };
        let (muster, shut) = (company.muster(&map), shut.0.against(company.side));
        let pathfinder = Pathfinder { way, muster, map: map.0.clone(), shut };
        commands.entity(entity).insert(pathfinder.start(luck.step));
    }
}

pub(super) fn replace_fallen(
    mut fallen: MessageReader<Fell>,
    companies: Query<&Company>,
    (map, luck): (Res<Land>, Res<Luck>),
    mut commands: Commands,
) {
    for &Fell { company: entity, number, .. } in fallen.read() {
        let Ok(company) = companies.get(entity) else { continue };
        let random = &mut luck.roll(entity.to_bits() ^ u64::from(number) << 32);
        let at = company.muster(&map) + point(random, Vec2::splat(45.0));
        Recruit { company: entity, number, at, vigour: 1.0 }.spawn(company, random, &mut commands);
    }
}
