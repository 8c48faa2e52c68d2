//! A company's way to its goal, which a background task works out.

use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};

use super::Luck;
use crate::siege::map::{FlowField, Map, ShutGates};

/// The steps after which a route is due. A late one is waited for.
const STEPS: u64 = 12;

#[derive(Component)]
pub(super) struct Route {
    pub(super) goal: Vec2,
    pub(super) facing: Vec2,
    pub(super) field: FlowField,
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    pub(super) facing: Vec2,
}

pub(super) struct Pathfinder {
    pub(super) way: Move,
    pub(super) muster: Vec2,
    pub(super) map: Map,
    pub(super) shut: ShutGates,
}

#[derive(Component)]
pub(super) struct Search {
    task: Task<Route>,
    due: u64,
}

impl Pathfinder {
    pub(super) fn run(self) -> Route {
        let Move { from, to, facing } = self.way;
        let field = FlowField::new(&self.map, self.shut, to, [from, self.muster]);
        Route { goal: to, facing, field }
    }

    pub(super) fn start(self, step: u64) -> Search {
        let task = AsyncComputeTaskPool::get().spawn(async move { self.run() });
        Search { task, due: step + STEPS }
    }
}

pub(super) fn take(
    searches: Query<(Entity, &mut Search, &mut Route)>,
    luck: Res<Luck>,
    mut commands: Commands,
) {
    for (company, mut search, mut route) in searches {
        if search.due == luck.step {
            *route = block_on(&mut search.task);
            commands.entity(company).remove::<Search>();
        }
    }
}
