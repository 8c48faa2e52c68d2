//! Deciding where to walk: to an enemy nearby, or to a place in the company's formation.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::aim::{Aim, Target};
use super::grid::Grid;
use super::motion::Motion;
use super::route::Route;
use super::status::Stunned;
use crate::scenes::demos::siege::map::PLOT;
use crate::scenes::demos::siege::troops::Side;

/// How far from its place a soldier will go to fight one who is not in its way.
const LEASH: f32 = 190.0;
/// The radius of the ground ahead that must be free of enemies for a shooter to walk on.
const CAUTION: f32 = 45.0;
/// How near to its place is near enough.
const SLACK: f32 = 6.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct March {
    pub(super) company: NodeId,
    /// From the formation's centre, with x to the front.
    pub(super) place: Vec2,
    pub(super) speed: f32,
}

impl March {
    /// The way to a place in the formation: a unit vector, or zero once there.
    fn towards(&self, place: Vec2, here: Vec2, route: &Route) -> Vec2 {
        if here.distance(place) < SLACK {
            return Vec2::ZERO;
        }
        // The field leads to the formation's centre, so the last stretch is walked straight.
        let straight = (place - here).normalize();
        let last_stretch = 1.3 * self.place.length() + 2.0 * PLOT;
        match route.field.distance(here) {
            Some(distance) if distance > last_stretch => route.field.steer(here, straight),
            _ => straight,
        }
    }

    /// A unit vector, or zero to stand still. Nobody walks on through the enemy, so the armies
    /// meet along a front.
    fn direction(&self, node: &NodeMut, frame: &Frame) -> Vec2 {
        let (Some(route), Some(side)) =
            (frame.behaviour::<Route>(self.company), node.get::<Side>())
        else {
            return Vec2::ZERO;
        };
        let here = node.position();
        let place = route.goal + route.facing.rotate(self.place);
        let onward = self.towards(place, here, route);

        if let Some(aim) = node.get::<Aim>().filter(|aim| aim.arms.is_melee()) {
            let is_fair_game =
                |it: &Target| it.at.distance(place) < LEASH || aim.heading.dot(onward) > 0.3;
            return match aim.target.filter(is_fair_game) {
                Some(target) if target.gap < 0.7 * aim.arms.attack().reach => Vec2::ZERO,
                Some(_) => aim.heading,
                None => onward,
            };
        }
        let ahead =
            || frame.get::<Grid>().within(side.enemy(), here + onward * CAUTION, CAUTION).next();
        if onward != Vec2::ZERO && ahead().is_none() { onward } else { Vec2::ZERO }
    }
}

impl Behaviour for March {
    fn uses(uses: &mut Uses) {
        uses.resource::<Grid>();
        uses.own::<Side>();
        uses.own::<Aim>();
        uses.own::<Stunned>();
        uses.own_mut::<Motion>();
        uses.any::<Route>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let is_stunned = node.get::<Stunned>().is_some();
        let direction = if is_stunned { Vec2::ZERO } else { self.direction(node, frame) };
        if let Some(motion) = node.get_mut::<Motion>() {
            motion.wish = direction * self.speed;
        }
    }
}
