//! The land and the town. They follow from the seed and the number of units, and never change.
//!
//! The town is a square around the origin. Each gate lies on a [`Lane`], a road from one of the
//! attackers' camps to one of the defenders' barracks. Soldiers move over square [`Plot`]s, and
//! find their way by a [`FlowField`].

mod flow;
mod layout;
mod noise;

use std::sync::Arc;

use frameweave::glam::IVec2;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::troops::Side;
pub(super) use flow::FlowField;
pub(super) use layout::{Ground, Lane, Layout};
pub(super) use noise::{noise, random_at};

/// The side of a plot.
pub(super) const PLOT: f32 = 32.0;

/// What stands on a square of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Plot {
    Open,
    Water,
    Tree,
    /// A quarter of a house.
    House,
    Wall,
    /// A part of the gate of the lane with this index.
    Gate(u8),
}

/// The gates that are shut to the attackers, with a bit for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ShutGates(pub(super) u64);

impl ShutGates {
    /// The gates that stop `side`. The defenders have the keys.
    pub(super) fn against(self, side: Side) -> Self {
        if side == Side::Attackers { self } else { Self(0) }
    }

    fn contains(self, lane: u8) -> bool {
        self.0 >> lane & 1 == 1
    }
}

/// The resource that holds the map. A clone shares its plots, so a task can take one along.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Origin", from = "Origin")]
pub(super) struct Map {
    origin: Origin,
    pub(super) layout: Layout,
    plots: Arc<[Plot]>,
}

/// All that a save needs of a map.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Origin {
    units: usize,
    seed: u64,
}

impl From<Map> for Origin {
    fn from(map: Map) -> Self {
        map.origin
    }
}

impl From<Origin> for Map {
    fn from(Origin { units, seed }: Origin) -> Self {
        Self::new(units, seed)
    }
}

impl Map {
    pub(super) fn new(units: usize, seed: u64) -> Self {
        let layout = Layout::new(units, seed);
        let plots = layout.plots().map(|plot| layout.plot(plot)).collect();
        Self { origin: Origin { units, seed }, layout, plots }
    }

    /// What stands on a plot. Beyond the map's edge is water.
    pub(super) fn plot(&self, plot: IVec2) -> Plot {
        let side = 2 * self.layout.reach;
        let IVec2 { x, y } = plot + self.layout.reach;
        let is_inside = (0..side).contains(&x) && (0..side).contains(&y);
        if is_inside { self.plots[(y * side + x) as usize] } else { Plot::Water }
    }

    pub(super) fn is_open(&self, point: Vec2, shut: ShutGates) -> bool {
        match self.plot(plot_at(point)) {
            Plot::Open => true,
            Plot::Gate(lane) => !shut.contains(lane),
            Plot::Water | Plot::Tree | Plot::House | Plot::Wall => false,
        }
    }

    /// Whether nothing but gates stands between two points.
    pub(super) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let samples = (from.distance(to) / (PLOT / 2.0)) as u32 + 1;
        let point = |sample| from.lerp(to, sample as f32 / samples as f32);
        (1..samples).all(|sample| self.is_open(point(sample), ShutGates(0)))
    }
}

pub(super) fn plot_at(point: Vec2) -> IVec2 {
    (point / PLOT).floor().as_ivec2()
}

pub(super) fn centre_of(plot: IVec2) -> Vec2 {
    (plot.as_vec2() + 0.5) * PLOT
}
