//! The `frameweave` command: its flags, subcommands and output.
//!
//! This folder belongs to the binary, and uses only the public API of Frameweave and of the samples
//! library. It is the only part of the crate that prints, writes files or handles signals.
//!
//! Each subcommand is a file with its flags and an `execute` method, which builds a sample, runs it
//! and prints the results. Results go to standard output; progress and notices go to standard
//! error. The other files hold groups of flags and helpers that the subcommands share.

mod bench;
mod frame_times;
mod graph;
mod input_files;
mod input_source;
mod plot;
mod profiling;
mod progress;
mod run;
mod tune;
mod values;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use frameweave_samples::Sample;
use serde::Serialize;

/// Runs and measures Frameweave's sample scenes.
#[derive(Parser)]
#[command(name = "frameweave", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// List the samples
    List,
    /// Run a sample, in a window or headless (the default command)
    Run(run::Run),
    /// Time samples in serial mode and on each worker count, on the noop backend
    Bench(bench::Bench),
    /// Find the fewest workers that run a sample within 5% of its best
    Tune(tune::Tune),
    /// Print a sample's loop as a tree, or its job graph
    Graph(graph::Graph),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    App(#[from] frameweave::Error),
    #[error(transparent)]
    Scene(#[from] frameweave_samples::ModelError),
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
    #[error(
        "cannot take a screenshot on the noop backend, which draws no pixels; choose another \
         --backend, or install a driver such as mesa-vulkan-drivers"
    )]
    NoPixels,
    #[error("cannot save `{}`: its folder does not exist", .0.display())]
    NoFolder(PathBuf),
    #[error("cannot replay `{}`: {}", .0.display(), .1)]
    Replay(PathBuf, String),
    #[error("cannot save `{}`: {cause}", path.display())]
    Save { path: PathBuf, cause: io::Error },
    #[error("`{sample}` is not deterministic: hash {found:016x} ({mode}), not {expected:016x}")]
    HashesDiffer { sample: &'static str, mode: String, found: u64, expected: u64 },
}

impl Error {
    fn saving(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Save { path: path.into(), cause }
    }
}

impl Arguments {
    pub(crate) fn execute(self, out: &mut impl Write) -> Result<(), Error> {
        match self.command {
            Some(Command::List) => Ok(list(out)?),
            Some(Command::Run(run)) => run.execute(out),
            Some(Command::Bench(bench)) => bench.execute(out),
            Some(Command::Tune(tune)) => tune.execute(out),
            Some(Command::Graph(graph)) => graph.execute(out),
            None => run::Run::parse_from(["run"]).execute(out),
        }
    }
}

fn list(out: &mut impl Write) -> io::Result<()> {
    Sample::ALL.iter().try_for_each(|Sample { name, nodes, about, .. }| {
        writeln!(out, "{name:<10}{nodes:>8} nodes  {about}")
    })
}

fn write_json(out: &mut impl Write, report: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    writeln!(out)
}

/// A worker count in words. 0 is serial mode.
fn mode(workers: usize) -> String {
    match workers {
        0 => "serial".into(),
        1 => "1 worker".into(),
        _ => format!("{workers} workers"),
    }
}
