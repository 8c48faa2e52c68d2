//! `boids`: flocking in two wide jobs over plain vectors, with no serial pass.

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

/// The boids, in the order of their nodes.
struct Flock(Vec<Boid>);

struct Grid {
    cells: Cells,
    bins: Bins,
    /// A copy of the flock, sorted by cell. Neighbours are adjacent in memory, and the copy stays
    /// unchanged while `steer` writes the flock.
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
    fn rebuild(&mut self, workers: Workers, flock: &[Boid]) {
        let cells = self.cells;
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

fn index(workers: Workers, flock: Read<Flock>, mut grid: Write<Grid>) {
    grid.rebuild(workers, &flock.0);
}

fn steer(workers: Workers, time: Read<Time>, grid: Read<Grid>, mut flock: Write<Flock>) {
    let (delta, grid) = (time.delta(), &*grid);
    workers.for_each(&mut flock.0[..], 512, |_, boids| {
        for boid in boids {
            let velocity = boid.velocity + grid.acceleration(*boid) * delta;
            let speed = velocity.length().clamp(SLOWEST, FASTEST);
            boid.velocity = velocity.normalize_or(Vec2::X) * speed;
            let from_corner = boid.position + boid.velocity * delta + HALF_VIEW;
            boid.position = from_corner.rem_euclid(HALF_VIEW * 2.0) - HALF_VIEW;
        }
    });
}

/// Moves a node to the position of the boid with this index.
struct Follow(usize);

impl Behaviour for Follow {
    const TOUCHES: Columns = Columns::TRANSFORM;

    fn uses(uses: &mut Uses) {
        uses.resource::<Flock>();
    }

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.set_position(frame.get::<Flock>().0[self.0].position);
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

    app.insert(Flock(boids.clone()));
    for (index, boid) in boids.iter().enumerate() {
        app.scene_mut().spawn().at(boid.position).sprite(sprite).behaviour(Follow(index));
    }
    app.insert(Grid { cells, bins: Bins::default(), boids });
    app.add_job(Phase::PreUpdate, "grid", index)?;
    app.add_job(Phase::PreUpdate, "steer", steer)
}
