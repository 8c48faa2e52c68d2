//! The grid through which particles feel each other. It wraps round at its edges.
//!
//! Each pass reads a cell's neighbours and writes only that cell, so no pass needs a lock.

use std::array::from_fn;

use frameweave::prelude::*;

use super::{CHUNK, Particle, Stirring};

/// The average number of particles in a cell.
const PER_CELL: f32 = 32.0;
/// The pressure for each unit of density. It is the square of the speed of sound, in cells a
/// second.
const STIFFNESS: f32 = 450.0;
/// The extra pressure between different liquids, as a fraction. It keeps them from mixing.
const AVERSION: f32 = 0.12;
const CORNERS: [UVec2; 4] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
const CELL_CHUNK: usize = 256;

/// The mass and momentum of the particles near a grid point.
#[derive(Clone, Copy, Default)]
struct Matter {
    /// One component for each liquid.
    mass: Vec3,
    momentum: Vec2,
}

/// The mean velocity at a grid point, and the force on the particles near it.
#[derive(Clone, Copy, Default)]
struct Effect {
    flow: Vec2,
    /// One force for each liquid.
    forces: [Vec2; 3],
}

pub(super) struct Grid {
    size: UVec2,
    bins: Bins,
    /// A copy of the particles, sorted by cell.
    sorted: Vec<Particle>,
    /// What the particles of each cell contribute to its four corners.
    shares: Vec<[Matter; 4]>,
    matter: Vec<Matter>,
    effects: Vec<Effect>,
}

impl Grid {
    /// The grid's size in cells. It has the view's aspect ratio.
    pub(super) fn size_for(particles: usize) -> UVec2 {
        let rows = (particles as f32 / PER_CELL * 9.0 / 16.0).sqrt().max(9.0);
        Vec2::new(rows * 16.0 / 9.0, rows).round().as_uvec2()
    }

    pub(super) fn new(sorted: Vec<Particle>) -> Self {
        let size = Self::size_for(sorted.len());
        let cells = size.element_product() as usize;
        Self {
            size,
            bins: Bins::default(),
            sorted,
            shares: vec![Default::default(); cells],
            matter: vec![Matter::default(); cells],
            effects: vec![Effect::default(); cells],
        }
    }

    pub(super) fn sorted(&self) -> &[Particle] {
        &self.sorted
    }

    pub(super) fn sort(&mut self, workers: Workers, particles: &[Particle]) {
        let size = self.size;
        self.bins.rebuild(workers, particles.len(), size.element_product(), |particle| {
            index(locate(particles[particle].position, size).0, size) as u32
        });
        workers.for_each((&mut self.sorted[..], self.bins.order()), CHUNK, |_, (sorted, order)| {
            sorted.iter_mut().zip(order).for_each(|(to, &from)| *to = particles[from as usize]);
        });
    }

    pub(super) fn find_forces(&mut self, workers: Workers, stirring: &Stirring) {
        let Self { size, ref bins, ref sorted, .. } = *self;
        fill(workers, &mut self.shares, size, |cell| {
            let (cell, mut shares) = (index(cell, size) as u32, [Matter::default(); 4]);
            for particle in &sorted[bins.span(cell..cell + 1)] {
                for (share, weight) in shares.iter_mut().zip(locate(particle.position, size).1) {
                    share.mass[particle.liquid.into()] += weight;
                    share.momentum += particle.velocity * weight;
                }
            }
            shares
        });
        fill(workers, &mut self.matter, size, |point| {
            let shares: [Matter; 4] =
                from_fn(|corner| self.shares[index(point + size - CORNERS[corner], size)][corner]);
            Matter {
                mass: shares.iter().map(|share| share.mass).sum(),
                momentum: shares.iter().map(|share| share.momentum).sum(),
            }
        });
        fill(workers, &mut self.effects, size, |point| {
            let pressure = |point| {
                let density = self.matter[index(point, size)].mass / PER_CELL;
                (density.element_sum() * (1.0 + AVERSION) - density * AVERSION) * STIFFNESS
            };
            let [x, y] = UVec2::AXES.map(|to| pressure(point + size - to) - pressure(point + to));
            let Matter { mass, momentum } = self.matter[index(point, size)];
            let flow = momentum / mass.element_sum().max(f32::EPSILON);
            let stir = stirring.force(point.as_vec2(), flow);
            // Dense liquid has more inertia. That also keeps pressure waves slow enough for the
            // time step to be stable.
            let inertia = 2.0 * (mass.element_sum() / PER_CELL).max(1.0);
            Effect {
                flow,
                forces: from_fn(|liquid| Vec2::new(x[liquid], y[liquid]) / inertia + stir),
            }
        });
    }

    /// The mean velocity around a particle, and the force on it.
    #[inline]
    pub(super) fn felt_by(&self, particle: Particle) -> (Vec2, Vec2) {
        let (cell, weights) = locate(particle.position, self.size);
        let (mut flow, mut force) = (Vec2::ZERO, Vec2::ZERO);
        for (corner, weight) in CORNERS.into_iter().zip(weights) {
            let effect = &self.effects[index(cell + corner, self.size)];
            flow += effect.flow * weight;
            force += effect.forces[usize::from(particle.liquid)] * weight;
        }
        (flow, force)
    }

    /// Wraps a position that has just left the grid round to the opposite edge.
    #[inline]
    pub(super) fn wrap(&self, position: Vec2) -> Vec2 {
        let size = self.size.as_vec2();
        let position = Vec2::select(position.cmplt(Vec2::ZERO), position + size, position);
        Vec2::select(position.cmpge(size), position - size, position)
    }
}

/// The cell that holds a position, and the bilinear weights of that cell's four corners.
#[inline]
fn locate(position: Vec2, size: UVec2) -> (UVec2, [f32; 4]) {
    let cell = position.as_uvec2().min(size - 1);
    let Vec2 { x, y } = position - cell.as_vec2();
    (cell, [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y])
}

/// The index of a grid point, wrapped round. The point must be less than twice the grid's size.
#[inline]
fn index(point: UVec2, size: UVec2) -> usize {
    let point = point.min(point.wrapping_sub(size));
    (point.y * size.x + point.x) as usize
}

fn fill<T: Send>(workers: Workers, items: &mut [T], size: UVec2, item: impl Fn(UVec2) -> T + Sync) {
    workers.for_each(items, CELL_CHUNK, |first, items| {
        for (place, index) in items.iter_mut().zip(first as u32..) {
            *place = item(UVec2::new(index % size.x, index / size.x));
        }
    });
}
