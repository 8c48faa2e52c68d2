//! Jobs that share a lock, which is right in serial mode and so must not hang on workers.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use frameweave::prelude::*;
use rayon::prelude::*;

const FRAMES: u32 = 1000;

struct Tally(Mutex<u32>);

fn stir(cells: &mut [f32]) {
    cells.iter_mut().for_each(|x| *x = (*x + 1.0).sqrt().sin());
}

/// Runs a job that holds the tally's lock over `wide`, beside a brief one that takes the lock.
fn assert_no_deadlock(wide: fn(Workers<'_>, &mut [f32])) {
    for count in [2, 4, 16] {
        let (frame_done, frames) = mpsc::channel();
        let app = thread::spawn(move || -> Result<u32> {
            let mut app = App::new();
            app.set_workers(count)?;
            app.insert(Tally(Mutex::new(0)));
            let mut cells = vec![1.5f32; 60_000];
            app.add_job(Phase::Update, "wide", move |tally: Read<Tally>, workers: Workers| {
                let _held = tally.0.lock().unwrap();
                wide(workers, &mut cells);
            })?;
            app.add_job(Phase::Update, "brief", |tally: Read<Tally>| {
                *tally.0.lock().unwrap() += 1
            })?;
            for _ in 0..FRAMES {
                app.step(Duration::from_millis(16))?;
                frame_done.send(()).unwrap();
            }
            Ok(*app.get::<Tally>()?.0.lock().unwrap())
        });
        // This thread is the watchdog, so that a deadlock fails the test rather than hang it.
        let end = (0..).find_map(|_| frames.recv_timeout(Duration::from_secs(60)).err());
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "a deadlock on {count} workers");
        assert_eq!(app.join().unwrap().unwrap(), FRAMES);
    }
}

#[test]
fn a_job_may_hold_a_lock_over_a_pass() {
    assert_no_deadlock(|workers, cells| workers.for_each(cells, 1024, |_, cells| stir(cells)));
}

#[test]
fn a_job_may_hold_a_lock_over_par_iter() {
    assert_no_deadlock(|_, cells| cells.par_chunks_mut(1024).for_each(stir));
}
