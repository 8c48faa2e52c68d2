//! The neighbour grid, which a counting sort builds anew as each step begins.

use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;

use super::motion::Position;
use crate::siege::troops::Side;

const CELL: f32 = 32.0;

#[derive(Component, Clone, Copy)]
pub(super) struct Body {
    pub(super) radius: f32,
    /// The index of a soldier's company. A gate has none.
    pub(super) company: Option<u8>,
}

#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) entity: Entity,
    pub(super) at: Vec2,
    pub(super) body: Body,
}

#[derive(Resource)]
pub(super) struct Grid {
    cells: Cells,
    sides: [Layer; 2],
}

#[derive(Clone, Copy)]
struct Cells {
    edge: f32,
    across: u32,
}

/// The bodies of one side.
#[derive(Default)]
struct Layer {
    /// Each with its cell.
    gathered: Vec<(usize, Neighbour)>,
    /// Where each cell starts in `sorted`, and then where the last one ends.
    starts: Vec<u32>,
    sorted: Vec<Neighbour>,
}

impl Cells {
    fn at(self, point: Vec2) -> UVec2 {
        ((point + self.edge) / CELL).as_uvec2().min(UVec2::splat(self.across - 1))
    }

    fn index(self, x: u32, y: u32) -> usize {
        (y * self.across + x) as usize
    }
}

impl Layer {
    fn rebuild(&mut self, cells: Cells, bodies: impl Iterator<Item = Neighbour>) {
        let Self { gathered, starts, sorted } = self;
        gathered.clear();
        starts.clear();
        starts.resize(cells.index(0, cells.across) + 1, 0);
        bodies.for_each(|body| {
            let UVec2 { x, y } = cells.at(body.at);
            starts[cells.index(x, y)] += 1;
            gathered.push((cells.index(x, y), body));
        });
        // Each count becomes its cell's end, and the scatter walks that back to the start.
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        sorted.truncate(gathered.len());
        sorted.extend(gathered[sorted.len()..].iter().map(|&(_, body)| body));
        for &(cell, body) in gathered.iter().rev() {
            starts[cell] -= 1;
            sorted[starts[cell] as usize] = body;
        }
    }
}

impl Grid {
    pub(super) fn new(edge: f32) -> Self {
        Self { cells: Cells { edge, across: (2.0 * edge / CELL) as u32 }, sides: default() }
    }

    /// The bodies of one side whose centres lie within a circle.
    #[inline]
    pub(super) fn within(
        &self,
        side: Side,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = &Neighbour> {
        let (cells, layer) = (self.cells, &self.sides[side as usize]);
        let (low, high) = (cells.at(centre - radius), cells.at(centre + radius));
        let start = move |x, y| layer.starts[cells.index(x, y)] as usize;
        (low.y..high.y + 1)
            .flat_map(move |y| &layer.sorted[start(low.x, y)..start(high.x + 1, y)])
            .filter(move |other| other.at.distance_squared(centre) < radius * radius)
    }
}

/// The neighbour for which `cost` is least.
pub(super) fn least<'a>(
    neighbours: impl Iterator<Item = &'a Neighbour>,
    cost: impl Fn(&Neighbour) -> f32,
) -> Option<&'a Neighbour> {
    let costed = neighbours.map(|neighbour| (cost(neighbour), neighbour));
    costed.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, best)| best)
}

pub(super) fn rebuild(bodies: Query<(Entity, &Body, &Side, &Position)>, mut grid: ResMut<Grid>) {
    let (cells, bodies) = (grid.cells, &bodies);
    let layers = grid.sides.iter_mut().zip(Side::BOTH);
    ComputeTaskPool::get().scope(|scope| {
        for (layer, side) in layers {
            scope.spawn(async move {
                let own = bodies.iter().filter(|(_, _, its, _)| **its == side);
                let own = own.map(|(entity, &body, _, at)| Neighbour { entity, at: at.0, body });
                layer.rebuild(cells, own);
            });
        }
    });
}
