//! A frame report as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Report;
use super::tuning::milliseconds;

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
            })
        });
        let critical_path = report.critical_path.iter().map(|step| {
            let span = milliseconds(step.span);
            json!({ "path": step.path, "span_ms": span, "waits_for": step.waits_for })
        });
        let predicted =
            report.prediction.iter().map(|it| json!({ "cores": it.cores, "speedup": it.speedup }));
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
            "predicted": Value::from_iter(predicted),
            "critical_path": Value::from_iter(critical_path),
            "jobs": Value::from_iter(jobs),
        });
        whole.serialize(serializer)
    }
}
