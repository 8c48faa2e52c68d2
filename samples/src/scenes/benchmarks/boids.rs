//! `boids`: flocking. A job gathers the boids into a grid, and each boid then steers by it.

use frameweave::prelude::*;

use crate::scenes::setup::{HALF_VIEW, Setup, direction, point};

/// The average number of boids in a cell. A boid sees one cell far, so its work is the same at any
/// node count.
const PER_CELL: f32 = 7.0;
const SLOWEST: f32 = 30.0;
const FASTEST: f32 = 80.0;

#[derive(Clone, Copy)]
struct Boid {
    position: Vec2,
    velocity: Vec2,
}

struct Grid {
    cells: Cells,
    bins: Bins,
    /// A copy of the flock, in the order of its nodes.
    flock: Vec<Boid>,
    /// The same, sorted by cell, so that neighbours are adjacent in memory.
    boids: Vec<Boid>,
}

#[derive(Clone, Copy)]
struct Cells {
    side: f32,
    count: UVec2,
}

impl Cells {
    fn at(self, position: Vec2) -> UVec2 {
        ((position + HALF_VIEW) / self.side).as_uvec2().min(self.count - 1)
    }
}

impl Grid {
    fn rebuild(&mut self, workers: Workers) {
        let (cells, flock) = (self.cells, &self.flock);
        self.bins.rebuild(workers, flock.len(), cells.count.element_product(), |index| {
            let cell = cells.at(flock[index].position);
            cell.y * cells.count.x + cell.x
        });
        workers.for_each((&mut self.boids[..], self.bins.order()), 4096, |_, (boids, order)| {
            boids.iter_mut().zip(order).for_each(|(boid, &index)| *boid = flock[index as usize]);
        });
    }

    /// The boids in the nine cells around `position`, as one slice for each row of cells.
    fn around(&self, position: Vec2) -> impl Iterator<Item = &[Boid]> {
        let (cell, count) = (self.cells.at(position), self.cells.count);
        let (low, high) = (cell.saturating_sub(UVec2::ONE), (cell + 2).min(count));
        (low.y..high.y)
            .map(move |y| &self.boids[self.bins.span(y * count.x + low.x..y * count.x + high.x)])
    }

    /// The sum of the three flocking rules: alignment, cohesion and separation.
    fn acceleration(&self, boid: Boid) -> Vec2 {
        let sight = self.cells.side;
        let (mut seen, mut heading, mut centre, mut away) =
            (0.0_f32, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        for row in self.around(boid.position) {
            for other in row {
                let offset = (other.position - boid.position) / sight;
                let squared = offset.length_squared();
                let weight = f32::from(squared < 1.0);
                seen += weight;
                heading += (other.velocity - boid.velocity) * weight;
                centre += offset * weight;
                away -= offset * (weight / (squared + 0.02));
            }
        }
        (heading * 5.0 + centre * 120.0) / seen.max(1.0) + away * 6.0
    }
}

fn index(workers: Workers, mut boids: Query<&Boid>, mut grid: Write<Grid>) {
    boids.gather(&mut grid.flock, |&boid| Some(boid));
    grid.rebuild(workers);
}

impl Behaviour for Boid {
    const TOUCHES: Columns = Columns::TRANSFORM;

    fn uses(uses: &mut Uses) {
        uses.resource::<Grid>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let delta = frame.time().delta();
        let velocity = self.velocity + frame.get::<Grid>().acceleration(*self) * delta;
        self.velocity = velocity.normalize_or(Vec2::X) * velocity.length().clamp(SLOWEST, FASTEST);
        let from_corner = self.position + self.velocity * delta + HALF_VIEW;
        self.position = from_corner.rem_euclid(HALF_VIEW * 2.0) - HALF_VIEW;
        node.set_position(self.position);
    }
}

pub(crate) fn boids(app: &mut App, setup: &mut Setup) -> Result<()> {
    let sprite = setup.dot(app, 0x90e0ef)?;
    let hatch = |index| {
        let random = &mut setup.random(index);
        Boid { position: point(random, HALF_VIEW), velocity: direction(random) * SLOWEST }
    };
    let boids: Vec<_> = (0..setup.nodes).map(hatch).collect();
    let field = HALF_VIEW * 2.0;
    let side = (field.element_product() * PER_CELL / setup.nodes.max(1) as f32).sqrt();
    let cells = Cells { side, count: (field / side).ceil().as_uvec2() };

    app.scene_mut().spawn_many(boids.len(), |index, node| {
        node.at(boids[index].position).sprite(sprite).behaviour(boids[index])
    })?;
    app.insert(Grid { cells, bins: Bins::default(), flock: Vec::new(), boids });
    app.add_job(Phase::PreUpdate, "grid", index)
}
