//! The medians and percentiles of the sampled frames, as they were measured.

use std::collections::HashMap;
use std::time::Duration;

use indexmap::IndexMap;

use super::sample::Frame;
use super::totals::{JobTotal, Total};
use super::{JobReport, PathStep, percentile, ratio};
use crate::measure::clock::Nanos;
use crate::measure::timeline::{Simulation, Unrolled, VertexInfo};

impl Frame {
    /// Whether a job counts in the work, the critical path and the prediction.
    pub(super) fn counts(&self, info: &VertexInfo, left_out: &[String]) -> bool {
        !info.waits && !left_out[..self.left_out].contains(&info.path)
    }

    /// Each job's calls, added up.
    pub(super) fn totals(&self) -> IndexMap<&str, Total> {
        let mut totals = IndexMap::<_, Total>::new();
        self.calls()
            .for_each(|(info, call)| totals.entry(&*info.path).or_default().add(info, call));
        totals
    }
}

/// The figures of whole frames.
pub(super) struct Medians {
    pub(super) p50: Duration,
    pub(super) p99: Duration,
    pub(super) worker_use: f64,
    pub(super) work: Duration,
    pub(super) critical_time: Duration,
    pub(super) critical_path: Vec<PathStep>,
}

impl Medians {
    pub(super) fn of(frames: &[&Frame], left_out: &[String]) -> Self {
        let work = |frame: &Frame, counts: &dyn Fn(&VertexInfo) -> bool| -> Nanos {
            frame.calls().filter(|(info, _)| counts(info)).map(|(_, call)| call.cost.work()).sum()
        };
        let worker_use = frames.iter().map(|frame| {
            let threads = frame.summary.workers.max(1) as Nanos;
            ratio(work(frame, &|info| !info.waits), frame.summary.elapsed * threads)
        });
        let counted = frames.iter().map(|it| work(it, &|info| it.counts(info, left_out)));
        let elapsed = || frames.iter().map(|frame| frame.summary.elapsed);

        let (mut run, mut simulation) = (Unrolled::default(), Simulation::default());
        let mut simulate = |frame: &Frame| {
            run.refill(&frame.topology, frame.steps.iter().copied());
            simulation
                .simulate(&run, |info, cost| frame.counts(info, left_out).then(|| cost.span()))
        };
        let lengths = frames.iter().enumerate().map(|(index, frame)| (simulate(frame), index));
        let critical = percentile(lengths, 50).map_or(0, |(_, index)| simulate(frames[index]));
        let mut path = Vec::new();
        simulation.critical_path(&run, &mut path);
        let steps = path.iter().map(|critical| PathStep {
            path: run.topology.info(critical.vertex).path.clone(),
            span: Duration::from_nanos(critical.call.cost.span()),
            serial: Duration::from_nanos(critical.call.cost.serial),
            waits_for: critical.cause(&run.topology).to_string(),
        });
        Self {
            p50: time_at(elapsed(), 50),
            p99: time_at(elapsed(), 99),
            worker_use: percentile(worker_use, 50).unwrap_or(0.0),
            work: time_at(counted, 50),
            critical_time: Duration::from_nanos(critical),
            critical_path: steps.collect(),
        }
    }
}

/// For each job, its total in each sampled frame in which it ran.
pub(super) struct JobSamples<'a> {
    jobs: HashMap<&'a str, Vec<Total>>,
    frames: usize,
}

impl<'a> JobSamples<'a> {
    pub(super) fn of(frames: &[&'a Frame]) -> Self {
        let mut jobs = HashMap::<_, Vec<_>>::new();
        for (path, total) in frames.iter().flat_map(|frame| frame.totals()) {
            jobs.entry(path).or_default().push(total);
        }
        Self { jobs, frames: frames.len() }
    }

    /// A job's total in the frame that is the median for it, counting those in which it did not run.
    pub(super) fn usual(&self, path: &str) -> Total {
        let totals = self.jobs.get(path).map_or(&[][..], Vec::as_slice);
        let ran = totals.iter().enumerate().map(|(index, total)| Some((total.elapsed, index)));
        let all = ran.chain(std::iter::repeat(None)).take(self.frames);
        percentile(all, 50).flatten().map_or_else(Total::default, |(_, index)| totals[index])
    }

    pub(super) fn report(&self, path: &str, job: &JobTotal, is_width_unknown: bool) -> JobReport {
        // A job so rare that the sample has missed it gets its means.
        let time = |percent, of: fn(&Total) -> Nanos| match self.jobs.get(path) {
            Some(totals) => time_at(totals.iter().map(of), percent),
            None => Duration::from_nanos(of(&job.total) / job.frames as Nanos),
        };
        JobReport {
            path: path.to_owned(),
            frames: job.frames,
            p50: time(50, |total| total.elapsed),
            p99: time(99, |total| total.elapsed),
            work: time(50, |total| total.cost.work()),
            span: time(50, |total| total.cost.span()),
            total_work: Duration::from_nanos(job.total.cost.work()),
            total_wait: Duration::from_nanos(job.total.cost.waited),
            is_width_unknown,
        }
    }
}

fn time_at(times: impl Iterator<Item = Nanos>, percent: usize) -> Duration {
    Duration::from_nanos(percentile(times, percent).unwrap_or(0))
}
