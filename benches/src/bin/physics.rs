//! A whole fixed step of an app with physics, against rapier alone on the same bodies.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use frameweave::physics::rapier2d::prelude::PhysicsWorld;
use frameweave::physics::{Body, ColliderBuilder, Physics, RigidBodyBuilder, to_rapier};
use frameweave::prelude::*;
use frameweave_benches::{Result, run};

/// The bodies fall, collide and begin to settle in this time.
const STEPS: usize = 300;
const SPACING: f32 = 12.0;

/// Balls and boxes above a pit.
fn bodies(count: usize) -> impl Iterator<Item = (Vec2, RigidBodyBuilder, ColliderBuilder)> {
    let columns = count.isqrt() * 2;
    let half_width = columns as f32 * SPACING / 2.0 + 60.0;
    let walls = [(0.0, -60.0), (-half_width, 0.0), (half_width, 0.0)].map(|(x, y)| {
        let (width, height) = if x == 0.0 { (half_width, 50.0) } else { (50.0, 5000.0) };
        (Vec2::new(x, y), RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(width, height))
    });
    walls.into_iter().chain((0..count).map(move |index| {
        let random = &mut Random::new(0, index as u64);
        let x = (index % columns) as f32 - columns as f32 / 2.0 + random.range(0.4..0.6);
        let shape = [ColliderBuilder::ball(5.0), ColliderBuilder::cuboid(4.0, 4.0)];
        let at = Vec2::new(x, 2.0 * (index / columns) as f32) * SPACING;
        (at, RigidBodyBuilder::dynamic(), shape[random.below(2)].clone())
    }))
}

fn measure(count: usize, is_serial: bool) -> Result {
    let (mut app, mut alone) = (App::new(), PhysicsWorld::new());
    if is_serial {
        app.set_serial();
    }
    app.add_plugin(Physics::new(100.0))?;
    alone.gravity *= 100.0;
    (alone.integration_parameters.length_unit, alone.integration_parameters.dt) = (100.0, 0.02);
    for (at, body, collider) in bodies(count) {
        alone.insert(body.clone().translation(to_rapier(at)), collider.clone());
        app.scene_mut().spawn().at(at).behaviour(Body::new(body, collider));
    }
    app.run_fixed_steps(1)?;
    alone.step();

    // Turns of ten steps let each side have its data in the caches.
    let (mut ours, mut theirs) = (Duration::ZERO, Duration::ZERO);
    for _ in 0..STEPS / 10 {
        let start = Instant::now();
        app.run_fixed_steps(10)?;
        let middle = Instant::now();
        (0..10).for_each(|_| alone.step());
        (ours, theirs) = (ours + (middle - start), theirs + middle.elapsed());
    }
    let places =
        |world: &PhysicsWorld| Vec::from_iter(world.rigid_bodies().map(|it| it.1.translation()));
    if places(app.get::<Physics>()?.world()) != places(&alone) {
        return Err("the two worlds have parted, so their times cannot be compared".into());
    }
    let ratio = ours.div_duration_f64(theirs);
    let [ours, theirs] = [ours, theirs].map(|sum| sum / STEPS as u32);
    let mode = if is_serial { "serial" } else { "on workers" };
    println!(
        "{count} bodies, {mode}: ours {ours:.2?}, rapier alone {theirs:.2?}, ratio {ratio:.2} (target: 1.15 or less)"
    );
    Ok(())
}

fn main() -> ExitCode {
    run(|| {
        [1000, 5000]
            .into_iter()
            .try_for_each(|count| measure(count, true).and(measure(count, false)))
    })
}
