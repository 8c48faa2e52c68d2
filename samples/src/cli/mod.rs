//! The `frameweave` command: its flags, subcommands and output.
//!
//! This folder belongs to the binary, and uses only the public API of Frameweave and of the samples
//! library. It is the only part of the crate that prints, writes files or handles signals.
//!
//! Each subcommand is a file with its flags and an `execute` method, which builds a sample, runs it
//! and prints the results. Results go to standard output; progress and notices go to standard
//! error. The other files hold groups of flags and helpers that the subcommands share.

mod against;
mod bench;
mod console;
mod error;
mod frame_times;
mod graph;
mod input_files;
mod input_source;
mod interrupt;
mod network;
mod output_file;
mod profiling;
mod progress;
mod results;
mod run;
mod saves;
mod trace_file;
mod tune;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use frameweave_samples::Sample;
use serde::Serialize;

use console::Printer;
use error::Error;

/// Runs and measures Frameweave's sample scenes.
#[derive(Parser)]
#[command(name = "frameweave", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// List the samples
    List,
    /// Run a sample, in a window or headless (the default command)
    Run(Box<run::Run>),
    /// Time samples in serial mode and on each worker count, on the noop backend
    Bench(bench::Bench),
    /// Find the fewest workers that run a sample within 5% of its best
    Tune(tune::Tune),
    /// Print a sample's loop as a tree, or its job graph
    Graph(graph::Graph),
}

/// Runs the command that the process's arguments ask for.
pub(crate) fn execute() -> ExitCode {
    let mut out = Printer::default();
    let result = match Arguments::try_parse() {
        Ok(arguments) => arguments.execute(&mut out),
        Err(usage) if usage.use_stderr() => usage.exit(),
        // The text of `--help` or `--version`. clap's `exit` would hide a failure to print it.
        Err(help) => {
            out.note(help.print());
            Ok(())
        }
    };
    match Error::first_of([result, out.finish().map_err(Error::Print)]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            error.print();
            error.exit_code().into()
        }
    }
}

impl Arguments {
    fn execute(self, out: &mut impl Write) -> Result<(), Error> {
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
