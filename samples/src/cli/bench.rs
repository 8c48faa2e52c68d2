//! `frameweave bench`.
//!
//! Each round runs the same frames of a fresh app in every mode. So neither a machine that slows
//! down nor a lucky heap layout favours one mode, and every run must end with the same hash.

use std::ffi::OsString;
use std::io::{self, Write};
use std::iter::{once, successors};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use cpu_time::ProcessTime;
use frameweave::profile::{Prediction, Timeline};
use frameweave::{App, Backend};
use frameweave_samples::{FRAME, Sample, Settings, VIEW};
use indicatif::ProgressBar;
use serde::Serialize;

use super::against::Comparison;
use super::console::notice;
use super::frame_times::{Percentiles, milliseconds};
use super::input_files::{self, InputFiles, viewer_if_scene};
use super::output_file::{self, OutputFile};
use super::plot::{self, Curve};
use super::profiling::{FrameReport, profiler_without};
use super::{Error, mode, progress, values, write_json};

const ROUNDS: usize = 5;
const WARM_UP: usize = 10;

#[derive(Args)]
pub(super) struct Bench {
    /// The scenes to time [default: siege, and those that take no input]
    #[arg(value_name = "SAMPLE", value_parser = values::sample())]
    #[arg(default_value_ifs = viewer_if_scene())]
    samples: Vec<&'static Sample>,
    /// Number of nodes [default: as in `list`]
    #[arg(long, value_name = "N", value_parser = values::nodes)]
    nodes: Option<usize>,
    /// Worker counts to compare with serial mode [default: 1, 2, 4 and so on, up to the cores]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = values::workers)]
    workers: Vec<usize>,
    /// Timed frames in each round
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = values::frames)]
    frames: u32,
    /// Count this job as free in the prediction
    #[arg(long, value_name = "JOB")]
    without: Vec<String>,
    /// Draw the speed-up against the workers, measured and predicted
    #[arg(long, value_name = "FILE.svg", value_parser = values::file("svg"))]
    plot: Option<PathBuf>,
    /// Compare with another build of this command, in alternating runs
    #[arg(long, value_name = "OTHER", conflicts_with_all = ["plot", "without"])]
    against: Option<PathBuf>,
    /// Runs of each build in each mode, with --against
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = values::rounds)]
    #[arg(requires = "against", conflicts_with_all = ["plot", "without"])]
    rounds: u32,
    /// Submit each frame while the next is simulated
    #[arg(long)]
    pipelined: bool,
    #[command(flatten)]
    files: InputFiles,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Results {
    backend: String,
    samples: Vec<Table>,
}

#[derive(Serialize)]
struct Table {
    sample: &'static str,
    nodes: usize,
    frames: usize,
    runs: Vec<Row>,
    /// The frame report of serial mode, which holds the prediction.
    report: FrameReport,
}

#[derive(Serialize)]
struct Row {
    /// 0 in serial mode.
    workers: usize,
    frame_ms: Percentiles,
    /// Serial mode's median frame time divided by this mode's.
    speedup: f64,
    /// The speed-up divided by the number of workers.
    efficiency: f64,
    /// The CPU time of all threads in an average frame.
    cpu_ms: f64,
    hash: String,
    step_hash: String,
}

/// The measurements of one mode, over all rounds.
#[derive(Default)]
struct Measurements {
    workers: usize,
    times: Vec<Duration>,
    cpu: Duration,
    hash: u64,
    step_hash: u64,
}

impl Bench {
    pub(super) fn execute(mut self, out: &mut impl Write) -> Result<(), Error> {
        let are_named = !self.samples.is_empty();
        if !are_named {
            let is_benchmark = |it: &&Sample| it.controls.is_none() || it.name == "siege";
            self.samples.extend(Sample::ALL.iter().filter(is_benchmark));
        }
        let plot = OutputFile::check("--plot", self.plot.as_deref())?;
        let Self { nodes, pipelined, .. } = self;
        let settings = Settings { nodes, pipelined, ..self.files.settings(&self.samples)? };
        output_file::check_distinct(&plot, &input_files::paths(&settings))?;
        if self.workers.is_empty() {
            let most = App::new().workers()?;
            let doubling = successors(Some(1), |count| Some(count * 2));
            self.workers.extend(doubling.take_while(|&count| count < most).chain([most]));
        }
        progress::warn_of_debug_build();
        if let Some(other) = &self.against {
            let Self { frames, rounds, json, .. } = self;
            let (samples, workers, flags) = (&self.samples, &self.workers, self.flags_for_run());
            let comparison = Comparison {
                other,
                samples,
                are_named,
                nodes,
                workers,
                frames,
                rounds,
                flags,
                json,
            };
            return comparison.execute(out);
        }
        let mut report = Results { backend: Backend::Noop.to_string(), samples: Vec::new() };
        for sample in &self.samples {
            let table = self.measure(sample, &settings)?;
            if !self.json {
                table.write(out)?;
            }
            report.samples.push(table);
        }
        if self.json {
            write_json(out, &report)?;
        }
        plot.map_or(Ok(()), |file| report.save_plot(&file))
    }

    /// The flags that `run` takes just as `bench` does.
    fn flags_for_run(&self) -> Vec<OsString> {
        let files = [("--texture=", &self.files.texture), ("--scene=", &self.files.scene)];
        let files = files.into_iter().filter_map(|(flag, path)| {
            Some(OsString::from_iter([flag.as_ref(), path.as_ref()?.as_os_str()]))
        });
        files.chain(self.pipelined.then(|| "--pipelined".into())).collect()
    }

