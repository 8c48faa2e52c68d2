//! The executor's own cost: 1,000 empty jobs in 20 layers, each after two of the layer before.
//!
//! Run it with `--release`.

use std::time::Instant;

use frameweave_jobs::{Error, Graph, Job, Key, Place, Plan, Pool, Workers};

const LAYERS: u64 = 20;
const WIDTH: u64 = 50;
const RUNS: usize = 2001;

fn main() -> Result<(), Error> {
    let output = |layer, column| Key::named("output").numbered(layer * WIDTH + column % WIDTH);
    let mut plan = Plan::new();
    for layer in 0..LAYERS {
        for column in 0..WIDTH {
            let job = Job::new(format!("{layer} {column}"), |(): &(), _| {})
                .reads(output(layer, column))
                .reads(output(layer, column + 1))
                .writes(output(layer + 1, column));
            plan.insert(Place::End(""), job)?;
        }
    }

    let pool = Pool::new(2)?;
    for (mode, workers) in [("serial", Workers::SERIAL), ("2 workers", pool.workers())] {
        let mut graph = Graph::new(&plan);
        let mut time_a_run = |_| {
            let start = Instant::now();
            graph.run(workers, &()).map(|()| start.elapsed())
        };
        let mut times = (0..RUNS).map(&mut time_a_run).collect::<Result<Vec<_>, _>>()?;
        let first = times[0];
        times.sort_unstable();
        println!("{mode}: median {:.1?} a run, first run {first:.1?}", times[RUNS / 2]);
    }
    Ok(())
}
