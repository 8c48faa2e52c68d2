//! Frameweave against its first release, a loop by hand, Bevy and Taskflow. Run it with
//! `scripts/compare`.
//!
//! Each measurement is a process of its own. They take turns for a few rounds, so that a slow
//! period of the machine affects all of them.

mod census;
mod programs;
mod results;
mod rows;
mod run;

use std::num::NonZero;
use std::process::ExitCode;

use clap::Parser;
use frameweave_benches::{Result, cores};

use programs::Programs;
use results::Results;
use rows::{Figure, Group, Row};
use run::{Contender, Run};

const FOLDERS: &str = "\
Environment:
  CARGO_TARGET_DIR  Where Frameweave is built
  BEVY_TARGET_DIR   Where Bevy is built [default: peers/bevy in the above]
  TASKFLOW_PREFIX   Holds include/taskflow; micromamba makes it if it is missing
                    [default: peers/taskflow in the above]
  CXX               The C++20 compiler [default: c++]";

/// Measures Frameweave against its peers, and prints medians and ratios.
#[derive(Parser)]
#[command(after_help = FOLDERS)]
struct Options {
    /// The rows to measure [default: all]
    rows: Vec<Group>,
    /// Leave these out
    #[arg(long, value_delimiter = ',')]
    skip: Vec<Contender>,
    /// How often each program runs
    #[arg(long, default_value = "3")]
    rounds: NonZero<usize>,
    /// Threads of each program; the targets are for 2
    #[arg(long, default_value_t = cores())]
    threads: NonZero<usize>,
}

impl Options {
    fn allows(&self, run: &Run) -> bool {
        run.contender().is_none_or(|contender| !self.skip.contains(&contender))
    }

    fn wants(&self, row: &Row) -> bool {
        let chosen = self.rows.is_empty() || self.rows.contains(&row.group);
        chosen && row.figure.runs().all(|run| self.allows(&run))
    }

    /// The runs that `rows` need, without duplicates, and with those of one scene next to each
    /// other.
    fn runs(&self, rows: &[Row]) -> Vec<Run> {
        let figures = rows.iter().flat_map(|row| [Some(row.figure), row.figure.pipelined()]);
        let mut runs: Vec<_> = figures.flatten().flat_map(Figure::runs).collect();
        runs.retain(|run| self.allows(run));
        runs.sort();
        runs.dedup();
        runs
    }
}

fn main() -> ExitCode {
    frameweave_benches::run(compare)
}

fn compare() -> Result {
    let options = Options::parse();
    let (threads, rounds) = (options.threads.get(), options.rounds);
    let mut rows = rows::all(threads);
    rows.retain(|row| options.wants(row));
    if rows.is_empty() {
        return Err("every chosen row needs something that --skip leaves out".into());
    }
    let runs = options.runs(&rows);
    let programs = Programs::prepare(&runs, threads)?;

    let mut results = Results::default();
    for round in 1..=rounds.get() {
        eprintln!("Round {round} of {rounds}: {} runs", runs.len());
        for &run in &runs {
            results.add(run, programs.measure(run)?);
        }
        results.check_same_work()?;
    }
    println!("Noop backend; threads: {threads}; cores: {}; rounds: {rounds}\n", cores());
    results.print_runs(|run| programs.describe(run));
    println!();
    results.print_rows(&rows);
    Ok(())
}
