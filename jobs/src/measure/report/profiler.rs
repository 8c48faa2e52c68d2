//! The latest runs, reduced to what a report needs.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;

use super::{JobReport, PathStep, Prediction, Report};
use crate::Error;
use crate::measure::clock::Nanos;
use crate::measure::timeline::{Cost, Link, Node, Schedule, Shape, Timeline};

const PREDICTED_CORES: [usize; 6] = [2, 4, 8, 16, 32, 64];

/// Gathers [`Timeline`]s for a [`Report`]. It keeps the latest [`FRAMES`](Self::FRAMES), and its
/// memory stops growing once it has that many.
#[derive(Clone, Debug, Default)]
pub struct Profiler {
    frames: VecDeque<Frame>,
    left_out: Vec<String>,
    schedule: Schedule,
}

#[derive(Clone, Debug, Default)]
struct Frame {
    shape: Arc<Shape>,
    workers: usize,
    elapsed: Nanos,
    /// With the jobs that are left out, unlike `work`.
    busy: Nanos,
    work: Nanos,
    critical: Nanos,
    predicted: [Nanos; PREDICTED_CORES.len()],
    path: Vec<Link>,
    /// One for each vertex.
    totals: Vec<Option<Total>>,
}

/// All of a vertex's calls in a frame.
#[derive(Clone, Copy, Debug, Default)]
struct Total {
    elapsed: Nanos,
    work: Nanos,
    span: Nanos,
}

impl Profiler {
    /// The most frames that a report covers.
    pub const FRAMES: usize = 2000;

    /// One that has seen no frame.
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

    /// Takes in a run.
    pub fn add(&mut self, timeline: &Timeline) {
        let oldest = (self.frames.len() == Self::FRAMES).then(|| self.frames.pop_front());
        let Frame { mut path, mut totals, .. } = oldest.flatten().unwrap_or_default();
        let Timeline { run, extent, .. } = timeline;
        let counts = |node: &Node| !node.waits && !self.left_out.contains(&node.path);

        let (mut busy, mut work) = (0, 0);
        totals.clear();
        totals.resize(run.shape.nodes.len(), None);
        for (vertex, call) in run.steps.iter().filter_map(|step| Some((step.vertex, step.call?))) {
            let node = run.shape.node(vertex);
            let total: &mut Total = totals[vertex as usize].get_or_insert_default();
            total.elapsed += call.interval.elapsed;
            total.work += call.cost.work();
            total.span += call.cost.span();
            busy += if node.waits { 0 } else { call.cost.work() };
            work += if counts(node) { call.cost.work() } else { 0 };
        }

        let predicted = PREDICTED_CORES.map(|cores| {
            let length = |node: &Node, cost: Cost| counts(node).then(|| cost.on(cores));
            self.schedule.play(run, length).max(work / cores as Nanos)
        });
        let critical = self.schedule.play(run, |node, cost| counts(node).then(|| cost.span()));
        self.schedule.critical_path(run, &mut path);

        let (shape, workers, elapsed) = (Arc::clone(&run.shape), extent.workers, extent.elapsed);
        let frame =
            Frame { shape, workers, elapsed, busy, work, critical, predicted, path, totals };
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
    /// If there are none, or if none had a job that was to be left out.
    pub fn report(&self) -> Result<Report, Error> {
        let latest = self.frames.back().ok_or(Error::NoFrames)?;
        let nodes = || self.frames.iter().flat_map(|frame| &frame.shape.nodes);
        let is_unknown = |path: &&String| !nodes().any(|node| node.path == **path);
        if let Some(path) = self.left_out.iter().find(is_unknown) {
            return Err(Error::UnknownJob { path: path.clone() });
        }

        let time =
            |percent, of: fn(&Frame) -> Nanos| percentile(self.frames.iter().map(of), percent);
        let median = |of: &dyn Fn(&Frame) -> f64| {
            of(ranked(self.frames.iter(), 50, |a, b| of(a).total_cmp(&of(b))))
        };
        let prediction = PREDICTED_CORES.iter().enumerate().map(|(index, &cores)| Prediction {
            cores,
            speedup: median(&|frame| ratio(frame.work, frame.predicted[index])),
        });
        let typical = ranked(self.frames.iter(), 50, |a, b| a.critical.cmp(&b.critical));
        let threads = |frame: &Frame| frame.workers.max(1) as Nanos;
        Ok(Report {
            frames: self.frames.len(),
            workers: latest.workers,
            p50: time(50, |frame| frame.elapsed),
            p99: time(99, |frame| frame.elapsed),
            worker_use: median(&|frame| ratio(frame.busy, frame.elapsed * threads(frame))),
            work: time(50, |frame| frame.work),
            critical_time: Duration::from_nanos(typical.critical),
            jobs: self.jobs(),
            critical_path: typical.path.iter().map(|&link| typical.path_step(link)).collect(),
            prediction: prediction.collect(),
            left_out: self.left_out.clone(),
        })
    }

    /// By path, since the graph may have been compiled anew. The latest frame sets the order.
    fn jobs(&self) -> Vec<JobReport> {
        let latest = self.frames.back().into_iter().flat_map(|frame| &frame.shape.nodes);
        let mut jobs: IndexMap<&str, Vec<Total>> =
            latest.map(|node| (node.path.as_str(), Vec::new())).collect();
        for frame in &self.frames {
            for (node, total) in frame.shape.nodes.iter().zip(&frame.totals) {
                jobs.entry(&node.path).or_default().extend(total);
            }
        }
        let report = |(path, totals): (&str, Vec<Total>)| {
            let time =
                |percent, of: fn(&Total) -> Nanos| percentile(totals.iter().map(of), percent);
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

impl Frame {
    fn path_step(&self, link: Link) -> PathStep {
        let node = self.shape.node(link.vertex);
        PathStep {
            path: node.path.clone(),
            span: Duration::from_nanos(link.call.cost.span()),
            serial: Duration::from_nanos(link.call.cost.serial),
            waits_for: link.cause(&self.shape).to_string(),
        }
    }
}

/// 1 for nothing over nothing.
pub(super) fn ratio(part: Nanos, whole: Nanos) -> f64 {
    part.max(1) as f64 / whole.max(1) as f64
}

fn percentile(times: impl Iterator<Item = Nanos>, percent: usize) -> Duration {
    Duration::from_nanos(ranked(times, percent, Ord::cmp))
}

/// The item of the nearest rank. There is at least one.
fn ranked<T: Copy>(
    items: impl Iterator<Item = T>,
    percent: usize,
    order: impl FnMut(&T, &T) -> std::cmp::Ordering,
) -> T {
    let mut items: Vec<_> = items.collect();
    let rank = (items.len() * percent).div_ceil(100);
    *items.select_nth_unstable_by(rank - 1, order).1
}
