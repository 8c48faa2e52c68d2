//! Checks the report's predicted speed-up against the measured one, on all of this machine's cores.
//!
//! Arguments name the scenes. One app takes turns of a few frames: in serial mode for the profiler,
//! in serial mode untimed by it, and on the workers. The prediction sees only the first of those.

use std::process::ExitCode;
use std::time::Instant;

use frameweave::profile::{Detail, Prediction, Profiler, Timeline};
use frameweave::{App, Backend};
use frameweave_benches::{Result, cores, run, sample, warm_up};
use frameweave_samples::FRAME;

const SCENES: [&str; 6] = ["siege", "boids", "swarm", "ysort", "forest", "churn"];
const ROUNDS: usize = 15;

/// A turn lasts until it has both this many frames and this many seconds.
const LEAST_FRAMES: u32 = 4;
const LEAST_SECONDS: f64 = 0.06;

fn main() -> ExitCode {
    run(|| {
        let named: Vec<_> = std::env::args().skip(1).collect();
        let scenes = if named.is_empty() { SCENES.map(String::from).to_vec() } else { named };
        println!(
            "scene    cores  serial ms  predicted        range  measured  middle half   error"
        );
        scenes.iter().try_for_each(|scene| check(scene))
    })
}

fn check(scene: &str) -> Result {
    // Predictions are for powers of two.
    let workers = 1 << cores().get().clamp(2, 64).ilog2();
    let (mut app, mut profiler) = (sample(scene, Backend::Noop)?, Profiler::new());
    app.insert(Timeline::default());
    warm_up(&mut app)?;
    let (mut serial_times, mut speedups) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        app.set_serial();
        app.get_mut::<Timeline>()?.set_detail(Detail::Passes);
        turn(&mut app, |timeline| profiler.add(timeline))?;
        app.get_mut::<Timeline>()?.set_detail(Detail::Calls);
        let serial = turn(&mut app, |_| {})?;
        app.set_workers(workers)?;
        speedups.push(serial / turn(&mut app, |_| {})?);
        serial_times.push(serial * 1e3);
    }
    let report = profiler.report()?;
    let prediction = report.prediction.iter().find(|it| it.cores == workers);
    let Prediction { speedup, low, high, .. } = prediction.ok_or("no prediction")?;
    let ([least, measured, most], [_, serial, _]) = (quartiles(speedups), quartiles(serial_times));
    let error = (speedup / measured - 1.0) * 100.0;
    print!("{scene:<9}{workers:>5}{serial:>11.2}{speedup:>11.2}{low:>8.2}-{high:.2}");
    println!("{measured:>10.2}{least:>8.2}-{most:.2}{error:>+7.0}%");
    eprintln!("{:?}", report.machine);
    Ok(())
}

/// Runs some frames, and returns the mean of their seconds.
fn turn(app: &mut App, mut each: impl FnMut(&Timeline)) -> Result<f64> {
    // These let new threads start, and the caches follow the change of mode.
    (0..2).try_for_each(|_| app.step(FRAME).map(drop))?;
    let (mut frames, mut seconds) = (0, 0.0);
    while frames < LEAST_FRAMES || seconds < LEAST_SECONDS {
        let start = Instant::now();
        app.step(FRAME)?;
        (frames, seconds) = (frames + 1, seconds + start.elapsed().as_secs_f64());
        each(&*app.get::<Timeline>()?);
    }
    Ok(seconds / f64::from(frames))
}

fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
}
