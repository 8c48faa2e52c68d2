//! Many runs summed up: where the time goes, and what more cores would do.
//!
//! The [`profiler`] keeps exact [`totals`] for each job, the slowest frames, and a random
//! [`sample`] of all frames. A report takes its percentiles from the sample. It then takes the
//! [`stalls`] out of each sampled frame, and gives the rest to the [`prediction`], which plays it on
//! a number of cores by [`playback`]. [`slowest`] explains the slowest frames, and [`text`] and
//! [`verdict`] put it all in words.

mod playback;
mod prediction;
mod profiler;
mod sample;
mod slowest;
mod stalls;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod totals;
mod verdict;

use std::time::Duration;

use crate::Machine;
use crate::measure::clock::Nanos;
pub use profiler::Profiler;

/// What a [`Profiler`] found in all the frames that it was given. Times are medians over the frames
/// unless named otherwise, and `Display` lays it out for people.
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
    /// The time of all frames, added up.
    pub total_time: Duration,
    /// What each job adds to the critical path of the mean frame, without stalls. The most comes
    /// first. Unlike [`critical_path`](Self::critical_path), it has jobs that only some frames run.
    pub limits: Vec<PathStep>,
    /// What [`prediction`](Self::prediction) would be if the [`bottleneck`](Self::bottleneck) were
    /// spread evenly over all cores.
    pub gain: Vec<Prediction>,
    /// The jobs that were held up now and then. The one that lost most time comes first.
    pub stalls: Vec<Stall>,
    /// Up to five frames that were slower than the median, the slowest first.
    pub slowest: Vec<SlowFrame>,
    /// The costs that the prediction takes in.
    pub machine: Machine,
    /// The bottleneck's own advice, if it has some.
    remedy: Option<&'static str>,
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
    /// Its work in all frames, added up.
    pub total_work: Duration,
    /// Its waits in all frames, added up. They are no part of its work.
    pub total_wait: Duration,
    /// Whether other threads seem to work for it outside its passes, as in a `par_iter`, or it
    /// blocks. Its work and span then count that time as serial, though it may not be.
    pub is_width_unknown: bool,
}

/// Time that a job lost now and then, which says nothing of how it scales.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stall {
    /// The job's path.
    pub path: String,
    /// In how many frames it stalled. Past [`Profiler::FRAMES`], this is an estimate.
    pub frames: usize,
    /// The mean time that it lost in such a frame.
    pub lost: Duration,
    /// How it lost most of that, in words.
    pub cause: String,
}

/// One of the slowest frames.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlowFrame {
    /// Its place among all frames that the profiler was ever given, from 1, as in a trace.
    pub number: u64,
    /// How long it took.
    pub elapsed: Duration,
    /// The job that exceeded its time in the median frame by most. `None` if more was lost while no
    /// job ran.
    pub path: Option<String>,
    /// By how much.
    pub excess: Duration,
    /// Why, in words.
    pub cause: String,
}

/// A call on the critical path, or in [`Report::limits`] the mean of a job's calls there.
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
/// It is the work of all frames over the time that they would take, without waits and stalls. It
/// takes in the [`Machine`]'s costs of waking workers and claiming chunks. How much of the work is
/// bound by memory bandwidth cannot be measured, which gives the range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The number of cores, with a worker on each.
    pub cores: usize,
    /// The speed-up over one thread doing the same work.
    pub speedup: f64,
    /// The same if all wide work is bound by memory, whose bandwidth more cores do not raise
    /// beyond the trend that was measured.
    pub low: f64,
    /// The same if none is, chunks divide evenly, and work of unknown width is wide.
    pub high: f64,
}

impl Report {
    /// The critical path as a share of all work. No speed-up can exceed its inverse.
    pub fn serial_share(&self) -> f64 {
        ratio(self.critical_time.as_nanos() as u64, self.work.as_nanos() as u64)
    }

    /// The job that adds most to the critical path over all frames, with its mean time there.
    pub fn bottleneck(&self) -> Option<PathStep> {
        self.limits.first().cloned()
    }

    /// The mean over all frames of a time that was added up over them.
    fn per_frame(&self, total: Duration) -> Duration {
        total.div_f64(self.frames.max(1) as f64)
    }
}

/// Divides two times. Zero counts as a nanosecond, so 0 / 0 is 1.
fn ratio(part: Nanos, whole: Nanos) -> f64 {
    part.max(1) as f64 / whole.max(1) as f64
}

/// The item at a percentile, by the nearest-rank method.
fn percentile<T: Copy + PartialOrd>(items: impl Iterator<Item = T>, percent: usize) -> Option<T> {
    let mut items: Vec<_> = items.collect();
    let index = (items.len() * percent).div_ceil(100).checked_sub(1)?;
    let order = |a: &T, b: &T| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
    Some(*items.select_nth_unstable_by(index, order).1)
}
