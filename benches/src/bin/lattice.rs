//! 1,000 empty jobs in 20 layers of 50, as `peers/taskflow` runs them.

use std::num::NonZero;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use frameweave_benches::{Report, cores, lattice, run};
use frameweave_jobs::{Graph, Pool};

/// Times a graph of 1,000 empty jobs, and prints JSON.
#[derive(Parser)]
struct Options {
    /// Worker threads
    #[arg(long, default_value_t = cores())]
    threads: NonZero<usize>,
    /// Runs of the graph
    #[arg(long, default_value = "5000")]
    frames: NonZero<usize>,
    /// Use the workers in every run; otherwise so little work stays on the calling thread
    #[arg(long)]
    awake: bool,
}

fn main() -> ExitCode {
    run(|| {
        let options = Options::parse();
        let pool = Pool::new(options.threads.get())?;
        let mut graph = Graph::new(&lattice(20, 50)?);
        graph.set_jitter(options.awake.then_some(Duration::ZERO));
        Report::measure(options.frames, || Ok(graph.run(pool.workers(), &())?))?.print()
    })
}
