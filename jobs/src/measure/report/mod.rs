//! Many runs summed up: where the time goes, and what more cores would do.

mod profiler;
#[cfg(test)]
mod tests;
mod text;

use std::time::Duration;

use indexmap::IndexMap;

pub use profiler::Profiler;

/// What a [`Profiler`] found. Times are medians over the frames unless named otherwise, and
/// `Display` lays it out for people.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// How many frames it covers.
    pub frames: usize,
    /// The worker count of the latest frame. 0 in serial mode.
    pub workers: usize,
    /// The median frame time.
    pub p50: Duration,
    /// The frame time at the 99th percentile.
    pub p99: Duration,
    /// All work divided by the time that the workers had. Main-thread jobs can take it past 1.
    pub worker_use: f64,
    /// A frame's time on all threads together.
    pub work: Duration,
    /// The length of the critical path: a frame's time with as many workers as it can use.
    pub critical_time: Duration,
    /// Each job and condition that ran, in serial order.
    pub jobs: Vec<JobReport>,
    /// The calls on the critical path, in the frame where that is of median length.
    pub critical_path: Vec<PathStep>,
    /// The predicted speed-ups for 2, 4 and so on up to 64 cores.
    pub prediction: Vec<Prediction>,
    /// The jobs that count as free in the work, the critical path and the prediction.
    pub left_out: Vec<String>,
}

/// One job, with its calls in each frame added up, over the frames in which it ran.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JobReport {
    /// Its path, or its group's if it is a condition.
    pub path: String,
    /// How many frames it ran in.
    pub frames: usize,
    /// The median time from its start to its end.
    pub p50: Duration,
    /// The same at the 99th percentile.
    pub p99: Duration,
    /// Its time on all threads together.
    pub work: Duration,
    /// Its serial part plus the longest chunk of each wide pass.
    pub span: Duration,
}

/// A call on the critical path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathStep {
    /// The job's path.
    pub path: String,
    /// What it adds to the critical path.
    pub span: Duration,
    /// The part of that outside wide passes.
    pub serial: Duration,
    /// What ties it to the step before, as [`Cause`](crate::Cause) prints it.
    pub waits_for: String,
}

/// A speed-up that follows from the measured graph, but was not itself measured.
///
/// It is a best case: it knows nothing of memory bandwidth, caches or the cost of waking a thread.
/// A `par_iter` is not timed, and counts as serial.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The number of cores, with a worker on each.
    pub cores: usize,
    /// The speed-up over one thread doing the same work.
    pub speedup: f64,
}

impl Report {
    /// The critical path as a share of all work. No speed-up can exceed its inverse.
    pub fn serial_share(&self) -> f64 {
        profiler::ratio(self.critical_time.as_nanos() as u64, self.work.as_nanos() as u64)
    }

    /// The job that adds most to the critical path, with its steps there added up.
    pub fn bottleneck(&self) -> Option<PathStep> {
        let mut jobs = IndexMap::<&str, PathStep>::new();
        for step in &self.critical_path {
            let add = |sum: &mut PathStep| {
                sum.span += step.span;
                sum.serial += step.serial;
            };
            jobs.entry(&step.path).and_modify(add).or_insert_with(|| step.clone());
        }
        jobs.into_values().max_by_key(|job| job.span)
    }
}
