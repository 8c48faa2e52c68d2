//! The latest runs, reduced to what a report needs.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;

use super::{JobReport, PathStep, Prediction, Report};
use crate::Error;
use crate::measure::clock::Nanos;
use crate::measure::timeline::{Cost, CriticalCall, Simulation, Timeline, Topology, VertexInfo};

const PREDICTED_CORES: [usize; 6] = [2, 4, 8, 16, 32, 64];

/// Gathers [`Timeline`]s for a [`Report`]. It keeps the latest [`FRAMES`](Self::FRAMES), and its
/// memory stops growing once it has that many.
#[derive(Clone, Debug, Default)]
pub struct Profiler {
    frames: VecDeque<FrameSummary>,
    left_out: Vec<String>,
    simulation: Simulation,
}

#[derive(Clone, Debug, Default)]
struct FrameSummary {
    topology: Arc<Topology>,
    workers: usize,
    elapsed: Nanos,
    /// All work, including the jobs that `work` leaves out.
    busy: Nanos,
    work: Nanos,
    critical: Nanos,
    predicted: [Nanos; PREDICTED_CORES.len()],
    path: Vec<CriticalCall>,
    /// The total of each vertex, or `None` if it was not called.
    totals: Vec<Option<VertexTotal>>,
}

/// The sum of a vertex's calls in one frame.
#[derive(Clone, Copy, Debug, Default)]
struct VertexTotal {
    elapsed: Nanos,
    work: Nanos,
    span: Nanos,
}

impl Profiler {
    /// The most frames that a report covers.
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
        let oldest = (self.frames.len() == Self::FRAMES).then(|| self.frames.pop_front());
        let FrameSummary { mut path, mut totals, .. } = oldest.flatten().unwrap_or_default();
        let Timeline { run, summary, .. } = timeline;
        let counts = |info: &VertexInfo| !info.waits && !self.left_out.contains(&info.path);

        let (mut busy, mut work) = (0, 0);
        totals.clear();
        totals.resize(run.topology.vertices.len(), None);
        for (vertex, call) in run.steps.iter().filter_map(|step| Some((step.vertex, step.call?))) {
            let info = run.topology.info(vertex);
            let total: &mut VertexTotal = totals[vertex as usize].get_or_insert_default();
            total.elapsed += call.interval.elapsed;
            total.work += call.cost.work();
            total.span += call.cost.span();
            busy += if info.waits { 0 } else { call.cost.work() };
            work += if counts(info) { call.cost.work() } else { 0 };
        }

        let predicted = PREDICTED_CORES.map(|cores| {
            let length = |info: &VertexInfo, cost: Cost| counts(info).then(|| cost.on(cores));
            self.simulation.simulate(run, length).max(work / cores as Nanos)
        });
        let critical =
            self.simulation.simulate(run, |info, cost| counts(info).then(|| cost.span()));
        self.simulation.critical_path(run, &mut path);

        let (topology, workers, elapsed) =
            (Arc::clone(&run.topology), summary.workers, summary.elapsed);
        let frame = FrameSummary {
            topology,
            workers,
            elapsed,
            busy,
            work,
            critical,
            predicted,
            path,
            totals,
        };
        self.frames.push_back(frame);
    }

    /// Forgets every frame, as after a warm-up or a change in the number of workers.
    pub fn clear(&mut self) {
        self.frames.clear();
    }

    /// Sums up the frames that it holds.
    ///
    /// # Errors
    ///
    /// If there are none, or if a job to leave out is in none of them.
    pub fn report(&self) -> Result<Report, Error> {
        let latest = self.frames.back().ok_or(Error::NoFrames)?;
        let vertices = || self.frames.iter().flat_map(|frame| &frame.topology.vertices);
        let is_unknown = |path: &&String| !vertices().any(|info| info.path == **path);
        if let Some(path) = self.left_out.iter().find(is_unknown) {
            return Err(Error::UnknownJob { path: path.clone() });
        }

        let time = |percent, of: fn(&FrameSummary) -> Nanos| {
            percentile(self.frames.iter().map(of), percent)
        };
        let median = |of: &dyn Fn(&FrameSummary) -> f64| {
            of(ranked(self.frames.iter(), 50, |a, b| of(a).total_cmp(&of(b))))
        };
        let prediction = PREDICTED_CORES.iter().enumerate().map(|(index, &cores)| Prediction {
            cores,
            speedup: median(&|frame| ratio(frame.work, frame.predicted[index])),
        });
        let typical = ranked(self.frames.iter(), 50, |a, b| a.critical.cmp(&b.critical));
        let threads = |frame: &FrameSummary| frame.workers.max(1) as Nanos;
        Ok(Report {
            frames: self.frames.len(),
            workers: latest.workers,
            p50: time(50, |frame| frame.elapsed),
            p99: time(99, |frame| frame.elapsed),
            worker_use: median(&|frame| ratio(frame.busy, frame.elapsed * threads(frame))),
            work: time(50, |frame| frame.work),
            critical_time: Duration::from_nanos(typical.critical),
            jobs: self.jobs(),
            critical_path: typical
                .path
                .iter()
                .map(|&critical| typical.path_step(critical))
                .collect(),
            prediction: prediction.collect(),
            left_out: self.left_out.clone(),
        })
    }

    /// Sums up each job, in the latest frame's order. Jobs are matched by path, since compiling
    /// the graph again renumbers its vertices.
    fn jobs(&self) -> Vec<JobReport> {
        let latest = self.frames.back().into_iter().flat_map(|frame| &frame.topology.vertices);
        let mut jobs: IndexMap<&str, Vec<VertexTotal>> =
            latest.map(|info| (info.path.as_str(), Vec::new())).collect();
        for frame in &self.frames {
            for (info, total) in frame.topology.vertices.iter().zip(&frame.totals) {
                jobs.entry(&info.path).or_default().extend(total);
            }
        }
        let report = |(path, totals): (&str, Vec<VertexTotal>)| {
            let time =
                |percent, of: fn(&VertexTotal) -> Nanos| percentile(totals.iter().map(of), percent);
            (!totals.is_empty()).then(|| JobReport {
                path: path.to_owned(),
                frames: totals.len(),
                p50: time(50, |total| total.elapsed),
                p99: time(99, |total| total.elapsed),
                work: time(50, |total| total.work),
                span: time(50, |total| total.span),
            })
        };
        jobs.into_iter().filter_map(report).collect()
    }
}

impl FrameSummary {
    fn path_step(&self, critical: CriticalCall) -> PathStep {
        let info = self.topology.info(critical.vertex);
        PathStep {
            path: info.path.clone(),
            span: Duration::from_nanos(critical.call.cost.span()),
            serial: Duration::from_nanos(critical.call.cost.serial),
            waits_for: critical.cause(&self.topology).to_string(),
        }
    }
}

/// Divides two times. Zero counts as a nanosecond, so 0 / 0 is 1.
pub(super) fn ratio(part: Nanos, whole: Nanos) -> f64 {
    part.max(1) as f64 / whole.max(1) as f64
}

fn percentile(times: impl Iterator<Item = Nanos>, percent: usize) -> Duration {
    Duration::from_nanos(ranked(times, percent, Ord::cmp))
}

/// The item at a percentile, by the nearest-rank method. `items` must not be empty.
fn ranked<T: Copy>(
    items: impl Iterator<Item = T>,
    percent: usize,
    order: impl FnMut(&T, &T) -> std::cmp::Ordering,
) -> T {
    let mut items: Vec<_> = items.collect();
    let rank = (items.len() * percent).div_ceil(100);
    *items.select_nth_unstable_by(rank - 1, order).1
}
