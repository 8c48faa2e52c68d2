//! Deciding where to walk: to an enemy nearby, or to a place in the company's formation.

use frameweave::prelude::*;

use super::aim::Aim;
use super::motion::Motion;
use super::route::Route;
use super::status::Stunned;
use crate::scenes::demos::siege::map::PLOT;

/// How far from its place a soldier will go to fight.
const LEASH: f32 = 190.0;
/// How near to its place is near enough.
const SLACK: f32 = 6.0;

pub(super) struct March {
    pub(super) company: NodeId,
    /// From the formation's centre, with x to the front.
    pub(super) place: Vec2,
    pub(super) speed: f32,
}

impl March {
    /// A unit vector, or zero to stand still.
    fn direction(&self, here: Vec2, route: &Route, aim: Option<&Aim>) -> Vec2 {
        let place = route.goal + route.facing.rotate(self.place);
        if let Some(aim) = aim.filter(|aim| aim.arms.is_melee())
            && let Some(target) = aim.target.filter(|target| target.at.distance(place) < LEASH)
        {
            return if target.gap > 0.7 * aim.arms.attack().reach {
                aim.heading
            } else {
                Vec2::ZERO
            };
        }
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
}

impl Behaviour for March {
    fn uses(uses: &mut Uses) {
        uses.own::<Aim>();
        uses.own::<Stunned>();
        uses.own_mut::<Motion>();
        uses.any::<Route>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let direction = match (frame.behaviour::<Route>(self.company), node.get::<Stunned>()) {
            (Some(route), None) => self.direction(node.position(), route, node.get::<Aim>()),
            _ => Vec2::ZERO,
        };
        if let Some(motion) = node.get_mut::<Motion>() {
            motion.wish = direction * self.speed;
        }
    }
}
