//! `swarm`, `ysort` and `forest` as plain arrays, rayon and wgpu, with no engine: the speed to beat.
//!
//! It does the engine's work on every node, with 3D transforms, but takes shortcuts that an engine
//! cannot: one pass takes a node from its motion to the staging buffer, and the whole frame runs
//! inside the thread pool. It also has each of the engine's own shortcuts that fits these scenes.
//! Of Frameweave it uses only arithmetic: the random numbers, the sine and `Transform::rotate_z`.

mod gpu;
mod nodes;
mod order;
mod scene;
#[cfg(test)]
mod tests;
mod view;
mod world;

use std::num::NonZero;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use frameweave_benches::{Report, Result, cores, run};
use frameweave_samples::FRAME;

use gpu::Gpu;
use nodes::Nodes;
use order::Order;
use scene::Scene;
use view::View;

/// The most nodes whose quads fit in a storage binding of wgpu's default size.
const MAX_NODES: i64 = 3_000_000;

/// Runs a scene on the noop backend with no engine, and prints JSON.
#[derive(Parser)]
struct Options {
    /// The scene to run
    scene: Scene,
    /// Number of nodes
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u32).range(1..=MAX_NODES))]
    nodes: u32,
    /// Threads, the one that submits included
    #[arg(long, default_value_t = cores())]
    threads: NonZero<usize>,
    /// Frames, the warm-up included
    #[arg(long, default_value = "300")]
    frames: NonZero<usize>,
}

struct Baseline {
    nodes: Nodes,
    order: Order,
    gpu: Gpu,
}

impl Baseline {
    fn new(scene: Scene, count: usize) -> Result<Self> {
        Ok(Self { nodes: scene.build(count), order: Order::new(count), gpu: Gpu::new(count)? })
    }

    fn frame(&mut self, delta: f32) -> Result {
        let (view, staging) = (View::new(), self.gpu.staging());
        let keys = self.nodes.advance(delta, &view, &staging);
        if keys.changed {
            self.order.sort(&self.nodes.keys, keys.varying_bits());
            self.order.stage(&self.nodes.textures, &staging);
        }
        self.gpu.submit(
            staging,
            &view,
            keys.changed.then(|| self.order.len()),
            self.order.batches(),
        )
    }
}

fn main() -> ExitCode {
    run(|| {
        let options = Options::parse();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.get()).build()?;
        Ok(pool.install(|| measure(&options).map_err(|error| error.to_string()))?)
    })
}

fn measure(options: &Options) -> Result {
    let mut baseline = Baseline::new(options.scene, options.nodes as usize)?;
    // The delta is hidden from the optimiser, because a game's delta is not a constant.
    let delta = || std::hint::black_box(FRAME.as_secs_f32());
    let times = Report::measure(options.frames, || baseline.frame(delta()))?;
    let (visible, draw_calls) = (baseline.order.len(), baseline.order.batches().len());
    Report { visible: Some(visible), draw_calls: Some(draw_calls), ..times }.print()
}
