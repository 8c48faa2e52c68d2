//! Timing a user's app in serial mode and on each worker count.
//!
//! Each round runs the same frames of a fresh app in every mode. So neither a machine that slows
//! down nor a lucky heap layout favours one mode, and every run must end with the same hash.
//! `rounds` runs them, `benchmark` lays out what they measured, and `plot` draws it.

mod benchmark;
mod plot;
mod rounds;

use std::fmt;
use std::iter::{once, successors};
use std::time::Duration;

use frameweave_jobs::MAX_WORKERS;

use super::{Trial, Tuner, Tuning};
use crate::app::core_count;
use crate::error::within;
use crate::{App, Recording, Result};
pub use benchmark::Benchmark;
use rounds::{Mode, Rounds};

/// Times your app as `frameweave bench` and `frameweave tune` time a sample.
///
/// Each of five rounds builds the app afresh for each mode, runs ten frames to warm up, and times
/// the frames after them. An app with no renderer gets the noop backend.
///
/// ```
/// # use frameweave::{prelude::*, profile::Bench};
/// fn build() -> Result<App> {
///     let mut app = App::new();
///     app.scene_mut().spawn_many(1000, |_, node| node)?;
///     Ok(app)
/// }
///
/// let benchmark = Bench::new("my game").run(build)?;
/// println!("{benchmark}");
/// let (json, plot) = (benchmark.to_json(), benchmark.to_svg());
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct Bench<'a> {
    name: String,
    workers: Option<Vec<usize>>,
    has_auto: bool,
    frames: Option<u32>,
    delta: Duration,
    recording: Option<Recording>,
    without: Vec<String>,
    progress: Box<dyn FnMut(u64, u64) + 'a>,
}

impl<'a> Bench<'a> {
    /// `name` heads the table, and is the `sample` of the JSON and the label in the plot.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            workers: None,
            has_auto: false,
            frames: None,
            delta: Duration::from_nanos(16_666_667),
            recording: None,
            without: Vec::new(),
            progress: Box::new(|_, _| {}),
        }
    }

    /// The counts to compare with serial mode. Otherwise [`run`](Self::run) takes 1, 2, 4 and so on
    /// up to the cores, and [`tune`](Self::tune) those of a [`Tuner`].
    pub fn workers(self, counts: impl IntoIterator<Item = usize>) -> Self {
        Self { workers: Some(counts.into_iter().collect()), ..self }
    }

    /// Whether [`run`](Self::run) also times the [automatic count](App::set_auto_workers).
    pub fn auto_workers(self, has_auto: bool) -> Self {
        Self { has_auto, ..self }
    }

    /// The timed frames of each round. Otherwise it is 40, or the whole of a recording.
    pub fn frames(self, frames: u32) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// The time between frames, which is 1/60 s unless set. A recording has its own.
    pub fn delta(self, delta: Duration) -> Self {
        Self { delta, ..self }
    }

    /// [Replays](App::replay) this in every round. An untimed round first checks its hashes, unless
    /// it is [unchecked](Recording::unchecked).
    pub fn replay(self, recording: Recording) -> Self {
        Self { recording: Some(recording), ..self }
    }

    /// Counts the job with this path as free in the prediction.
    pub fn without(mut self, job: impl Into<String>) -> Self {
        self.without.push(job.into());
        self
    }

    /// Calls `progress` after each frame, with the frames done and the frames in all.
    pub fn on_progress(self, progress: impl FnMut(u64, u64) + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// The worker counts, if they were set.
    pub fn get_workers(&self) -> Option<&[usize]> {
        self.workers.as_deref()
    }

    /// Whether the automatic count is timed too.
    pub fn has_auto_workers(&self) -> bool {
        self.has_auto
    }

    /// The timed frames of each round, if they were set.
    pub fn get_frames(&self) -> Option<u32> {
        self.frames
    }

    /// The time between frames.
    pub fn get_delta(&self) -> Duration {
        self.delta
    }

    /// Measures the speed-up of each count, and predicts it for more cores. `build` must make the
    /// same app each time.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, `build` or a frame fails, the app ends early, or two rounds
    /// end with [different hashes](crate::Error::HashesDiffer).
    pub fn run(mut self, build: impl FnMut() -> Result<App>) -> Result<Benchmark> {
        let counts = self.workers.take().unwrap_or_else(|| {
            let (cores, doubling) = (core_count(), successors(Some(1), |count| Some(count * 2)));
            doubling.take_while(|&count| count < cores).chain([cores]).collect()
        });
        let mut modes = modes(&counts)?;
        modes.extend(self.has_auto.then(|| Mode { workers: core_count(), is_auto: true }));
        let mut rounds = Rounds::new(&mut self, build, modes, true)?;
        let report = rounds.profile()?;
        let measured = rounds.time()?;
        Ok(Benchmark::new(self.name, &measured, report))
    }

    /// Finds the fewest workers that are within 5% of the best count. Unlike with a [`Tuner`],
    /// every count gets the very same frames. It fails as [`run`](Self::run) does.
    pub fn tune(mut self, build: impl FnMut() -> Result<App>) -> Result<Tuning> {
        let tuner = self.workers.take().into_iter().fold(Tuner::new(), Tuner::workers);
        let counts = tuner.get_workers();
        within("the number of worker counts to try", counts.len() as f64, 1.0, MAX_WORKERS as f64)?;
        let is_checked = self.recording.as_ref().is_some_and(|it| !it.is_unchecked());
        let mut rounds = Rounds::new(&mut self, build, modes(counts)?, is_checked)?;
        if is_checked {
            rounds.check()?;
        }
        let trials =
            rounds.time()?.into_iter().map(|it| Trial::of_rounds(it.mode.workers, it.medians));
        Ok(Tuning::from_trials(trials.collect()))
    }
}

/// Serial mode, and then each of `counts`.
fn modes(counts: &[usize]) -> Result<Vec<Mode>> {
    for &count in counts {
        within("a worker count to try", count as f64, 1.0, MAX_WORKERS as f64)?;
    }
    Ok(once(&0).chain(counts).map(|&workers| Mode { workers, is_auto: false }).collect())
}

impl fmt::Debug for Bench<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bench").field("name", &self.name).finish_non_exhaustive()
    }
}
