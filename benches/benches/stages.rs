//! Each stage of the frame, timed where it runs: inside whole frames on the noop backend.
//!
//! Benchmarks are named `SCENE/PHASE/JOB`, so `-- ysort/` or `-- visit` chooses some.
//! `FRAMEWEAVE_WORKERS` sets the worker count.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use frameweave::{App, Backend};
use frameweave_benches::{Result, sample, warm_up};
use frameweave_samples::FRAME;

const SCENES: [&str; 7] = ["swarm", "ysort", "forest", "still", "map", "churn", "boids"];

/// Jobs with a smaller share of the frame are left out: most of the loop has nothing to do.
const LEAST_SHARE: f64 = 0.01;

fn main() -> Result {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for scene in SCENES {
        let mut app = sample(scene, Backend::Noop)?;
        warm_up(&mut app)?;
        let mut group = criterion.benchmark_group(scene);
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function("frame", |bencher| bencher.iter(|| step(&mut app)));
        for stage in busy_stages(&mut app) {
            group.bench_function(&stage, |bencher| {
                bencher.iter_custom(|frames| (0..frames).map(|_| time(&mut app, &stage)).sum());
            });
        }
    }
    criterion.final_summary();
    Ok(())
}

fn step(app: &mut App) {
    app.step(FRAME).expect("a sample's frame does not fail");
}

/// Runs a frame, and returns the time of one job in it.
fn time(app: &mut App, stage: &str) -> Duration {
    step(app);
    let mut elapsed = Duration::ZERO;
    app.timings(|timing| {
        if timing.path == stage {
            elapsed += timing.elapsed;
        }
    });
    elapsed
}

fn busy_stages(app: &mut App) -> Vec<String> {
    step(app);
    let mut stages = Vec::new();
    app.timings(|timing| stages.push((timing.path.to_owned(), timing.elapsed)));
    let least = stages.iter().map(|(_, elapsed)| elapsed).sum::<Duration>().mul_f64(LEAST_SHARE);
    stages.into_iter().filter(|&(_, elapsed)| elapsed >= least).map(|(path, _)| path).collect()
}
