//! `frameweave tune`.

use std::io::Write;
use std::time::Instant;

use clap::Args;
use frameweave::Backend;
use frameweave::profile::{Tuner, Tuning};
use frameweave_samples::{FRAME, Sample, Settings, VIEW};
use serde::Serialize;

use super::input_files::{InputFiles, viewer_if_scene};
use super::{Error, progress, values, write_json};

#[derive(Args)]
pub(super) struct Tune {
    /// The scene to tune for
    #[arg(value_parser = values::sample(), required = false, required_unless_present = "scene")]
    #[arg(default_value_ifs = viewer_if_scene())]
    sample: &'static Sample,
    /// Number of nodes [default: as in `list`]
    #[arg(long, value_name = "N", value_parser = values::nodes)]
    nodes: Option<usize>,
    /// Worker counts to try [default: 1, 2, 3, 4, 6, 8 and so on, up to the cores]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = values::workers)]
    workers: Vec<usize>,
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
    sample: &'static str,
    nodes: usize,
    #[serde(flatten)]
    tuning: Tuning,
}

impl Tune {
    pub(super) fn execute(self, out: &mut impl Write) -> Result<(), Error> {
        progress::warn_of_debug_build();
        let Self { nodes, pipelined, .. } = self;
        let settings = Settings { nodes, pipelined, ..self.files.settings(&[self.sample])? };
        let mut app = self.sample.build(&settings)?;
        app.render_offscreen(Backend::Noop, VIEW)?;
        let mut tuner = Tuner::new();
        if !self.workers.is_empty() {
            tuner = tuner.workers(self.workers);
        }
        let bar = progress::bar(self.sample.name, tuner.total_frames());
        let tuning = tuner.run_with(&mut app, move |app| {
            bar.inc(1);
            let start = Instant::now();
            app.step(FRAME).map(|_| start.elapsed())
        })?;

        let (sample, nodes) = (self.sample.name, app.scene().len());
        if !self.json {
            return Ok(write!(out, "{sample}: {nodes} nodes\n{tuning}")?);
        }
        Ok(write_json(out, &Results { sample, nodes, tuning })?)
    }
}
