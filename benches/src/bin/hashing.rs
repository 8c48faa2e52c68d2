//! What each of the two hashes costs, against the frame of `swarm` that it follows.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use frameweave::Backend;
use frameweave_benches::{percentiles, run, sample, warm_up};
use frameweave_samples::FRAME;

const FRAMES: usize = 1000;

fn main() -> ExitCode {
    run(|| {
        let mut app = sample("swarm", Backend::Noop)?;
        app.set_workers(2)?;
        warm_up(&mut app)?;
        let [mut frames, mut frame_hashes, mut step_hashes] = [(); 3].map(|()| Vec::new());
        // Each hash gets a frame of its own, so that neither finds the other's data in the cache.
        for frame in 0..2 * FRAMES {
            let start = Instant::now();
            app.step(FRAME)?;
            frames.push(start.elapsed());

            let start = Instant::now();
            if frame % 2 == 0 {
                black_box(app.state_hash());
                frame_hashes.push(start.elapsed());
            } else {
                black_box(app.step_hash());
                step_hashes.push(start.elapsed());
            }
        }
        let frame = percentiles(frames)[0];
        println!("swarm, noop backend, 2 workers, medians of {FRAMES}\nframe: {frame:.3?}");
        for (name, times) in [("state_hash", frame_hashes), ("step_hash", step_hashes)] {
            let time = percentiles(times)[0];
            let ratio = time.div_duration_f64(frame);
            println!("{name}: {time:.3?}, or {ratio:.2} frames (target: 1 or less)");
        }
        Ok(())
    })
}
