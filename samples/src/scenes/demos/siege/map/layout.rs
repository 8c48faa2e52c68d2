//! Where everything is: the walls, lanes, streets, fields, woods and lakes.

use frameweave::glam::IVec2;
use frameweave::prelude::*;

use super::noise::{noise, random_at};
use super::{PLOT, Plot, centre_of};
use crate::scenes::demos::siege::troops::Side;

/// The number of units for which the map has its standard size of 250 by 250 plots.
const STANDARD_UNITS: f32 = 20_000.0;
/// The directions in which the four walls face.
const FACES: [Vec2; 4] = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X];
/// How far from the walls the land is clear of woods and lakes.
const CLEARED: f32 = 760.0;

/// What the ground is covered with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ground {
    Grass,
    Wheat,
    Dirt,
    Paving,
    Water,
}

/// The few numbers from which the whole map follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) seed: u64,
    /// The number of plots from the centre to the map's edge.
    pub(crate) reach: i32,
    /// The number of plots between the centre and a wall.
    inside: i32,
    gates_in_a_wall: u8,
}

/// A road through a gate.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub(crate) index: u8,
    pub(crate) gate: Vec2,
    /// The unit vector that points out of the town.
    pub(crate) outward: Vec2,
    /// How far inside the gate the barracks are.
    depth: f32,
}

impl Lane {
    pub(crate) const GATE_WIDTH: f32 = 4.0 * PLOT;

    /// Where a side's reinforcements arrive.
    pub(crate) fn muster(self, side: Side) -> Vec2 {
        self.gate + self.outward * if side == Side::Attackers { 600.0 } else { -self.depth }
    }

    /// Where the flag stands that a side starts with.
    pub(crate) fn flag(self, side: Side) -> Vec2 {
        self.gate + self.outward * if side == Side::Attackers { 230.0 } else { -180.0 }
    }

    /// Where the towers on each side of the gate stand.
    pub(crate) fn towers(self) -> [Vec2; 2] {
        let aside = self.outward.perp() * (Self::GATE_WIDTH + PLOT) / 2.0;
        [self.gate + aside, self.gate - aside]
    }
}

impl Layout {
    pub(super) fn new(units: usize, seed: u64) -> Self {
        let scale = (units as f32 / STANDARD_UNITS).sqrt().clamp(0.25, 2.0);
        let scaled = |standard: f32| (standard * scale).round() as i32;
        let inside = scaled(64.0);
        // A small map must still have room for the camps.
        let reach = scaled(125.0).max(inside + 26);
        Self { seed, reach, inside, gates_in_a_wall: scaled(4.0) as u8 }
    }

    /// The distance from the centre to the map's edge.
    pub(crate) fn edge(self) -> f32 {
        self.reach as f32 * PLOT
    }

    /// The distance from the centre to the middle of a wall.
    pub(crate) fn wall(self) -> f32 {
        (self.inside as f32 + 0.5) * PLOT
    }

    /// The nearest point that is on the map.
    pub(crate) fn clamp(self, point: Vec2) -> Vec2 {
        let limit = Vec2::splat(self.edge() - PLOT);
        point.clamp(-limit, limit)
    }

    /// Every plot, row by row from the bottom.
    pub(crate) fn plots(self) -> impl Iterator<Item = IVec2> {
        let span = move || -self.reach..self.reach;
        span().flat_map(move |y| span().map(move |x| IVec2::new(x, y)))
    }

    pub(crate) fn lanes(self) -> impl Iterator<Item = Lane> {
        (0..4 * self.gates_in_a_wall).map(move |index| self.lane(index))
    }

    pub(crate) fn lane(self, index: u8) -> Lane {
        let outward = FACES[usize::from(index / self.gates_in_a_wall)];
        let across =
            (f32::from(index % self.gates_in_a_wall) + 0.5) / f32::from(self.gates_in_a_wall);
        let aside = ((2.0 * across - 1.0) * self.inside as f32).round() * PLOT;
        let gate = outward * self.wall() + outward.perp() * aside;
        Lane { index, gate, outward, depth: (self.wall() - 130.0).min(540.0) }
    }

    /// The lane whose gate is nearest, of those in the nearest wall.
    pub(crate) fn lane_near(self, point: Vec2) -> Lane {
        let face = match point.abs() {
            size if size.y >= size.x => 2 * u8::from(point.y > 0.0),
            _ => 1 + 2 * u8::from(point.x < 0.0),
        };
        let across = (FACES[usize::from(face)].perp_dot(point) / self.wall() + 1.0) / 2.0;
        let gate = (across * f32::from(self.gates_in_a_wall)) as u8;
        self.lane(face * self.gates_in_a_wall + gate.min(self.gates_in_a_wall - 1))
    }

    /// The point of the walls that lies this fraction of the way round.
    pub(crate) fn along_walls(self, fraction: f32) -> Vec2 {
        let outward = FACES[(fraction * 4.0) as usize % 4];
        let across = 2.0 * (fraction * 4.0).fract() - 1.0;
        (outward + outward.perp() * across * 0.92) * self.wall()
    }

