//! A frame report as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::tuning::milliseconds;
use super::{Machine, PathStep, Prediction, Report, Stall};

/// A report with the keys of `frameweave run --report --json`. It is for that command.
#[derive(Clone, Debug)]
pub struct ReportJson(pub Report);

impl Serialize for ReportJson {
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
