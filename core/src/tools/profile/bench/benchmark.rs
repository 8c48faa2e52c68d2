//! What a bench measured, as a table, as JSON and as a plot.

use std::fmt;
use std::iter::once;
use std::time::Duration;

use serde::Serialize;

use super::plot::{self, Curve};
use super::rounds::{Measurements, Mode};
use crate::tools::profile::tuning::milliseconds;
use crate::tools::profile::{Prediction, Report, ReportJson};

/// The result of [`Bench::run`](super::Bench::run). `Display` gives the table of `frameweave
/// bench`.
///
/// Collect several into one, to have them in one JSON object and one plot.
#[derive(Clone, Debug, Serialize)]
pub struct Benchmark {
    /// That of the first app. `None` without the `gpu` feature.
    backend: Option<String>,
    samples: Vec<Table>,
}

#[derive(Clone, Debug, Serialize)]
struct Table {
    sample: String,
    nodes: usize,
    frames: usize,
    runs: Vec<Row>,
    /// The frame report of serial mode, which holds the prediction.
    report: ReportJson,
}

#[derive(Clone, Debug, Serialize)]
struct Row {
    /// 0 in serial mode.
    workers: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    auto: bool,
    frame_ms: Percentiles,
    /// Serial mode's median frame time divided by this mode's.
    speedup: f64,
    /// The speed-up divided by the number of workers.
    efficiency: f64,
    /// The CPU time of all threads in an average frame.
    cpu_ms: f64,
    /// The average frame, which unlike the median counts stalls and rare heavy frames.
    mean_ms: f64,
    hash: String,
    step_hash: String,
}

/// Percentiles in milliseconds, by nearest rank.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Percentiles {
    p50: f64,
    p99: f64,
    max: f64,
}

impl Benchmark {
    /// `measured` starts with serial mode.
    pub(super) fn new(name: String, measured: &[Measurements], report: Report) -> Self {
        let serial = &measured[0];
        let serial_ms = Percentiles::of(&serial.times).p50;
        let table = Table {
            sample: name,
            nodes: serial.nodes,
            frames: serial.times.len(),
            runs: measured.iter().map(|measurements| Row::new(measurements, serial_ms)).collect(),
            report: ReportJson(report),
        };
        Self { backend: serial.backend.clone(), samples: vec![table] }
    }

    /// What `frameweave bench --json` prints.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string")
    }

    /// What `frameweave bench --plot` draws: speed-up against workers, with the prediction dashed.
    pub fn to_svg(&self) -> String {
        let curves: Vec<_> = self.samples.iter().map(Table::curve).collect();
        let mut svg = String::new();
        plot::write(&mut svg, &curves).expect("a string takes any text");
        svg
    }
}

impl FromIterator<Self> for Benchmark {
    fn from_iter<I: IntoIterator<Item = Self>>(benchmarks: I) -> Self {
        let mut all = Self { backend: None, samples: Vec::new() };
        for Self { backend, samples } in benchmarks {
            all.backend = all.backend.or(backend);
            all.samples.extend(samples);
        }
        all
    }
}

impl fmt::Display for Benchmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.samples.iter().try_for_each(|table| table.write(f))
    }
}

impl Table {
    fn write(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}: {} nodes, {} frames a mode", self.sample, self.nodes, self.frames)?;
        writeln!(out, "mode           p50 ms   p99 ms  speed-up  efficiency   CPU ms  hash")?;
        for Row { workers, auto, frame_ms, speedup, efficiency, cpu_ms, hash, .. } in &self.runs {
            let mode = Mode { workers: *workers, is_auto: *auto }.name();
            write!(out, "{mode:<12}{:>9.3}{:>9.3}", frame_ms.p50, frame_ms.p99)?;
            writeln!(out, "{speedup:>9.2}x{:>11.0}%{cpu_ms:>9.3}  {hash}", efficiency * 100.0)?;
        }
        let ReportJson(report) = &self.report;
        write!(out, "predicted:")?;
        for Prediction { cores, speedup, .. } in &report.prediction {
            write!(out, "  {cores} cores {speedup:.1}x")?;
        }
        for path in &report.left_out {
            write!(out, "\ncounted as free in the prediction: {path}")?;
        }
        writeln!(out, "\n{}\n", report.verdict())
    }

    fn curve(&self) -> Curve {
        let ReportJson(report) = &self.report;
        let fixed = self.runs[1..].iter().filter(|row| !row.auto);
        let mut measured: Vec<_> = fixed.map(|row| (row.workers, row.speedup)).collect();
        measured.sort_by_key(|&(workers, _)| workers);
        let predicted = report.prediction.iter().map(|it| (it.cores, it.speedup));
        Curve {
            name: self.sample.clone(),
            bottleneck: report.bottleneck().map_or("no job".into(), |job| job.path),
            measured,
            predicted: once((1, 1.0)).chain(predicted).collect(),
        }
    }
}

impl Row {
    fn new(measured: &Measurements, serial_ms: f64) -> Self {
        let Measurements { mode, times, cpu, hash, step_hash, .. } = measured;
        let frame_ms = Percentiles::of(times);
        let speedup = serial_ms / frame_ms.p50;
        Self {
            workers: mode.workers,
            auto: mode.is_auto,
            frame_ms,
            speedup,
            efficiency: speedup / mode.workers.max(1) as f64,
            cpu_ms: milliseconds(*cpu) / times.len() as f64,
            mean_ms: milliseconds(times.iter().sum()) / times.len() as f64,
            hash: format!("{hash:016x}"),
            step_hash: format!("{step_hash:016x}"),
        }
    }
}

impl Percentiles {
    /// There must be at least one time.
    fn of(times: &[Duration]) -> Self {
        let mut times = times.to_vec();
        times.sort_unstable();
        let at = |percent: usize| milliseconds(times[(times.len() * percent).div_ceil(100) - 1]);
        Self { p50: at(50), p99: at(99), max: at(100) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_follows_from_its_planted_times() {
        let row = Row::new(
            &Measurements {
                mode: Mode { workers: 4, is_auto: false },
                times: (1..=200).rev().map(Duration::from_millis).collect(),
                cpu: Duration::from_secs(60),
                ..Measurements::default()
            },
            300.0,
        );
        assert_eq!(row.frame_ms, Percentiles { p50: 100.0, p99: 198.0, max: 200.0 });
        assert_eq!(
            [row.speedup, row.efficiency, row.cpu_ms, row.mean_ms],
            [3.0, 0.75, 300.0, 100.5]
        );
    }
}