    fn measure(&self, sample: &Sample, settings: &Settings) -> Result<Table, Error> {
        let modes = once(0).chain(self.workers.iter().copied());
        let mut measured: Vec<_> =
            modes.map(|workers| Measurements { workers, ..Measurements::default() }).collect();
        let turns = (ROUNDS * measured.len() + 1) as u64;
        let bar = progress::bar(sample.name, turns * u64::from(self.frames));
        let report = self.profile(&mut sample.build(settings)?, &bar)?;
        let (mut nodes, mut first_hash) = (0, None);
        for _ in 0..ROUNDS {
            for measurements in &mut measured {
                let mut app = sample.build(settings)?;
                measurements.add_round(&mut app, self.frames, &bar)?;
                nodes = app.scene().len();
                let (found, expected) =
                    (measurements.hash, *first_hash.get_or_insert(measurements.hash));
                if found != expected {
                    let (sample, mode) = (sample.name, mode(measurements.workers));
                    return Err(Error::HashesDiffer { sample, mode, found, expected });
                }
            }
        }
        let serial = Percentiles::of(measured[0].times.iter().copied());
        let runs = measured.iter().map(|measurements| measurements.row(serial)).collect();
        Ok(Table { sample: sample.name, nodes, frames: measured[0].times.len(), runs, report })
    }

    /// Makes the frame report in an extra round, because timing each chunk would slow the timed
    /// rounds. It runs in serial mode, where no other thread can slow a chunk.
    fn profile(&self, app: &mut App, bar: &ProgressBar) -> frameweave::Result<FrameReport> {
        warm_up(app, 0)?;
        app.insert(Timeline::default());
        let mut profiler = profiler_without(&self.without);
        for _ in 0..self.frames {
            app.step(FRAME)?;
            profiler.add(&*app.get::<Timeline>()?);
            bar.inc(1);
        }
        Ok(FrameReport(profiler.report()?))
    }
}

/// Puts the app on `workers` workers, or in serial mode for 0, and runs the untimed frames.
fn warm_up(app: &mut App, workers: usize) -> frameweave::Result<()> {
    match workers {
        0 => app.set_serial(),
        workers => app.set_workers(workers)?,
    }
    app.render_offscreen(Backend::Noop, VIEW)?;
    (0..WARM_UP).try_for_each(|_| app.step(FRAME).map(drop))
}

impl Results {
    fn save_plot(&self, file: &OutputFile) -> Result<(), Error> {
        let curves: Vec<_> = self.samples.iter().map(Table::curve).collect();
        let mut svg = Vec::new();
        let saved = plot::write(&mut svg, &curves).and_then(|()| file.replace(&svg));
        saved.map_err(Error::saving(&file.path))?;
        notice!("Saved the plot as {}", file.path.display());
        Ok(())
    }
}

impl Measurements {
    fn add_round(
        &mut self,
        app: &mut App,
        frames: u32,
        bar: &ProgressBar,
    ) -> frameweave::Result<()> {
        warm_up(app, self.workers)?;
        let cpu = ProcessTime::now();
        for _ in 0..frames {
            let start = Instant::now();
            app.step(FRAME)?;
            self.times.push(start.elapsed());
            bar.inc(1);
        }
        self.cpu += cpu.elapsed();
        (self.hash, self.step_hash) = (app.state_hash(), app.step_hash());
        Ok(())
    }

    fn row(&self, serial: Percentiles) -> Row {
        let frame_ms = Percentiles::of(self.times.iter().copied());
        let speedup = serial.p50 / frame_ms.p50;
        Row {
            workers: self.workers,
            frame_ms,
            speedup,
            efficiency: speedup / self.workers.max(1) as f64,
            cpu_ms: milliseconds(self.cpu) / self.times.len() as f64,
            hash: format!("{:016x}", self.hash),
            step_hash: format!("{:016x}", self.step_hash),
        }
    }
}

impl Table {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}: {} nodes, {} frames a mode", self.sample, self.nodes, self.frames)?;
        writeln!(out, "mode           p50 ms   p99 ms  speed-up  efficiency   CPU ms  hash")?;
        for Row { workers, frame_ms, speedup, efficiency, cpu_ms, hash, .. } in &self.runs {
            write!(out, "{:<12}{:>9.3}{:>9.3}", mode(*workers), frame_ms.p50, frame_ms.p99)?;
            writeln!(out, "{speedup:>9.2}x{:>11.0}%{cpu_ms:>9.3}  {hash}", efficiency * 100.0)?;
        }
        let FrameReport(report) = &self.report;
        write!(out, "predicted, at best:")?;
        for Prediction { cores, speedup, .. } in &report.prediction {
            write!(out, "  {cores} cores {speedup:.1}x")?;
        }
        for path in &report.left_out {
            write!(out, "\ncounted as free in the prediction: {path}")?;
        }
        writeln!(out, "\n{}\n", report.verdict())
    }

    fn curve(&self) -> Curve {
        let FrameReport(report) = &self.report;
        let mut measured: Vec<_> =
            self.runs[1..].iter().map(|row| (row.workers, row.speedup)).collect();
        measured.sort_by_key(|&(workers, _)| workers);
        let predicted = report.prediction.iter().map(|it| (it.cores, it.speedup));
        Curve {
            name: self.sample.into(),
            bottleneck: report.bottleneck().map_or("no job".into(), |job| job.path),
            measured,
            predicted: once((1, 1.0)).chain(predicted).collect(),
        }
    }
}