    /// How far a point is outside the walls. It is negative inside.
    pub(crate) fn beyond_walls(self, point: Vec2) -> f32 {
        point.abs().max_element() - self.wall()
    }

    pub(crate) fn ground(self, point: Vec2) -> Ground {
        let (beyond, lane) = (self.beyond_walls(point), self.lane_near(point));
        let aside = lane.outward.perp_dot(point - lane.gate);
        let rough = self.noise(1, point, 70.0) - 0.5;
        if beyond < PLOT {
            let is_street = aside.abs() < 50.0 || self.is_square(point, lane);
            let is_yard = self.noise(2, point, 190.0) + rough * 0.4 > 0.47;
            return match (is_street, is_yard || beyond > -2.0 * PLOT) {
                (true, _) => Ground::Paving,
                (false, true) => Ground::Dirt,
                (false, false) => Ground::Grass,
            };
        }
        let wilds = ((beyond - CLEARED) / 400.0).clamp(0.0, 1.0);
        let bend = (self.noise(3, point, 600.0) - 0.5) * 420.0 * wilds;
        let is_road = (aside + bend).abs() < 40.0 - 16.0 * wilds + 26.0 * rough;
        let is_near = |place: Vec2, radius: f32| point.distance(place) < radius + 60.0 * rough;
        let is_trodden = is_near(lane.muster(Side::Attackers), 150.0)
            || is_near(lane.flag(Side::Attackers), 80.0);
        if is_road || is_trodden {
            Ground::Dirt
        } else if (self.noise(4, point, 620.0) + rough * 0.06) * wilds > 0.72 {
            Ground::Water
        } else if self.is_farmed(point) {
            Ground::Wheat
        } else {
            Ground::Grass
        }
    }

    pub(super) fn plot(self, plot: IVec2) -> Plot {
        let point = centre_of(plot);
        let (beyond, lane) = (self.beyond_walls(point), self.lane_near(point));
        if beyond.abs() < PLOT / 2.0 {
            let is_gate = point.distance(lane.gate) < Lane::GATE_WIDTH / 2.0;
            return if is_gate { Plot::Gate(lane.index) } else { Plot::Wall };
        }
        if self.house_over(plot).is_some() {
            return Plot::House;
        }
        let woods = match beyond {
            CLEARED.. => 2.6 * (self.noise(5, point, 480.0) - 0.5).max(0.005),
            ..-200.0 => 0.1,
            _ => 0.006,
        };
        match self.ground(point) {
            Ground::Water => Plot::Water,
            Ground::Grass if random_at(self.seed, plot).unit() < woods.min(0.55) => Plot::Tree,
            _ => Plot::Open,
        }
    }

    /// The bottom left plot of the house that covers this one. Houses are two plots wide and deep,
    /// with alleys between them, and thin out towards the walls.
    pub(crate) fn house_over(self, plot: IVec2) -> Option<IVec2> {
        let within = (plot + 1).rem_euclid(IVec2::splat(3));
        let corner = plot - within;
        let centre = (corner + 1).as_vec2() * PLOT;
        let depth = -self.beyond_walls(centre);
        if within.max_element() == 2 || depth < 150.0 {
            return None;
        }
        let lane = self.lane_near(centre);
        let is_in_the_way =
            lane.outward.perp_dot(centre - lane.gate).abs() < 90.0 || self.is_square(centre, lane);
        let is_built = random_at(!self.seed, corner).unit() < (depth / 700.0).min(0.85);
        (corner == IVec2::NEG_ONE || is_built && !is_in_the_way).then_some(corner)
    }

    /// Whether a point lies on a paved square: around the keep, a flag or the barracks.
    fn is_square(self, point: Vec2, lane: Lane) -> bool {
        let is_near = |place: Vec2, radius| point.distance(place) < radius;
        is_near(Vec2::ZERO, 170.0)
            || is_near(lane.flag(Side::Defenders), 135.0)
            || is_near(lane.muster(Side::Defenders), 110.0)
    }

    /// Whether a point lies in one of the fields of wheat, which have strips of grass between them.
    fn is_farmed(self, point: Vec2) -> bool {
        const FIELD: Vec2 = Vec2::new(8.0 * PLOT, 5.0 * PLOT);
        let field = (point / FIELD).floor();
        let centre = (field + 0.5) * FIELD;
        let lane = self.lane_near(centre);
        (330.0..1250.0).contains(&self.beyond_walls(centre))
            && lane.outward.perp_dot(centre - lane.gate).abs() > 280.0
            && (point - field * FIELD).min_element() >= PLOT
            && random_at(self.seed ^ 6, field.as_ivec2()).unit() < 0.45
    }

    /// One of the map's independent layers of noise, with features of about this size.
    pub(crate) fn noise(self, layer: u64, point: Vec2, size: f32) -> f32 {
        noise(self.seed ^ layer << 32, point / size)
    }
}
