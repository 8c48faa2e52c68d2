//! Flow fields: the cost of the way to one goal, from every plot of a part of the map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use frameweave::glam::IVec2;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Map, Plot, ShutGates, centre_of, plot_at};

/// How many plots a field reaches beyond the points that it must cover. A gate is never further.
const MARGIN: i32 = 18;
const UNREACHED: u16 = u16::MAX;
/// The cost of a straight move. One across a corner costs one more.
const STRAIGHT: u16 = 2;
/// What a shut gate adds. An army takes a breach that is near, and otherwise breaks in.
const SHUT_GATE: u16 = 40;

/// Clones share their costs, so a snapshot does not copy them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "SavedField", from = "SavedField")]
pub(crate) struct FlowField {
    corner: IVec2,
    size: IVec2,
    costs: Arc<[u16]>,
}

#[derive(Serialize, Deserialize)]
struct SavedField([i32; 2], [i32; 2], Vec<u16>);

impl From<FlowField> for SavedField {
    fn from(FlowField { corner, size, costs }: FlowField) -> Self {
        Self(corner.into(), size.into(), costs.to_vec())
    }
}

impl From<SavedField> for FlowField {
    fn from(SavedField(corner, size, costs): SavedField) -> Self {
        Self { corner: corner.into(), size: size.into(), costs: costs.into() }
    }
}

impl FlowField {
    /// Searches outwards from `goal` by Dijkstra's algorithm, far enough to cover `starts`.
    pub(crate) fn new(map: &Map, shut: ShutGates, goal: Vec2, starts: [Vec2; 2]) -> Self {
        let corner = plot_at(starts.into_iter().fold(goal, Vec2::min)) - MARGIN;
        let size = plot_at(starts.into_iter().fold(goal, Vec2::max)) + MARGIN + 1 - corner;
        let mut field = Self { corner, size, costs: Arc::default() };
        let mut costs = vec![UNREACHED; size.element_product() as usize];

        let toll = |plot| match map.plot(plot) {
            Plot::Gate(lane) if shut.contains(lane) => Some(SHUT_GATE),
            Plot::Gate(_) | Plot::Open => Some(0),
            Plot::Water | Plot::Tree | Plot::House | Plot::Wall => None,
        };
        let lower = |plot, cost, costs: &mut [u16], frontier: &mut Frontier| {
            if let Some(index) = field.index(plot).filter(|&index| cost < costs[index]) {
                costs[index] = cost;
                frontier.push(Reverse((cost, plot.into())));
            }
        };
        let mut frontier = BinaryHeap::new();
        lower(plot_at(goal), 0, &mut costs, &mut frontier);
        while let Some(Reverse((cost, plot))) = frontier.pop() {
            let plot = IVec2::from(plot);
            if field.index(plot).is_some_and(|index| cost > costs[index]) {
                continue;
            }
            for (next, length) in moves(plot, |plot| toll(plot).is_some()) {
                let cost = cost.saturating_add(length + toll(next).unwrap_or(0));
                lower(next, cost, &mut costs, &mut frontier);
            }
        }
        field.costs = costs.into();
        field
    }

    /// About how far it is to walk from a point to the goal, if the field knows a way.
    pub(crate) fn distance(&self, point: Vec2) -> Option<f32> {
        let cost = self.cost(plot_at(point));
        (cost != UNREACHED).then(|| f32::from(cost / STRAIGHT) * super::PLOT)
    }

    /// The direction in which to walk from `point`. That is the unit vector `wish` wherever it leads
    /// towards the goal, so that a company keeps its shape on open ground.
    pub(crate) fn steer(&self, point: Vec2, wish: Vec2) -> Vec2 {
        let here = plot_at(point);
        let ahead = plot_at(centre_of(here) + wish * super::PLOT);
        let options = || moves(here, |plot| self.cost(plot) != UNREACHED).map(|(plot, _)| plot);
        if self.cost(ahead) < self.cost(here) && options().any(|plot| plot == ahead) {
            return wish;
        }
        let best = options().min_by_key(|&plot| self.cost(plot));
        best.map_or(wish, |plot| (centre_of(plot) - point).normalize_or(wish))
    }

    fn index(&self, plot: IVec2) -> Option<usize> {
        let IVec2 { x, y } = plot - self.corner;
        let is_inside = (0..self.size.x).contains(&x) && (0..self.size.y).contains(&y);
        is_inside.then(|| (y * self.size.x + x) as usize)
    }

    fn cost(&self, plot: IVec2) -> u16 {
        self.index(plot).map_or(UNREACHED, |index| self.costs[index])
    }
}

/// The plots still to be searched from, cheapest first.
type Frontier = BinaryHeap<Reverse<(u16, [i32; 2])>>;

/// The open neighbours of a plot, each with the move's length. No move cuts a blocked corner.
fn moves(from: IVec2, is_open: impl Fn(IVec2) -> bool) -> impl Iterator<Item = (IVec2, u16)> {
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().flat_map(move |side| {
        let (straight, across) = (from + side, from + side + side.perp());
        let can_go = is_open(straight);
        let can_cut = can_go && is_open(from + side.perp()) && is_open(across);
        let straight = can_go.then_some((straight, STRAIGHT));
        straight.into_iter().chain(can_cut.then_some((across, STRAIGHT + 1)))
    })
}
