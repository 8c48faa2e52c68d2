//! `run --report` and `run --trace`.

use std::path::PathBuf;

use clap::Args;
use frameweave::App;
use frameweave::profile::{
    Detail, Machine, PathStep, Prediction, Profiler, Report, Stall, Timeline,
};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::frame_times::{milliseconds, warm_up};
use super::output_file::OutputFile;
use super::trace_file::TraceFile;
use super::{Error, values};

#[derive(Args)]
pub(super) struct Profiling {
    /// Add each job's times, the critical path and the predicted speed-up to the results
    #[arg(long)]
    report: bool,
    /// Count this job as free in the report's critical path and prediction
    #[arg(long, value_name = "JOB", requires = "report")]
    without: Vec<String>,
    /// Write every job and chunk of every frame, for Perfetto
    #[arg(long, value_name = "FILE.json", value_parser = values::file("json"))]
    pub(super) trace: Option<PathBuf>,
}

/// Feeds each frame's timeline to the report and the trace. The default value does nothing.
#[derive(Default)]
pub(super) struct Profilers {
    profiler: Option<Profiler>,
    frames: usize,
    warm_up: usize,
    trace: Option<TraceFile>,
}

/// A report that can be written as JSON.
pub(super) struct FrameReport(pub(super) Report);

impl Profiling {
    pub(super) fn start(
        &self,
        app: &mut App,
        frames: Option<u32>,
        trace: Option<OutputFile>,
    ) -> Result<Profilers, Error> {
        let mut profilers = Profilers::default();
        if self.report {
            app.insert(Timeline::default());
            profilers.profiler = Some(profiler_without(&self.without));
            profilers.warm_up = warm_up(frames.map_or(usize::MAX, |frames| frames as usize));
        }
        if let Some(output) = trace {
            app.insert(Timeline::new(Detail::Chunks));
            profilers.trace = Some(TraceFile::new(output)?);
        }
        Ok(profilers)
    }
}

pub(super) fn profiler_without(jobs: &[String]) -> Profiler {
    jobs.iter().fold(Profiler::new(), Profiler::without)
}

impl Profilers {
    /// Adds the frame that `app` has just run.
    pub(super) fn add(&mut self, app: &App) {
        let Ok(timeline) = app.get::<Timeline>() else { return };
        if let Some(profiler) = &mut self.profiler {
            if self.frames == self.warm_up {
                profiler.clear();
            }
            profiler.add(&timeline);
        }
        if let Some(trace) = &mut self.trace {
            trace.add(&timeline);
        }
        self.frames += 1;
    }

    pub(super) fn finish_trace(&mut self) -> Result<(), Error> {
        self.trace.take().map_or(Ok(()), TraceFile::finish)
    }

    /// The report, if one was asked for.
    pub(super) fn report(&self) -> Result<Option<FrameReport>, Error> {
        let report = self.profiler.as_ref().map(Profiler::report).transpose();
        Ok(report.map_err(frameweave::Error::from)?.map(FrameReport))
    }
}

impl Serialize for FrameReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(report) = self;
        let jobs = report.jobs.iter().map(|job| {
            let [p50, p99, work, span] = [job.p50, job.p99, job.work, job.span].map(milliseconds);
            json!({
                "path": job.path, "frames": job.frames,
                "p50_ms": p50, "p99_ms": p99, "work_ms": work, "span_ms": span,
                "total_work_ms": milliseconds(job.total_work),
                "total_wait_ms": milliseconds(job.total_wait),
                "width_unknown": job.is_width_unknown,
            })
        });
        let stalls = report.stalls.iter().map(|Stall { path, frames, lost, cause, .. }| {
            json!({ "path": path, "frames": frames, "lost_ms": milliseconds(*lost), "cause": cause })
        });
        let slowest = report.slowest.iter().map(|frame| {
            json!({
                "number": frame.number, "elapsed_ms": milliseconds(frame.elapsed),
                "path": frame.path, "excess_ms": milliseconds(frame.excess), "cause": frame.cause,
            })
        });
        let whole = json!({
            "frames": report.frames,
            "workers": report.workers,
            "worker_use": report.worker_use,
            "work_ms": milliseconds(report.work),
            "critical_path_ms": milliseconds(report.critical_time),
            "serial_share": report.serial_share(),
            "bottleneck": report.bottleneck().map(|job| job.path),
            "verdict": report.verdict(),
            "left_out": report.left_out,
            "predicted": predictions(&report.prediction),
            "critical_path": steps(&report.critical_path),
            "jobs": Value::from_iter(jobs),
            "total_ms": milliseconds(report.total_time),
            "limits": steps(&report.limits),
            "gain": predictions(&report.gain),
            "stalls": Value::from_iter(stalls),
            "slowest": Value::from_iter(slowest),
            "machine": machine(&report.machine),
        });
        whole.serialize(serializer)
    }
}

fn steps(steps: &[PathStep]) -> Value {
    Value::from_iter(steps.iter().map(|PathStep { path, span, serial, waits_for, .. }| {
        let [span, serial] = [*span, *serial].map(milliseconds);
        json!({ "path": path, "span_ms": span, "serial_ms": serial, "waits_for": waits_for })
    }))
}

fn predictions(predictions: &[Prediction]) -> Value {
    Value::from_iter(predictions.iter().map(|Prediction { cores, speedup, low, high, .. }| {
        json!({ "cores": cores, "speedup": speedup, "low": low, "high": high })
    }))
}

fn machine(machine: &Machine) -> Value {
    let [wake, pass, claim] = [machine.wake, machine.pass, machine.claim].map(milliseconds);
    json!({
        "cores": machine.cores, "wake_ms": wake, "pass_ms": pass, "claim_ms": claim,
        "bandwidth_of_one": machine.bandwidth_of_one, "bandwidth_of_all": machine.bandwidth_of_all,
    })
}
