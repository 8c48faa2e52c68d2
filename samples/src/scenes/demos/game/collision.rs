//! Bullets against hulls, and against each other over a grid.
//!
//! Each bullet's fate is decided from the same unchanged state, so chunks can run in any order. No
//! job here takes the whole scene: they ask only for the hulls and the transform column.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::bullets::{Bullet, Bullets, Side};
use crate::scenes::setup::{HALF_VIEW, VIEW};

/// The side of a grid cell. It is at least a bullet's width, so whatever a bullet can touch is in
/// the nine cells around it.
const CELL: u32 = 16;
const CELLS: UVec2 = UVec2::new(VIEW.x / CELL, VIEW.y / CELL);

/// Lets the other side's bullets hit a top-level node.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hull {
    /// The side that the node belongs to.
    pub side: Side,
    /// The radius of the circle that can be hit.
    pub radius: f32,
    /// The number of hits that it can still take.
    pub health: u32,
}

impl Behaviour for Hull {}

/// Sent when a hull takes its last hit.
pub(super) struct Destroyed {
    pub(super) node: NodeId,
    pub(super) side: Side,
    pub(super) position: Vec2,
}

/// Sent for a step in which this many of the enemies' bullets were shot down.
pub(super) struct Parried(pub(super) u32);

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Flies,
    Leaves,
    MeetsBullet,
    /// It hits the hull with this index in [`Targets`].
    Hits(u32),
}

struct Target {
    node: NodeId,
    position: Vec2,
    hull: Hull,
}

#[derive(Default)]
pub(super) struct Targets(Vec<Target>);

/// The bullets, grouped by side and then by cell.
#[derive(Default)]
pub(super) struct Grid(Bins);

/// The fate of each bullet in this step, in the order of [`Bullets`].
#[derive(Default)]
pub(super) struct Fates(Vec<Fate>);

impl Grid {
    fn cell(position: Vec2) -> UVec2 {
        ((position + HALF_VIEW) / CELL as f32).as_uvec2().min(CELLS - 1)
    }

    fn group(side: Side, x: u32, y: u32) -> u32 {
        (side as u32 * CELLS.y + y) * CELLS.x + x
    }

    /// The indices of one side's bullets in the nine cells around `position`.
    fn around(&self, position: Vec2, side: Side) -> impl Iterator<Item = &u32> {
        let cell = Self::cell(position);
        let (low, high) = (cell.saturating_sub(UVec2::ONE), (cell + 2).min(CELLS));
        (low.y..high.y).flat_map(move |y| {
            &self.0.order()[self.0.span(Self::group(side, low.x, y)..Self::group(side, high.x, y))]
        })
    }
}

impl Fate {
    fn of(bullet: &Bullet, bullets: &[Bullet], grid: &Grid, targets: &[Target]) -> Self {
        let foe = if bullet.side == Side::Player { Side::Enemy } else { Side::Player };
        let touches = |centre: Vec2, radius: f32| {
            let reach = radius + Bullet::RADIUS;
            bullet.position.distance_squared(centre) < reach * reach
        };
        let hits = |it: &Target| it.hull.side == foe && touches(it.position, it.hull.radius);
        let meets = |&index: &u32| touches(bullets[index as usize].position, Bullet::RADIUS);
        if let Some(target) = targets.iter().position(hits) {
            Self::Hits(target as u32)
        } else if grid.around(bullet.position, foe).any(meets) {
            Self::MeetsBullet
        } else if bullet.position.abs().cmple(HALF_VIEW + Bullet::RADIUS).all() {
            Self::Flies
        } else {
            Self::Leaves
        }
    }
}

pub(super) fn find_targets(
    mut hulls: Query<(NodeId, &Hull, &Transform)>,
    mut targets: Write<Targets>,
) {
    hulls.gather(&mut targets.0, |(node, &hull, transform)| {
        Some(Target { node, hull, position: transform.translation.truncate() })
    });
}

pub(super) fn index(workers: Workers, bullets: Read<Bullets>, mut grid: Write<Grid>) {
    let bullets = bullets.live();
    grid.0.rebuild(workers, bullets.len(), 2 * CELLS.element_product(), |index| {
        let cell = Grid::cell(bullets[index].position);
        Grid::group(bullets[index].side, cell.x, cell.y)
    });
}

pub(super) fn collide(
    workers: Workers,
    bullets: Read<Bullets>,
    grid: Read<Grid>,
    targets: Read<Targets>,
    mut fates: Write<Fates>,
) {
    let (all, grid, targets) = (bullets.live(), &*grid, &targets.0[..]);
    fates.0.resize(all.len(), Fate::Flies);
    workers.for_each((all, &mut fates.0[..]), 1024, |_, (bullets, fates)| {
        for (bullet, fate) in bullets.iter().zip(fates) {
            *fate = Fate::of(bullet, all, grid, targets);
        }
    });
}

/// Removes the spent bullets, and deals their damage.
pub(super) fn resolve(
    fates: Read<Fates>,
    targets: Read<Targets>,
    mut bullets: Write<Bullets>,
    mut hulls: Query<&mut Hull>,
    commands: Commands,
) {
    let mut damage = |&Target { node, position, .. }: &Target| {
        if let Some(hull) = hulls.get_mut(node).filter(|hull| hull.health > 0) {
            hull.health -= 1;
            if hull.health == 0 {
                commands.send(Destroyed { node, side: hull.side, position });
            }
        }
    };
    let (mut fates, mut parried) = (fates.0.iter().copied(), 0);
    bullets.live.retain(|bullet| {
        let fate = fates.next().unwrap_or(Fate::Flies);
        match fate {
            Fate::Hits(target) => damage(&targets.0[target as usize]),
            Fate::MeetsBullet => parried += u32::from(bullet.side == Side::Enemy),
            Fate::Flies | Fate::Leaves => {}
        }
        fate == Fate::Flies
    });
    if parried > 0 {
        commands.send(Parried(parried));
    }
}
