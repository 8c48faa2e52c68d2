//! What 100,000 waiting timers add to a frame of `swarm`.
//!
//! Two apps, with and without the timers, take turns frame by frame and are rebuilt each round. So
//! neither the machine's drift nor heap layout favours one.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use frameweave::{App, Backend, Timer};
use frameweave_benches::{Result, percentiles, run, sample, warm_up};
use frameweave_samples::FRAME;

const TIMERS: u64 = 100_000;
const ROUNDS: usize = 20;
const FRAMES: usize = 60;

fn main() -> ExitCode {
    run(|| {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            let mut apps = [swarm_with(0)?, swarm_with(TIMERS)?];
            for side in (0..2 * FRAMES).map(|frame| frame % 2) {
                let start = Instant::now();
                apps[side].step(FRAME)?;
                times[side].push(start.elapsed());
            }
        }
        let [without, with] = times.map(|times| percentiles(times)[0]);
        println!("swarm, noop backend, median of {} frames each", ROUNDS * FRAMES);
        println!("no timers: {without:.3?}\n{TIMERS} waiting timers: {with:.3?}");
        println!("ratio {:.3} (target: under 1.05)", with.div_duration_f64(without));
        Ok(())
    })
}

fn swarm_with(timers: u64) -> Result<App> {
    let mut app = sample("swarm", Backend::Noop)?;
    for index in 0..timers {
        app.add_timer(Timer::every(Duration::from_secs(3600 + index)), || {})?;
    }
    warm_up(&mut app)?;
    Ok(app)
}
