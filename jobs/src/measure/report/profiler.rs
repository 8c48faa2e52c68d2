//! Gathers runs for a report, in memory that does not grow with their number.

use std::time::Duration;

use super::prediction::Outlook;
use super::sample::Sample;
use super::stalls::Habits;
use super::summary::{JobSamples, Medians};
use super::totals::Totals;
use super::{Report, slowest};
use crate::measure::timeline::Timeline;
use crate::{Error, Machine};

/// Gathers [`Timeline`]s for a [`Report`] on all of them.
///
/// Totals and the slowest frames are exact. Percentiles, stalls and the prediction come from a
/// random sample of up to [`FRAMES`](Self::FRAMES), so its memory stops growing once it has those.
#[derive(Clone, Debug, Default)]
pub struct Profiler {
    sample: Sample,
    totals: Totals,
    left_out: Vec<String>,
    /// The frames and their time since the last `clear`.
    frames: usize,
    total_time: Duration,
    /// The number of the latest frame, which `clear` does not reset.
    number: u64,
    workers: usize,
    /// The process's memory at the first frame. By the report, the frames' data may be gone.
    first_memory: usize,
    measure_machine: Option<fn() -> Machine>,
}

impl Profiler {
    /// The most frames in the sample. It holds fewer if they average over 262 jobs.
    pub const FRAMES: usize = 2000;

    /// An empty profiler.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts the job at `path` as free in the work, the critical path and the prediction of the
    /// frames added from now on. That shows what would limit the frame next.
    #[must_use]
    pub fn without(mut self, path: impl Into<String>) -> Self {
        self.left_out.push(path.into());
        self
    }

    /// Adds a run, as one frame.
    pub fn add(&mut self, timeline: &Timeline) {
        if self.frames == 0 {
            self.first_memory = resident_memory();
        }
        self.frames += 1;
        self.number += 1;
        self.total_time = self.total_time.saturating_add(timeline.elapsed());
        self.workers = timeline.summary.workers;
        self.measure_machine = Some(timeline.measure_machine);
        self.totals.add(self.number, timeline);
        self.sample.offer(self.number, timeline, self.left_out.len());
    }

    /// Forgets every frame, as after a warm-up or a change in the number of workers.
    pub fn clear(&mut self) {
        let left_out = std::mem::take(&mut self.left_out);
        *self = Self { left_out, number: self.number, ..Self::default() };
    }

    /// Sums up the frames.
    ///
    /// The first report of a process measures the [`Machine`]. For a fraction of a second, that
    /// takes every core, and from 96 to 512 MB.
    ///
    /// # Errors
    ///
    /// If there are no frames, or if a job to leave out is in none of them.
    pub fn report(&self) -> Result<Report, Error> {
        let measure_machine = self.measure_machine.ok_or(Error::NoFrames)?;
        if let Some(path) = self.left_out.iter().find(|it| !self.totals.jobs.contains_key(*it)) {
            return Err(Error::UnknownJob { path: path.clone() });
        }
        let memory = self.first_memory.max(resident_memory());
        Ok(self.report_on(measure_machine(), memory))
    }

    /// The report for a process on `machine` that holds `memory` bytes.
    pub(super) fn report_on(&self, machine: Machine, memory: usize) -> Report {
        let frames = self.sample.frames();
        let (samples, habits) = (JobSamples::of(&frames), Habits::of(&frames));
        let Medians { p50, p99, worker_use, work, critical_time, critical_path } =
            Medians::of(&frames, &self.left_out);
        let Outlook { limits, remedy, prediction, gain } =
            Outlook::of(&frames, &self.left_out, &habits, machine, memory);
        let jobs = self.totals.jobs.iter().filter(|(_, job)| job.frames > 0);
        let jobs = jobs.map(|(path, job)| samples.report(path, job, habits.is_width_unknown(path)));
        let slow = self.sample.slowest.iter();
        let slow = slow.filter(|frame| Duration::from_nanos(frame.summary.elapsed) > p50);
        Report {
            frames: self.frames,
            workers: self.workers,
            p50,
            p99,
            worker_use,
            work,
            critical_time,
            jobs: jobs.collect(),
            critical_path,
            prediction,
            left_out: self.left_out.clone(),
            total_time: self.total_time,
            limits,
            gain,
            stalls: habits.stalls(&frames, self.frames),
            slowest: slowest::explain(slow, &frames, &samples),
            machine,
            remedy,
        }
    }

    #[cfg(test)]
    pub(super) fn sampled_frames(&self) -> usize {
        self.sample.frames().len()
    }
}

/// If the system does not tell, the most, which puts a prediction in the middle of its range.
fn resident_memory() -> usize {
    memory_stats::memory_stats().map_or(usize::MAX, |memory| memory.physical_mem)
}
