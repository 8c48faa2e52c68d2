//! The share of a core that `empty` takes at 60 frames a second, counting all threads.

use std::process::ExitCode;
use std::time::Instant;

use cpu_time::ProcessTime;
use frameweave::Backend;
use frameweave_benches::{run, sample, warm_up};

const FRAMES: u32 = 600;

fn main() -> ExitCode {
    run(|| {
        let mut app = sample("empty", Backend::Noop)?;
        warm_up(&mut app)?;
        app.set_frame_limit(Some(60.0))?;
        // The first tick does not wait.
        app.tick()?;
        let (start, cpu) = (Instant::now(), ProcessTime::now());
        for _ in 0..FRAMES {
            app.tick()?;
        }
        let (wall, cpu) = (start.elapsed(), cpu.elapsed());
        let fps = f64::from(FRAMES) / wall.as_secs_f64();
        println!(
            "empty, noop backend, {} workers: {FRAMES} frames at {fps:.2} fps",
            app.workers()?
        );
        println!("{:.2}% of a core (target: at most 2%)", cpu.div_duration_f64(wall) * 100.0);
        Ok(())
    })
}
