//! The commanders, who weigh a few posts for their companies in every step.

use bevy::prelude::*;

use super::company::{Company, Plan};
use super::flag::Holdings;
use super::grid::Grid;
use super::outbox::Outbox;
use super::route::{Move, Route};
use super::{Land, Luck, Position, SECOND, batches};
use crate::scene::point;
use crate::siege::map::{Map, ShutGates};

pub(super) const DELIBERATION: u32 = 5 * SECOND;
const CHALLENGERS: usize = 7;
const STRIDE: f32 = 190.0;
const BOWSHOT: f32 = 330.0;
const INERTIA: f32 = 0.25;

#[derive(Component)]
pub(crate) struct Commander {
    pub(crate) company: Entity,
    pub(super) best: Vec2,
    pub(super) decides_in: u32,
}

struct Situation<'a> {
    company: &'a Company,
    grid: &'a Grid,
    map: &'a Map,
    objective: Vec2,
}

struct Assessment {
    post: Vec2,
    worth: f32,
    facing: Vec2,
}

impl Situation<'_> {
    fn assess(&self, post: Vec2) -> Assessment {
        let Company { side, index, size, .. } = *self.company;
        let radius = 0.33 * self.company.extent().element_sum();
        let (mut targets, mut assailants, mut threat) = (0.0, 0.0, Vec2::ZERO);
        for enemy in self.grid.within(side.enemy(), post, BOWSHOT) {
            let (direction, distance) = (enemy.at - post).normalize_and_length();
            targets += 1.0;
            assailants += f32::from(distance < radius);
            threat += direction * (BOWSHOT - distance);
        }
        let (mut at_hand, mut in_the_way) = (0.0, 0.0);
        for friend in self.grid.within(side, post, radius + STRIDE) {
            let is_own = friend.body.company == Some(index);
            at_hand += f32::from(is_own);
            in_the_way += f32::from(!is_own && friend.at.distance(post) < radius);
        }

        let share = |count: f32| count / size.max(1) as f32;
        let is_astride_a_wall = self.map.layout.beyond_walls(post).abs() < 70.0;
        let worth = 5.0 * share(3.0 * targets).min(1.0) + 4.0 * share(1.4 * at_hand).min(1.0)
            - 2.0 * share(assailants)
            - 4.0 * share(in_the_way)
            - post.distance(self.objective) / 130.0
            - f32::from(is_astride_a_wall);
        let facing =
            threat.try_normalize().unwrap_or((self.objective - post).normalize_or(Vec2::Y));
        Assessment { post, worth, facing }
    }
}

pub(super) fn plan(
    mut commanders: Query<(Entity, &mut Commander, &Position)>,
    companies: Query<(&Company, &Route)>,
    (grid, map, holdings, luck): (Res<Grid>, Res<Land>, Res<Holdings>, Res<Luck>),
    mut plans: Outbox<Plan>,
) {
    let commanders = commanders.par_iter_mut().batching_strategy(batches());
    commanders.for_each(|(entity, mut commander, here)| {
        let Ok((company, route)) = companies.get(commander.company) else { return };
        let Company { side, lane, .. } = *company;
        let is_safe = holdings.holder(lane, side) == side;
        let objective = map.layout.lane(lane).flag(if is_safe { side.enemy() } else { side });
        let situation = Situation { company, grid: &grid, map: &map, objective };

        let random = &mut luck.of(entity);
        let better = |best: Assessment, next: Assessment| match next.worth > best.worth {
            true => next,
            false => best,
        };
        let best = (0..CHALLENGERS)
            .map(|_| route.goal + point(random, Vec2::splat(STRIDE)))
            .filter(|&post| map.is_open(post, ShutGates::default()))
            .map(|post| situation.assess(post))
            .fold(situation.assess(commander.best), better);
        commander.best = best.post;

        commander.decides_in -= 1;
        if commander.decides_in == 0 {
            commander.decides_in = DELIBERATION;
            if best.worth > situation.assess(route.goal).worth + INERTIA {
                let way = Move { from: here.0, to: best.post, facing: best.facing };
                plans.post(Plan { company: commander.company, way });
            }
        }
    });
    plans.send();
}
