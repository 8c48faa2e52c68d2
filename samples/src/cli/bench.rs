//! `frameweave bench`, which hands each sample to the library's `Bench`.

use std::ffi::OsString;
use std::io::Write;
use std::iter::successors;
use std::path::PathBuf;

use clap::Args;
use clap::error::ErrorKind;
use frameweave::profile::{self, Benchmark};
use frameweave::{App, Backend};
use frameweave_samples::{FRAME, Sample, Settings, VIEW};

use super::against::Comparison;
use super::console::notice;
use super::input_files::{self, InputFiles, viewer_if_scene};
use super::output_file::{self, OutputFile};
use super::values::WorkerChoice;
use super::{Error, progress, values};

#[derive(Args)]
pub(super) struct Bench {
    /// The scenes to time [default: siege, and those that take no input]
    #[arg(value_name = "SAMPLE", value_parser = values::sample())]
    #[arg(default_value_ifs = viewer_if_scene())]
    samples: Vec<&'static Sample>,
    /// Number of nodes [default: as in `list`]
    #[arg(long, value_name = "N", value_parser = values::nodes)]
    nodes: Option<usize>,
    /// Worker counts to compare with serial mode, or `auto` [default: 1, 2, 4 and so on, up to the
    /// cores]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = values::worker_choice)]
    workers: Vec<WorkerChoice>,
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
            let most = App::new().workers()?.max(1);
            let doubling = successors(Some(1), |count| Some(count * 2));
            let counts = doubling.take_while(|&count| count < most).chain([most]);
            self.workers.extend(counts.map(WorkerChoice::Count));
        }
        progress::warn_of_debug_build();
        if let Some(other) = &self.against {
            if self.workers.contains(&WorkerChoice::Auto) {
                let message = "--against compares fixed counts; leave `auto` out of --workers\n";
                clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
            }
            let Self { frames, rounds, json, .. } = self;
            let (samples, workers, flags) = (&self.samples, &self.counts(), self.flags_for_run());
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
        let measure = |sample: &&Sample| {
            let benchmark = self.measure(sample, &settings)?;
            if !self.json {
                write!(out, "{benchmark}")?;
            }
            Ok(benchmark)
        };
        let all = self.samples.iter().map(measure).collect::<Result<Benchmark, Error>>()?;
        if self.json {
            writeln!(out, "{}", all.to_json())?;
        }
        if let Some(file) = plot {
            file.replace(all.to_svg().as_bytes()).map_err(Error::saving(&file.path))?;
            notice!("Saved the plot as {}", file.path.display());
        }
        Ok(())
    }

    fn counts(&self) -> Vec<usize> {
        let count = |choice: &WorkerChoice| match *choice {
            WorkerChoice::Count(count) => Some(count),
            WorkerChoice::Auto => None,
        };
        self.workers.iter().filter_map(count).collect()
    }

    /// The flags that `run` takes just as `bench` does.
    fn flags_for_run(&self) -> Vec<OsString> {
        let files = [("--texture=", &self.files.texture), ("--scene=", &self.files.scene)];
        let files = files.into_iter().filter_map(|(flag, path)| {
            Some(OsString::from_iter([flag.as_ref(), path.as_ref()?.as_os_str()]))
        });
        files.chain(self.pipelined.then(|| "--pipelined".into())).collect()
    }

    fn measure(&self, sample: &Sample, settings: &Settings) -> frameweave::Result<Benchmark> {
        let bar = progress::bar(sample.name, 1);
        let bench = profile::Bench::new(sample.name)
            .workers(self.counts())
            .auto_workers(self.workers.contains(&WorkerChoice::Auto))
            .frames(self.frames)
            .delta(FRAME)
            .on_progress(|done, total| {
                bar.set_length(total);
                bar.set_position(done);
            });
        self.without.iter().fold(bench, profile::Bench::without).run(|| {
            let mut app = sample.build(settings)?;
            app.render_offscreen(Backend::Noop, VIEW)?;
            Ok(app)
        })
    }
}
