//! A job that holds a lock over a pass, beside a job that takes that lock. No frame may hang.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use frameweave::prelude::*;
use frameweave_samples::FRAME;

/// A frame that takes this long is taken for a deadlock.
const PATIENCE: Duration = Duration::from_secs(60);

struct Tally(Mutex<u64>);

/// Runs `frames` frames on each of several worker counts.
pub(crate) fn run(frames: u64) -> frameweave_benches::Result {
    println!("\n{:>10}{:>10}{:>10}", "locks", "seconds", "workers");
    for workers in [2, 4, 16] {
        let (start, (frame_done, progress)) = (Instant::now(), mpsc::channel());
        let app = thread::spawn(move || {
            count(workers, frames, || _ = frame_done.send(())).map_err(|error| error.to_string())
        });
        for frame in 0..frames {
            if progress.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                return Err(format!("frame {frame} hangs on {workers} workers").into());
            }
        }
        let counted = app.join().map_err(|_| "the app's thread panicked")??;
        if counted != frames {
            return Err(format!("{frames} frames on {workers} workers counted {counted}").into());
        }
        println!("{frames:>10}{:>10.1}{workers:>10}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

/// Returns how often the brief job got the lock.
fn count(workers: usize, frames: u64, after_frame: impl Fn()) -> Result<u64> {
    let mut app = App::new();
    app.set_workers(workers)?;
    // On a quick machine, the frames might otherwise stay on the calling thread.
    app.set_jitter(Some(Duration::ZERO));
    app.insert(Tally(Mutex::new(0)));
    let mut cells = vec![1.5_f32; 60_000];
    app.add_job(Phase::Update, "wide", move |tally: Read<Tally>, workers: Workers| {
        let _held = tally.0.lock().unwrap();
        workers.for_each(&mut cells[..], 1024, |_, cells| {
            cells.iter_mut().for_each(|x| *x = (*x + 1.0).sqrt().sin());
        });
    })?;
    app.add_job(Phase::Update, "brief", |tally: Read<Tally>| *tally.0.lock().unwrap() += 1)?;
    for _ in 0..frames {
        app.step(FRAME)?;
        after_frame();
    }
    Ok(*app.get::<Tally>()?.0.lock().unwrap())
}
