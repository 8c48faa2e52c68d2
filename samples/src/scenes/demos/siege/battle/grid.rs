//! The neighbour grid, which is built anew as each step begins.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use crate::scenes::demos::siege::troops::Side;

const CELL: f32 = 32.0;

/// Puts a node in the grid, where it can be aimed at and hit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Body {
    pub(super) radius: f32,
    /// The index of a soldier's company. A gate has none.
    pub company: Option<u8>,
}

impl Behaviour for Body {}

/// A body, as it stood when the step began.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) node: NodeId,
    pub(super) at: Vec2,
    pub(super) side: Side,
    pub(super) body: Body,
}

pub(super) struct Grid {
    cells: Cells,
    gathered: Vec<Neighbour>,
    bins: Bins,
    /// Sorted by side and then by cell, so that each row of a search is one slice.
    pub(super) sorted: Vec<Neighbour>,
}

#[derive(Clone, Copy)]
struct Cells {
    /// The distance from the map's centre to its edge.
    edge: f32,
    across: u32,
}

impl Cells {
    fn at(self, point: Vec2) -> UVec2 {
        ((point + self.edge) / CELL).as_uvec2().min(UVec2::splat(self.across - 1))
    }

    fn bin(self, side: Side, x: u32, y: u32) -> u32 {
        (side as u32 * self.across + y) * self.across + x
    }
}

impl Grid {
    pub(super) fn new(edge: f32) -> Self {
        let cells = Cells { edge, across: (2.0 * edge / CELL) as u32 };
        Self { cells, gathered: Vec::new(), bins: Bins::default(), sorted: Vec::new() }
    }

    /// The bodies of one side whose centres lie within a circle.
    pub(super) fn within(
        &self,
        side: Side,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = &Neighbour> {
        let cells = self.cells;
        let (low, high) = (cells.at(centre - radius), cells.at(centre + radius));
        let row =
            move |y| self.bins.span(cells.bin(side, low.x, y)..cells.bin(side, high.x + 1, y));
        (low.y..high.y + 1)
            .flat_map(move |y| &self.sorted[row(y)])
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

pub(super) fn rebuild(
    mut bodies: Query<(NodeId, &Body, &Side, &Transform)>,
    mut grid: Write<Grid>,
    workers: Workers,
) {
    let Grid { cells, gathered, bins, sorted } = &mut *grid;
    bodies.gather(gathered, |(node, &body, &side, transform)| {
        Some(Neighbour { node, at: transform.translation.truncate(), side, body })
    });
    bins.rebuild(workers, gathered.len(), 2 * cells.across * cells.across, |index| {
        let Neighbour { at, side, .. } = gathered[index];
        let cell = cells.at(at);
        cells.bin(side, cell.x, cell.y)
    });
    sorted.truncate(gathered.len());
    sorted.extend_from_slice(&gathered[sorted.len()..]);
    workers.for_each((&mut sorted[..], bins.order()), 1024, |_, (sorted, order)| {
        sorted.iter_mut().zip(order).for_each(|(slot, &index)| *slot = gathered[index as usize]);
    });
}
