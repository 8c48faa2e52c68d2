//! A short sweep over worker counts.

use std::iter::{once, successors};
use std::mem;
use std::time::{Duration, Instant};

use frameweave_jobs::MAX_WORKERS;

use super::tuning::median;
use super::{Trial, Tuning};
use crate::app::{Threads, core_count};
use crate::error::within;
use crate::{App, Error, Result, Status};

const ROUNDS: usize = 5;
/// How many frames run untimed after each change of workers, while buffers grow and caches fill.
const WARM_UP_FRAMES: u32 = 3;
const MAX_FRAMES: u32 = 100_000;

/// Finds the fewest workers that run an app within 5% of its best.
///
/// A sweep has five rounds. Each round times serial mode and every worker count. The order reverses
/// between rounds, so that a scene or a machine that slows down favours no count. The app's frames
/// really run, and it gets its own workers back afterwards.
///
/// ```
/// # use frameweave::{App, profile::Tuner};
/// # use std::time::Duration;
/// let mut app = App::new();
/// let tuning = Tuner::new().run(&mut app, Duration::from_millis(16))?;
/// println!("{tuning}");
/// app.set_workers(tuning.recommended)?;
/// # Ok::<(), frameweave::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tuner {
    /// The worker counts to try, in ascending order and without repeats.
    counts: Vec<usize>,
    frames: u32,
}

impl Tuner {
    /// Tries 1, 2, 3, 4, 6, 8, 12 and so on up to the cores, for 15 frames a round.
    pub fn new() -> Self {
        let cores = core_count();
        let doubling = successors(Some(1), |count| Some(count * 2));
        let fewer = doubling.flat_map(|count| [count, count * 3 / 2]).take_while(|&it| it < cores);
        Self { counts: Vec::new(), frames: 15 }.workers(fewer.chain([cores]))
    }

    /// Tries these counts instead.
    #[must_use]
    pub fn workers(mut self, counts: impl IntoIterator<Item = usize>) -> Self {
        self.counts = counts.into_iter().collect();
        self.counts.sort_unstable();
        self.counts.dedup();
        self
    }

    /// The worker counts to try, in ascending order.
    pub fn get_workers(&self) -> &[usize] {
        &self.counts
    }

    /// Times this many frames of each count in each round, at most 100,000.
    #[must_use]
    pub fn frames(mut self, frames: u32) -> Self {
        self.frames = frames;
        self
    }

    /// How many frames of each count are timed in each round.
    pub fn get_frames(&self) -> u32 {
        self.frames
    }

    /// How many frames a sweep runs in all.
    pub fn total_frames(&self) -> u64 {
        let turns = ROUNDS * (self.counts.len() + 1);
        turns as u64 * (u64::from(self.frames) + u64::from(WARM_UP_FRAMES))
    }

    /// Sweeps, stepping `app` by `delta`. Fails if a frame does, or if the app stops or ends.
    pub fn run(&self, app: &mut App, delta: Duration) -> Result<Tuning> {
        self.run_with(app, |app| {
            let start = Instant::now();
            let is_running = app.step(delta)? == Status::Running;
            is_running.then(|| start.elapsed()).ok_or(Error::TuningCutShort)
        })
    }

    /// Sweeps, calling `frame` to run each frame and say how long it took.
    pub fn run_with(
        &self,
        app: &mut App,
        frame: impl FnMut(&mut App) -> Result<Duration>,
    ) -> Result<Tuning> {
        let most = MAX_WORKERS as f64;
        within("the number of worker counts to try", self.counts.len() as f64, 1.0, most)?;
        within("the frames in a round of tuning", self.frames.into(), 1.0, MAX_FRAMES.into())?;
        for &count in &self.counts {
            within("a worker count to try", count as f64, 1.0, most)?;
        }
        let app_threads = mem::replace(&mut app.cell.enter()?.threads, Threads::Serial);
        let trials = self.sweep(app, frame);
        app.cell.enter()?.threads = app_threads;
        trials.map(Tuning::from_trials)
    }

    fn sweep(
        &self,
        app: &mut App,
        mut frame: impl FnMut(&mut App) -> Result<Duration>,
    ) -> Result<Vec<Trial>> {
        let modes = once(0).chain(self.counts.iter().copied());
        let mut modes: Vec<_> = modes.map(|workers| (workers, Vec::new())).collect();
        for _ in 0..ROUNDS {
            for (workers, rounds) in &mut modes {
                match *workers {
                    0 => app.set_serial(),
                    count => app.set_workers(count)?,
                }
                (0..WARM_UP_FRAMES).try_for_each(|_| frame(app).map(drop))?;
                let mut times = (0..self.frames).map(|_| frame(app)).collect::<Result<Vec<_>>>()?;
                rounds.push(median(&mut times));
            }
            modes.reverse();
        }
        modes.sort_unstable();
        Ok(modes.into_iter().map(|(workers, rounds)| Trial::of_rounds(workers, rounds)).collect())
    }
}

impl Default for Tuner {
    fn default() -> Self {
        Self::new()
    }
}
