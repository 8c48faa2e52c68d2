//! What 100,000 waiting timers add to a frame of `swarm`.
//!
//! Rounds take turns and use fresh apps, so drift and heap layout favour neither side.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use frameweave::{Backend, Timer};
use frameweave_benches::{Result, run, sample, spread, warm_up};
use frameweave_samples::FRAME;

const TIMERS: u64 = 100_000;
const ROUNDS: usize = 10;
const FRAMES: usize = 60;

fn main() -> ExitCode {
    run(|| {
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..ROUNDS {
            for side in [round % 2, 1 - round % 2] {
                time_frames([0, TIMERS][side], &mut times[side])?;
            }
        }
        let [without, with] = times.map(|times| spread(times)[0]);
        println!("swarm, noop backend, median of {} frames each", ROUNDS * FRAMES);
        println!("no timers: {without:.3?}\n{TIMERS} waiting timers: {with:.3?}");
        println!("ratio {:.3} (target: under 1.05)", with.div_duration_f64(without));
        Ok(())
    })
}

fn time_frames(timers: u64, times: &mut Vec<Duration>) -> Result {
    let mut app = sample("swarm", Backend::Noop)?;
    for index in 0..timers {
        app.add_timer(Timer::every(Duration::from_secs(3600 + index)), || {})?;
    }
    warm_up(&mut app)?;
    for _ in 0..FRAMES {
        let start = Instant::now();
        app.step(FRAME)?;
        times.push(start.elapsed());
    }
    Ok(())
}
