//! Deciding where to walk: to an enemy nearby, or to a place in the company's formation.

use bevy::prelude::*;

use super::aim::{Aim, Target};
use super::grid::Grid;
use super::route::Route;
use super::{Motion, Position, Stunned, batches};
use crate::siege::map::PLOT;
use crate::siege::troops::Side;

const LEASH: f32 = 190.0;
const CAUTION: f32 = 45.0;
const SLACK: f32 = 6.0;

#[derive(Component)]
pub(super) struct March {
    pub(super) company: Entity,
    pub(super) place: Vec2,
    pub(super) speed: f32,
}

impl March {
    fn towards(&self, place: Vec2, here: Vec2, route: &Route) -> Vec2 {
        if here.distance(place) < SLACK {
            return Vec2::ZERO;
        }
        let straight = (place - here).normalize();
        let last_stretch = 1.3 * self.place.length() + 2.0 * PLOT;
        match route.field.distance(here) {
            Some(distance) if distance > last_stretch => route.field.steer(here, straight),
            _ => straight,
        }
    }

    fn direction(
        &self,
        (here, side, aim): (Vec2, Side, Option<&Aim>),
        route: &Route,
        grid: &Grid,
    ) -> Vec2 {
        let place = route.goal + route.facing.rotate(self.place);
        let onward = self.towards(place, here, route);
        if let Some(aim) = aim.filter(|aim| aim.arms.is_melee()) {
            let is_fair_game =
                |it: &Target| it.at.distance(place) < LEASH || aim.heading.dot(onward) > 0.3;
            return match aim.target.filter(is_fair_game) {
                Some(target) if target.gap < 0.7 * aim.arms.attack().reach => Vec2::ZERO,
                Some(_) => aim.heading,
                None => onward,
            };
        }
        let ahead = || grid.within(side.enemy(), here + onward * CAUTION, CAUTION).next();
        if onward != Vec2::ZERO && ahead().is_none() { onward } else { Vec2::ZERO }
    }
}

pub(super) fn decide(
    mut marchers: Query<(&March, &mut Motion, &Position, &Side, Option<&Aim>, Has<Stunned>)>,
    routes: Query<&Route>,
    grid: Res<Grid>,
) {
    let marchers = marchers.par_iter_mut().batching_strategy(batches());
    marchers.for_each(|(march, mut motion, here, &side, aim, is_stunned)| {
        motion.wish = match routes.get(march.company) {
            Ok(route) if !is_stunned => {
                march.direction((here.0, side, aim), route, &grid) * march.speed
            }
            _ => Vec2::ZERO,
        };
    });
}
