//! Whether a frame costs what is in the scene now, or what has been in it.

use std::alloc::System;
use std::process::ExitCode;
use std::time::Instant;

use cap::Cap;
use frameweave::prelude::*;
use frameweave_benches::{Result, percentiles, run};
use frameweave_samples::{FRAME, Sample, Settings, VIEW};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const MILLION: usize = 1_000_000;
/// An hour at 60 frames a second.
const HOUR: usize = 216_000;

struct Spin;

impl Behaviour for Spin {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.rotate_z(frame.time().delta());
    }
}

fn main() -> ExitCode {
    run(|| {
        after_a_crowd()?;
        on_the_millionth_node()?;
        after_an_hour()
    })
}

fn after_a_crowd() -> Result {
    let [mut plain, mut visited] = [sample("swarm", 10_000)?, sample("swarm", 10_000)?];
    ratio(&mut visited, &mut plain)?;
    let (before, root) = (HEAP.allocated(), visited.scene_mut().spawn().id());
    let dot = Sprite::solid(Color::WHITE, 1.0);
    visited.scene_mut().spawn_many(MILLION, |_, it| it.under(root).sprite(dot).behaviour(Spin))?;
    visited.scene_mut().spawn().sprite(dot);
    (0..5).try_for_each(|_| visited.step(FRAME).map(drop))?;
    visited.scene_mut().despawn(root)?;
    let times = ratio(&mut visited, &mut plain)?;
    let megabytes = (HEAP.allocated() as f64 - before as f64) / 1e6;
    println!("After a million nodes: {megabytes:+.1} MB of heap, and {times:.2} times the frame");
    Ok(())
}

fn on_the_millionth_node() -> Result {
    let [first, last] = [0, MILLION - 1].map(|spinner| -> Result<App> {
        let mut app = sample("empty", 0)?;
        app.scene_mut().spawn_many(MILLION, |index, it| {
            if index == spinner { it.behaviour(Spin) } else { it }
        })?;
        Ok(app)
    });
    let times = ratio(&mut last?, &mut first?)?;
    println!("A behaviour on the millionth node: {times:.2} times the frame with it on the first");
    Ok(())
}

fn after_an_hour() -> Result {
    let [mut young, mut old] = [sample("churn", 3000)?, sample("churn", 3000)?];
    (0..1000).try_for_each(|_| young.step(FRAME).map(drop))?;
    (0..HOUR).try_for_each(|_| old.step(FRAME).map(drop))?;
    println!("After an hour of churn: {:.2} times the frame", ratio(&mut old, &mut young)?);
    Ok(())
}

fn sample(name: &str, nodes: usize) -> Result<App> {
    let sample = Sample::named(name).ok_or("no such sample")?;
    let mut app = sample.build(&Settings { nodes: Some(nodes), ..Settings::default() })?;
    app.set_serial();
    app.render_offscreen(Backend::Noop, VIEW)?;
    Ok(app)
}

/// The ratio of the median frames of two apps, which take turns.
fn ratio(over: &mut App, under: &mut App) -> Result<f64> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..10 {
        for (app, times) in [&mut *over, &mut *under].into_iter().zip(&mut times) {
            for _ in 0..50 {
                let start = Instant::now();
                app.step(FRAME)?;
                times.push(start.elapsed());
            }
        }
    }
    let [over, under] = times.map(|times| percentiles(times)[0]);
    Ok(over.div_duration_f64(under))
}
