//! A parallel query that joins three types over 100,000 nodes, against the same in hecs with rayon.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use frameweave::prelude::*;
use frameweave_benches::{percentiles, run};
use rayon::prelude::*;

const MATCHES: usize = 100_000;
const THREADS: usize = 2;
const ROUNDS: usize = 101;
/// Passes that are timed together, so that both sides' threads are awake for nearly all of them.
const PASSES: u32 = 20;

struct Position(Vec3);
struct Velocity(Vec3);
struct Drag(f32);

impl Behaviour for Position {}
impl Behaviour for Velocity {}
impl Behaviour for Drag {}

type Join<'a> = (&'a mut Position, &'a mut Velocity, &'a Drag);

#[inline]
fn advance((position, velocity, drag): Join) {
    velocity.0 = velocity.0 * drag.0 + Vec3::ONE;
    position.0 += velocity.0 * 0.01;
}

/// The nodes in the order of their spawns. Those that are `false` have only a position.
fn layout(is_mixed: bool) -> impl Iterator<Item = bool> {
    (0..MATCHES).flat_map(move |index| {
        let has_other = is_mixed && Random::new(1, index as u64).below(2) == 0;
        has_other.then_some(false).into_iter().chain([true])
    })
}

fn our_app(is_mixed: bool) -> Result<App> {
    let mut app = App::new();
    app.set_workers(THREADS)?;
    for is_match in layout(is_mixed) {
        let mut scene = app.scene_mut();
        let node = scene.spawn().behaviour(Position(Vec3::ZERO));
        if is_match {
            node.behaviour(Velocity(Vec3::ONE)).behaviour(Drag(0.9));
        }
    }
    app.insert(Duration::ZERO);
    app.add_job(Phase::Update, "join", |mut join: Query<Join>, mut time: Write<Duration>| {
        *time = time_of(|| join.for_each(advance));
    })?;
    Ok(app)
}

fn hecs_world(is_mixed: bool) -> hecs::World {
    let mut world = hecs::World::new();
    for is_match in layout(is_mixed) {
        match is_match {
            true => world.spawn((Position(Vec3::ZERO), Velocity(Vec3::ONE), Drag(0.9))),
            false => world.spawn((Position(Vec3::ZERO),)),
        };
    }
    world
}

/// hecs hands out batches, which rayon takes through `par_bridge` or from a `Vec`.
fn hecs_pass(world: &mut hecs::World, (batch_len, is_bridged): (u32, bool)) {
    let batches = world.query_mut::<Join>().into_iter_batched(batch_len);
    if is_bridged {
        batches.par_bridge().for_each(|batch| batch.for_each(advance));
    } else {
        Vec::from_iter(batches).into_par_iter().for_each(|batch| batch.for_each(advance));
    }
}

fn time_of(mut pass: impl FnMut()) -> Duration {
    let start = Instant::now();
    (0..PASSES).for_each(|_| pass());
    start.elapsed() / PASSES
}

fn main() -> ExitCode {
    run(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(THREADS).build()?;
        let ways = [1024, 4096, 16_384].map(|len| [(len, true), (len, false)]).concat();
        println!("{MATCHES} matches, {THREADS} threads, medians of {ROUNDS} alternating rounds");
        for (name, is_mixed) in [("all nodes match", false), ("a third do not, at random", true)] {
            let (mut app, mut world) = (our_app(is_mixed)?, hecs_world(is_mixed));
            let (mut ours, mut theirs) = (Vec::new(), vec![Vec::new(); ways.len()]);
            for _ in 0..ROUNDS {
                app.step(Duration::ZERO)?;
                ours.push(*app.get::<Duration>()?);
                for (&way, times) in ways.iter().zip(&mut theirs) {
                    times.push(pool.install(|| time_of(|| hecs_pass(&mut world, way))));
                }
            }
            let ours = percentiles(ours)[0];
            let best =
                theirs.into_iter().map(|times| percentiles(times)[0]).min().unwrap_or_default();
            let ratio = ours.div_duration_f64(best);
            println!(
                "{name}: ours {ours:.1?}, hecs at its best {best:.1?}, ratio {ratio:.2} (target: 1 or less)"
            );
        }
        Ok(())
    })
}
