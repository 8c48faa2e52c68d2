//! `frameweave graph`.

use std::io::Write;

use clap::Args;
use frameweave::Loop;
use frameweave_samples::{FRAME, Sample, Settings};

use super::input_files::{InputFiles, viewer_if_scene};
use super::{Error, values};

/// The frames to run before printing. By then every behaviour method has been called, and the
/// buckets of methods that a type does not implement have been removed.
const SETTLING_FRAMES: usize = 5;
/// The jobs do not depend on the number of nodes, so a small scene will do.
const MAX_NODES: usize = 2000;

#[derive(Args)]
pub(super) struct Graph {
    /// The scene whose loop to print
    #[arg(default_value = Sample::ALL[0].name, value_parser = values::sample())]
    #[arg(default_value_ifs = viewer_if_scene())]
    sample: &'static Sample,
    #[command(flatten)]
    files: InputFiles,
    /// Print the job graph for Graphviz, each edge labelled with its cause
    #[arg(long)]
    dot: bool,
}

impl Graph {
    pub(super) fn execute(self, out: &mut impl Write) -> Result<(), Error> {
        let nodes = Some(self.sample.nodes.min(MAX_NODES));
        let mut app =
            self.sample.build(&Settings { nodes, ..self.files.settings(&[self.sample])? })?;
        for _ in 0..SETTLING_FRAMES {
            app.step(FRAME)?;
        }
        // `graph_dot` is called for the tree too, because it brings the loop's buckets up to date.
        let dot = app.graph_dot()?;
        let text = if self.dot { dot } else { app.get::<Loop>()?.to_string() };
        Ok(out.write_all(text.as_bytes())?)
    }
}
