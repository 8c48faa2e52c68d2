//! Finding a target, and keeping track of it.

use bevy::prelude::*;

use super::grid::{Body, Grid, Neighbour, least};
use super::{Land, Luck, Motion, Position, batches};
use crate::random::Random;
use crate::siege::map::Map;
use crate::siege::troops::{Arms, Side};

const MELEE_SIGHT: f32 = 110.0;

#[derive(Component)]
pub(crate) struct Aim {
    pub(super) arms: Arms,
    pub(super) target: Option<Target>,
    pub(crate) heading: Vec2,
    patience: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) entity: Entity,
    pub(super) at: Vec2,
    pub(super) gap: f32,
}

impl Aim {
    pub(super) fn new(arms: Arms) -> Self {
        Self { arms, target: None, heading: Vec2::X, patience: 0 }
    }

    fn search(
        &self,
        here: Vec2,
        side: Side,
        random: &mut Random,
        (grid, map): (&Grid, &Map),
    ) -> Option<Entity> {
        let enemies = |sight| grid.within(side.enemy(), here, sight);
        let found = if self.arms.is_melee() {
            least(enemies(MELEE_SIGHT), |enemy| enemy.at.distance(here) - enemy.body.radius)
                .filter(|enemy| map.is_clear(here, enemy.at))
        } else {
            let for_gate = if self.arms == Arms::Sling { 0.0 } else { f32::MAX };
            let draw = random.bits();
            let lot = |enemy: &Neighbour| Random::new(draw, enemy.entity.to_bits()).unit();
            least(enemies(self.arms.attack().reach), |enemy| match enemy.body.company {
                Some(_) => lot(enemy) * enemy.at.distance_squared(here),
                None => for_gate,
            })
        };
        found.map(|enemy| enemy.entity)
    }
}

pub(super) fn track(
    mut aimers: Query<(Entity, &mut Aim, &Side, &Position, Option<&Motion>)>,
    bodies: Query<(&Body, &Position)>,
    (grid, map, luck): (Res<Grid>, Res<Land>, Res<Luck>),
) {
    let aimers = aimers.par_iter_mut().batching_strategy(batches());
    aimers.for_each(|(entity, aim, &side, &Position(here), motion)| {
        let locate = |entity| {
            let (body, &Position(at)) = bodies.get(entity).ok()?;
            Some(Target { entity, at, gap: here.distance(at) - body.radius })
        };

        let aim = aim.into_inner();
        let had_target = aim.target.is_some();
        aim.target = aim.target.and_then(|target| locate(target.entity));
        if aim.patience == 0 || had_target && aim.target.is_none() {
            let random = &mut luck.of(entity);
            aim.target = aim.search(here, side, random, (&grid, &map)).and_then(locate);
            aim.patience = 10 + random.below(if aim.target.is_some() { 70 } else { 20 }) as u32;
        }
        aim.patience -= 1;

        let walking = motion.map_or(Vec2::ZERO, |motion| motion.wish);
        let facing = aim.target.map_or(walking, |target| target.at - here);
        aim.heading = facing.normalize_or(aim.heading);
    });
}
