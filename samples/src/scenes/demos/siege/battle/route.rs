//! A company's way to its goal, which a background task works out.

use std::fmt;

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::company::Move;
use crate::scenes::demos::siege::map::{FlowField, Map, ShutGates};

/// What a company's soldiers steer by. It is on the company's node.
#[derive(Clone, Serialize, Deserialize)]
pub struct Route {
    /// The centre of the formation.
    pub goal: Vec2,
    pub(super) facing: Vec2,
    pub(super) field: FlowField,
}

impl Behaviour for Route {}

impl fmt::Debug for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Route").field("goal", &self.goal).finish_non_exhaustive()
    }
}

/// The task that finds a route, both for the company and for its recruits.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pathfinder {
    pub(super) company: NodeId,
    pub(super) way: Move,
    pub(super) muster: Vec2,
    pub(super) map: Map,
    pub(super) shut: ShutGates,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Found {
    company: NodeId,
    pub(super) route: Route,
}

impl Pathfinder {
    /// The steps after which the route is due. Until then the company keeps to its old one.
    pub(super) const STEPS: u64 = 12;
}

impl StepTask for Pathfinder {
    type Output = Found;

    fn run(&self) -> Found {
        let Move { from, to, facing } = self.way;
        let field = FlowField::new(&self.map, self.shut, to, [from, self.muster]);
        Found { company: self.company, route: Route { goal: to, facing, field } }
    }
}

pub(super) fn take(found: Events<Found>, mut routes: Query<&mut Route>) {
    for Found { company, route } in &found {
        if let Some(old) = routes.get_mut(*company) {
            old.clone_from(route);
        }
    }
}
