//! `particles`: three liquids that do not mix, in plain vectors, drawn as one batch.
//!
//! Particles push and drag each other through a grid, so a dense region costs no more than an even
//! spread. Every pass is wide. One world unit is one cell, which keeps the simulation stable at any
//! particle count.

mod grid;
mod stirring;

use std::f32::consts::TAU;

use frameweave::math;
use frameweave::prelude::*;

use crate::scenes::setup::{Setup, point};
use grid::Grid;
use stirring::Stirring;

pub(crate) const CONTROLS: &str =
    "move the mouse to stir; hold the left button to whirl, the right to blow; Escape quits";

const CHUNK: usize = 4096;
/// A longer step would be unstable, so a slow frame slows the liquids instead.
const LONGEST_STEP: f32 = 1.0 / 55.0;
/// The speed limit, in cells a second.
const FASTEST: f32 = 55.0;
/// The rate at which a particle takes on the velocity of those around it, per second.
const VISCOSITY: f32 = 14.0;
/// How many cells a particle strays at random in a second. The grid cannot separate particles
/// within one cell, so this does.
const WANDER: f32 = 1.5;
/// Each liquid's colour in linear light: its colour at rest, and what speed adds to that.
const COLORS: [[Vec3; 2]; 3] = [
    [Vec3::new(0.002, 0.012, 0.07), Vec3::new(0.01, 0.16, 0.5)],
    [Vec3::new(0.16, 0.006, 0.04), Vec3::new(0.5, 0.05, 0.1)],
    [Vec3::new(0.3, 0.11, 0.008), Vec3::new(0.4, 0.35, 0.1)],
];

#[derive(Clone, Copy)]
struct Particle {
    position: Vec2,
    velocity: Vec2,
    liquid: u8,
}

struct Particles(Vec<Particle>);

impl Particle {
    /// A particle at a random place. The liquids start in wavy bands, and the darkest fills every
    /// other band.
    fn new(random: &mut Random, field: Vec2) -> Self {
        let share = Vec2::new(random.unit(), random.unit());
        let bands = (field.y / 32.0).ceil() * 4.0;
        let band = (share.y * bands + math::sin(share.x * 2.0 * TAU) / 2.0 + 4.0) as usize;
        Self { position: share * field, velocity: Vec2::ZERO, liquid: [0, 1, 0, 2][band % 4] }
    }

    #[inline]
    fn advanced(self, grid: &Grid, delta: f32, random: &mut Random) -> Self {
        let (flow, force) = grid.felt_by(self);
        let velocity = self.velocity.lerp(flow, VISCOSITY * delta) + force * delta;
        let velocity = velocity.clamp_length_max(FASTEST);
        let step = velocity * delta + point(random, Vec2::splat(WANDER * delta.sqrt()));
        Self { position: grid.wrap(self.position + step), velocity, ..self }
    }

    #[inline]
    fn instance(self) -> Instance {
        let [rest, glow] = COLORS[usize::from(self.liquid)];
        let color = rest + glow * (self.velocity.length_squared() / 400.0).min(1.5);
        Instance::at(self.position.extend(0.0)).color(Color::from_linear(color.extend(1.0).into()))
    }
}

fn sort(workers: Workers, particles: Read<Particles>, mut grid: Write<Grid>) {
    grid.sort(workers, &particles.0);
}

fn press(workers: Workers, stirring: Read<Stirring>, mut grid: Write<Grid>) {
    grid.find_forces(workers, &stirring);
}

/// Moves the particles. They are written in the grid's order, so that the next sort reads memory
/// almost sequentially.
fn advance(workers: Workers, time: Read<Time>, grid: Read<Grid>, mut particles: Write<Particles>) {
    let (delta, frame, grid) = (time.delta().min(LONGEST_STEP), time.frame(), &*grid);
    workers.for_each((&mut particles.0[..], grid.sorted()), CHUNK, |first, (after, before)| {
        let random = &mut Random::new(frame, first as u64);
        for (after, before) in after.iter_mut().zip(before) {
            *after = before.advanced(grid, delta, random);
        }
    });
}

pub(crate) fn particles(app: &mut App, setup: &mut Setup) -> Result<()> {
    let field = Grid::size_for(setup.nodes).as_vec2();
    let pour = |index| Particle::new(&mut setup.random(index), field);
    let particles: Vec<_> = (0..setup.nodes).map(pour).collect();
    app.insert(Grid::new(particles.clone()));
    app.insert(Particles(particles));
    app.insert(Stirring::new(field));

    let texture = setup.texture(app, 1, |_, _| [255; 4])?;
    let sprite = Sprite::new(texture, Vec2::splat(0.28)).blend(Blend::Additive);
    let batch = app.scene_mut().spawn().sprite(sprite).batch().id();
    let draw = move |particles: Read<Particles>, mut batches: Batches| {
        let particles = &particles.0;
        batches.fill(batch, particles.len(), |index| particles[index].instance())
    };
    let fill_view = move |viewport: Read<Viewport>, mut scene: Write<Scene>| {
        let camera = scene.camera_mut();
        camera.position = (field / 2.0).extend(0.0);
        camera.zoom = (viewport.logical_size().max(Vec2::ONE) / field).max_element();
    };
    app.add_job(Phase::PreUpdate, "controls", stirring::control)?;
    app.add_job(Phase::Update, "sort", sort)?;
    app.add_job(Phase::Update, "press", press)?;
    app.add_job(Phase::Update, "advance", advance)?;
    app.add_job(Phase::Update, "draw", draw)?;
    app.add_job(Phase::PreLateUpdate, "camera", fill_view)
}
