//! A report in words and tables.

use std::fmt;
use std::time::Duration;

use super::{JobReport, PathStep, Prediction, Report};
use crate::escape::on_one_line;
use crate::measure::clock::milliseconds;

/// A row below this share of its table's total is counted at the end, rather than shown.
const LEAST_SHOWN: f64 = 0.005;

impl Report {
    /// Names the job that limits scaling, and says what would help.
    pub fn verdict(&self) -> String {
        let Some(PathStep { path, span, serial, .. }) = self.bottleneck() else {
            return "No job ran, so none limits scaling.".into();
        };
        let advice = if serial * 2 >= span {
            "Most of that runs on one thread: share it among the workers, or make it shorter."
        } else {
            "Most of that is its longest chunks: make them smaller or more even."
        };
        format!(
            "`{}` limits scaling: it takes {:.3} ms of the {:.3} ms that more cores cannot \
             shorten. {advice}",
            on_one_line(&path),
            milliseconds(span),
            milliseconds(self.critical_time),
        )
    }

    fn write_jobs(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        writeln!(f, "{:<width$}   p50 ms   p99 ms  work ms  span ms", "job")?;
        let shown = self.jobs.iter().filter(|job| matters(job.p99, self.p50));
        for JobReport { path, p50, p99, work, span, .. } in shown.clone() {
            write!(f, "{:<width$}", on_one_line(path))?;
            for time in [p50, p99, work, span] {
                write!(f, "{:>9.3}", milliseconds(*time))?;
            }
            writeln!(f)?;
        }
        write_rest(f, self.jobs.len() - shown.count())
    }

    fn write_path(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        writeln!(f, "{:<width$}  span ms  waits for", "critical path")?;
        let shown = self.critical_path.iter().filter(|step| matters(step.span, self.critical_time));
        for PathStep { path, span, waits_for, .. } in shown.clone() {
            let (path, waits_for) = (on_one_line(path), on_one_line(waits_for));
            writeln!(f, "{path:<width$}{:>9.3}  {waits_for}", milliseconds(*span))?;
        }
        write_rest(f, self.critical_path.len() - shown.count())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [p50, p99, work, critical] =
            [self.p50, self.p99, self.work, self.critical_time].map(milliseconds);
        let [used, serial] = [self.worker_use, self.serial_share()].map(|share| share * 100.0);
        write!(f, "{} frames: p50 {p50:.3} ms, p99 {p99:.3} ms, ", self.frames)?;
        match self.workers {
            0 => writeln!(f, "in serial mode")?,
            workers => writeln!(f, "worker use {used:.0}% of {workers}")?,
        }
        writeln!(
            f,
            "work {work:.3} ms, critical path {critical:.3} ms, serial share {serial:.1}%"
        )?;
        for path in &self.left_out {
            writeln!(f, "counted as free: {}", on_one_line(path))?;
        }
        writeln!(f)?;

        let widths = self.jobs.iter().map(|job| on_one_line(&job.path).chars().count());
        let width = widths.fold("critical path".len(), usize::max).min(100);
        self.write_jobs(f, width)?;
        self.write_path(f, width)?;

        writeln!(f, "Predicted speed-up over one thread (a best case, not a measurement):")?;
        for Prediction { cores, speedup } in &self.prediction {
            write!(f, "  {cores} cores {speedup:.1}x")?;
        }
        writeln!(f, "\n\n{}", self.verdict())
    }
}

fn matters(time: Duration, whole: Duration) -> bool {
    time >= whole.mul_f64(LEAST_SHOWN)
}

fn write_rest(f: &mut fmt::Formatter<'_>, count: usize) -> fmt::Result {
    if count > 0 {
        writeln!(f, "and {count} more, each under {}%", LEAST_SHOWN * 100.0)?;
    }
    writeln!(f)
}
