//! The commanders, who decide where their companies stand.
//!
//! Each keeps a best post, and in every step weighs it against a few others by the soldiers around
//! them. That visits thousands of bodies, so a commander costs as much as a whole company.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::SECOND;
use super::company::{Company, Dispatch, Move};
use super::flag::Holdings;
use super::grid::Grid;
use super::luck::Luck;
use super::route::Route;
use crate::scenes::demos::siege::map::{Map, ShutGates};
use crate::scenes::setup::point;

/// The steps between two decisions.
pub(super) const DELIBERATION: u32 = 5 * SECOND;
/// The other posts that are weighed in each step.
const CHALLENGERS: usize = 7;
/// How far a company goes in one decision, along each axis.
const STRIDE: f32 = 190.0;
/// The distance within which the whole formation can shoot at an enemy.
const BOWSHOT: f32 = 330.0;
/// By how much a post must be better to be worth the march.
const INERTIA: f32 = 0.25;

/// The leader of a company. Nothing can hurt one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commander {
    /// The company's node.
    pub company: NodeId,
    pub(super) best: Vec2,
    /// The steps until the next decision.
    pub(super) decides_in: u32,
}

/// What a commander knows in one step.
struct Situation<'a> {
    company: &'a Company,
    grid: &'a Grid,
    map: &'a Map,
    /// The flag to win back, or else the one to take.
    objective: Vec2,
}

struct Assessment {
    post: Vec2,
    worth: f32,
    /// The unit vector towards the enemy.
    facing: Vec2,
}

impl Situation<'_> {
    /// A good post has enemies to shoot at but none on top of it, is near the objective but not
    /// out of the company's reach, and leaves other companies their room.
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

impl Behaviour for Commander {
    fn uses(uses: &mut Uses) {
        uses.resource::<Grid>();
        uses.resource::<Map>();
        uses.resource::<Holdings>();
        uses.resource::<Luck>();
        uses.any::<Company>();
        uses.any::<Route>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(company) = frame.behaviour::<Company>(self.company) else { return };
        let Some(route) = frame.behaviour::<Route>(self.company) else { return };
        let (map, side) = (frame.get::<Map>(), company.side);
        let is_safe = frame.get::<Holdings>().holder(company.lane, side) == side;
        let objective =
            map.layout.lane(company.lane).flag(if is_safe { side.enemy() } else { side });
        let situation = Situation { company, grid: frame.get::<Grid>(), map, objective };

        let random = &mut Luck::of(node, frame);
        let challengers = (0..CHALLENGERS).map(|_| route.goal + point(random, Vec2::splat(STRIDE)));
        let best = challengers
            .filter(|&post| map.is_open(post, ShutGates::default()))
            .map(|post| situation.assess(post))
            .fold(
                situation.assess(self.best),
                |best, next| if next.worth > best.worth { next } else { best },
            );
        self.best = best.post;

        self.decides_in -= 1;
        if self.decides_in == 0 {
            self.decides_in = DELIBERATION;
            if best.worth > situation.assess(route.goal).worth + INERTIA {
                let plan = Move { from: node.position(), to: best.post, facing: best.facing };
                frame.commands().post(self.company, Dispatch::Plan(plan));
            }
        } else if company.obeys_for > 0 {
            // Planning starts afresh from wherever the player has sent the company.
            self.best = route.goal;
        }
    }
}
