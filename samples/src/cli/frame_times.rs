//! Frame and stage times, and their percentiles.

use std::collections::VecDeque;
use std::time::Duration;

use frameweave::{App, Backend};
use serde::Serialize;

use super::profiling::Profilers;

/// The number of frames whose times are kept. A window may stay open for days, so older ones are
/// dropped.
const KEPT: usize = 36_000;
/// The most frames that count as warm-up. In a short run, the first fifth does.
const WARM_UP: usize = 30;

/// Percentiles in milliseconds, by nearest rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(super) struct Percentiles {
    pub(super) p50: f64,
    pub(super) p99: f64,
    pub(super) max: f64,
}

impl Percentiles {
    pub(super) fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let mut times: Vec<_> = times.into_iter().collect();
        times.sort_unstable();
        let at = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100);
            times.get(rank.saturating_sub(1)).copied().map_or(0.0, milliseconds)
        };
        Self { p50: at(50), p99: at(99), max: at(100) }
    }
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// How many of these frames count as warm-up.
pub(super) fn warm_up(frames: usize) -> usize {
    WARM_UP.min(frames.div_ceil(5)).min(frames.saturating_sub(1))
}

#[derive(Default)]
struct Series(VecDeque<Duration>);

impl Series {
    fn push(&mut self, time: Duration) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(time);
    }

    fn after_warm_up(&self) -> Percentiles {
        Percentiles::of(self.0.iter().copied().skip(self.warm_up()))
    }

    fn warm_up(&self) -> usize {
        warm_up(self.0.len())
    }
}

#[derive(Default)]
struct Stage {
    path: String,
    times: Series,
    /// The last frame in which the job ran, counting from 1.
    last_run: u64,
}

/// The times of a run's frames, and of the jobs in them.
#[derive(Default)]
pub(super) struct FrameTimes {
    pub(super) frames: u64,
    /// The backend is noted during the run, because closing a window drops its renderer.
    pub(super) backend: Option<Backend>,
    /// The last frame's step hash, if it was noted during the run. Closing a window makes the
    /// scenes exit, which may change the hash.
    pub(super) step_hash: Option<u64>,
    pub(super) profilers: Profilers,
    whole: Series,
    stages: Vec<Stage>,
}

impl FrameTimes {
    pub(super) fn new(profilers: Profilers) -> Self {
        Self { profilers, ..Self::default() }
    }

    /// Adds the frame that `app` has just run, which took `work`.
    pub(super) fn add(&mut self, app: &App, work: Duration) {
        self.frames += 1;
        self.backend = app.backend();
        self.profilers.add(app);
        self.whole.push(work);
        app.timings(|timing| {
            let known = self.stages.iter().position(|stage| stage.path == timing.path);
            let index = known.unwrap_or_else(|| {
                self.stages.push(Stage { path: timing.path.to_owned(), ..Stage::default() });
                self.stages.len() - 1
            });
            let stage = &mut self.stages[index];
            stage.times.push(timing.elapsed);
            if timing.calls > 0 {
                stage.last_run = self.frames;
            }
        });
    }

    pub(super) fn frame_ms(&self) -> Percentiles {
        self.whole.after_warm_up()
    }

    /// The path and median of each job that ran after the warm-up, in serial order.
    pub(super) fn stages(&self) -> impl Iterator<Item = (&str, f64)> {
        let ran = self.stages.iter().filter(|stage| stage.last_run > self.whole.warm_up() as u64);
        ran.map(|stage| (stage.path.as_str(), stage.times.after_warm_up().p50))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let percentiles = Percentiles::of((1..=200).rev().map(Duration::from_millis));
        assert_eq!(percentiles, Percentiles { p50: 100.0, p99: 198.0, max: 200.0 });
        assert_eq!(Percentiles::of([]), Percentiles::default());
    }
}
