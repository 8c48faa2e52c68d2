//! A report in tables.

use std::fmt;
use std::time::Duration;

use super::{JobReport, PathStep, Prediction, Report, SlowFrame, Stall};
use crate::Machine;
use crate::escape::on_one_line;
use crate::measure::clock::milliseconds;

/// A row below this share of its table's total is counted at the end, rather than shown.
const LEAST_SHOWN: f64 = 0.005;

const MOST_STALLS_SHOWN: usize = 5;

const WIDEST_PATH: usize = 100;

impl Report {
    fn write_heading(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, p50, p99, work, critical] =
            [self.per_frame(self.total_time), self.p50, self.p99, self.work, self.critical_time]
                .map(milliseconds);
        let [used, serial] = [self.worker_use, self.serial_share()].map(|share| share * 100.0);
        write!(f, "{} frames: mean {mean:.3} ms, p50 {p50:.3} ms, p99 {p99:.3} ms, ", self.frames)?;
        match self.workers {
            0 => writeln!(f, "in serial mode")?,
            workers => writeln!(f, "worker use {used:.0}% of {workers}")?,
        }
        write!(f, "median frame: work {work:.3} ms, critical path {critical:.3} ms, ")?;
        writeln!(f, "serial share {serial:.1}%")?;
        for path in &self.left_out {
            writeln!(f, "counted as free: {}", on_one_line(path))?;
        }
        writeln!(f)
    }

    fn shown_jobs(&self) -> impl Iterator<Item = &JobReport> {
        self.jobs.iter().filter(|job| matters(job.total_work + job.total_wait, self.total_time))
    }

    fn shown_limits(&self) -> impl Iterator<Item = &PathStep> {
        let whole = self.limits.iter().map(|limit| limit.span).sum();
        self.limits.iter().filter(move |limit| matters(limit.span, whole))
    }

    fn write_jobs(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        writeln!(
            f,
            "{:<width$}{:8}{:>36}{:>18}",
            "", "", "ms in a frame that runs it", "ms, mean frame"
        )?;
        writeln!(
            f,
            "{:<width$}  frames      p50      p99     work     span     work     wait",
            "job"
        )?;
        for job in self.shown_jobs() {
            write!(f, "{:<width$}{:>8}", on_one_line(&job.path), job.frames)?;
            let means = [job.total_work, job.total_wait].map(|total| self.per_frame(total));
            for time in [job.p50, job.p99, job.work, job.span].into_iter().chain(means) {
                write!(f, "{:>9.3}", milliseconds(time))?;
            }
            writeln!(f, "{}", if job.is_width_unknown { "  width unknown" } else { "" })?;
        }
        write_rest(f, self.jobs.len() - self.shown_jobs().count())
    }

    fn write_limits(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        writeln!(f, "{:<width$}  span ms   serial  waits for", "mean critical path")?;
        for PathStep { path, span, serial, waits_for } in self.shown_limits() {
            let (path, waits_for) = (on_one_line(path), on_one_line(waits_for));
            let [span, serial] = [*span, *serial].map(milliseconds);
            writeln!(f, "{path:<width$}{span:>9.3}{serial:>9.3}  {waits_for}")?;
        }
        write_rest(f, self.limits.len() - self.shown_limits().count())
    }

    fn write_stalls(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        if self.stalls.is_empty() {
            return Ok(());
        }
        writeln!(f, "{:<width$}  frames  ms each  cause", "stalls")?;
        for Stall { path, frames, lost, cause } in self.stalls.iter().take(MOST_STALLS_SHOWN) {
            let (path, lost) = (on_one_line(path), milliseconds(*lost));
            writeln!(f, "{path:<width$}{frames:>8}{lost:>9.3}  {cause}")?;
        }
        if self.stalls.len() > MOST_STALLS_SHOWN {
            writeln!(f, "and {} more", self.stalls.len() - MOST_STALLS_SHOWN)?;
        }
        writeln!(f)
    }

    fn write_slowest(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.slowest.is_empty() {
            return Ok(());
        }
        writeln!(f, "slowest frames       ms  the most over its usual time")?;
        for SlowFrame { number, elapsed, path, excess, cause } in &self.slowest {
            let [elapsed, excess] = [*elapsed, *excess].map(milliseconds);
            let path = on_one_line(path.as_deref().unwrap_or("between jobs"));
            writeln!(f, "{number:<14}{elapsed:>9.3}  {path}, by {excess:.3} ms: {cause}")?;
        }
        writeln!(f)
    }

    fn write_prediction(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Predicted speed-up over one thread, and its range (not a measurement):")?;
        for Prediction { cores, speedup, low, high } in &self.prediction {
            writeln!(f, "{cores:>4} cores {speedup:>5.1}x  {low:.1} to {high:.1}")?;
        }
        if self.machine == Machine::IDEAL {
            return writeln!(f, "This machine could not be measured, so sharing counts as free.\n");
        }
        let Machine { cores, wake, pass, claim, bandwidth_of_one, bandwidth_of_all } = self.machine;
        let [wake, pass, claim] = [wake, pass, claim].map(|time| milliseconds(time) * 1e3);
        let [one, all] = [bandwidth_of_one, bandwidth_of_all].map(|bytes| bytes / 1e9);
        write!(f, "Here: wake {wake:.0} µs, pass {pass:.1} µs, chunk {claim:.2} µs, ")?;
        writeln!(f, "memory {one:.1} GB/s on 1 core and {all:.1} GB/s on {cores}\n")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let jobs = self.shown_jobs().map(|job| &job.path);
        let paths = jobs.chain(self.shown_limits().map(|limit| &limit.path));
        let paths = paths.chain(self.stalls.iter().take(MOST_STALLS_SHOWN).map(|it| &it.path));
        let widths = paths.map(|path| on_one_line(path).chars().count());
        let width = widths.fold("mean critical path".len(), usize::max).min(WIDEST_PATH);

        self.write_heading(f)?;
        self.write_jobs(f, width)?;
        self.write_limits(f, width)?;
        self.write_stalls(f, width)?;
        self.write_slowest(f)?;
        self.write_prediction(f)?;
        writeln!(f, "{}", self.verdict())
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
