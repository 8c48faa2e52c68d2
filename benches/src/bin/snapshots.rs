//! What snapshots, restores and reruns cost on `siege` with 2 workers, in fixed steps.

use std::collections::VecDeque;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use frameweave::Snapshot;
use frameweave::prelude::*;
use frameweave_benches::{Result, percentiles, run};
use frameweave_samples::{FRAME, Sample, Settings};

const ROUNDS: usize = 100;
const BACK: usize = 8;

fn main() -> ExitCode {
    run(|| {
        one_step_back()?;
        several_steps_back()?;
        among_still_nodes()
    })
}

fn one_step_back() -> Result {
    let (mut game, mut times) = (Game::new(20_000, 0)?, [const { Vec::new() }; 3]);
    for _ in 0..ROUNDS {
        game.app.run_fixed_steps(1)?;
        times[1].push(timed(|| game.keep())?);
        // A step that follows a step is quicker than one that follows a frame.
        times[0].push(timed(|| game.app.run_fixed_steps(1))?);
        times[2].push(timed(|| game.app.restore(&game.ring[BACK]))?);
        game.frame()?;
    }
    let [step, snapshot, restore] = times.map(median);
    println!("A fixed step of 20,000 units: {:.2} ms", step * 1e3);
    println!("A snapshot: {:.2} steps", snapshot / step);
    println!("A restore: {:.2} steps", restore / step);
    Ok(())
}

/// The steps to compare with are those of an app that takes no snapshots, run in a row likewise.
fn several_steps_back() -> Result {
    let (mut game, mut plain) = (Game::new(2000, 0)?, Game::new(2000, 0)?.app);
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..3 * ROUNDS {
        times[0].push(timed(|| plain.run_fixed_steps(BACK as u64))? / BACK as u32);
        plain.step(Duration::ZERO)?;
        game.frame()?;
        let oldest = game.ring[0].clone();
        times[1]
            .push(timed(|| game.app.restore(&oldest).and(game.app.run_fixed_steps(BACK as u64)))?);
        times[2].push(timed(|| {
            game.app.restore(&oldest)?;
            (0..BACK).try_for_each(|_| game.app.run_fixed_steps(1).and(game.keep()))
        })?);
    }
    let [step, rerun, with_snapshots] = times.map(median);
    println!("Back {BACK} steps of 2,000 units, and forward again: {:.1} steps", rerun / step);
    println!("The same, with a snapshot after each: {:.1} steps", with_snapshots / step);
    Ok(())
}

fn among_still_nodes() -> Result {
    let mut games = [Game::new(20_000, 0)?, Game::new(20_000, 1_000_000)?];
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..ROUNDS {
        for (game, times) in games.iter_mut().zip(&mut times) {
            game.app.step(FRAME)?;
            times.push(timed(|| game.keep())?);
        }
    }
    let [plain, crowded] = times.map(median);
    println!("A million still nodes add {:.1}% to a snapshot", (crowded / plain - 1.0) * 100.0);
    Ok(())
}

struct Game {
    app: App,
    /// The snapshots of the present and of the [`BACK`] steps before it.
    ring: VecDeque<Snapshot>,
}

impl Game {
    /// The still nodes are simulated ones, which each snapshot must hold.
    fn new(units: usize, still_nodes: usize) -> Result<Self> {
        let settings = Settings { nodes: Some(units), ..Settings::default() };
        let mut app = Sample::named("siege").ok_or("no siege")?.build(&settings)?;
        app.set_workers(2)?;
        let (root, dot) = (app.scene_mut().spawn().id(), Sprite::solid(Color::WHITE, 1.0));
        app.scene_mut()
            .spawn_many(still_nodes, |_, it| it.under(root).at(Vec2::X * 1e6).sprite(dot))?;
        let mut game = Self { app, ring: VecDeque::new() };
        (0..120).try_for_each(|_| game.frame())?;
        Ok(game)
    }

    fn frame(&mut self) -> frameweave::Result<()> {
        self.app.step(FRAME).and(self.keep())
    }

    /// A snapshot's cost includes dropping the one that it replaces.
    fn keep(&mut self) -> frameweave::Result<()> {
        self.ring.drain(..self.ring.len().saturating_sub(BACK));
        self.app.snapshot().map(|snapshot| self.ring.push_back(snapshot))
    }
}

fn timed<T>(work: impl FnOnce() -> frameweave::Result<T>) -> Result<Duration> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}

fn median(times: Vec<Duration>) -> f64 {
    percentiles(times)[0].as_secs_f64()
}
