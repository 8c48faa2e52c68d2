//! `frameweave bench --against`: this build and another, in alternating runs.
//!
//! Each run is a process of its own, for this build too, so both are measured in the same way and
//! the luck of one memory layout counts as noise. `build` starts the runs through `process`, and
//! `ratio` does the statistics.

mod build;
mod process;
mod ratio;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use frameweave::Backend;
use frameweave_samples::Sample;
use serde::Serialize;

use super::console::notice;
use super::{Error, mode, progress, write_json};
use build::{Build, PATIENCE};
use ratio::{CONFIDENCE, Ratio, Verdict};

/// The other build counts as hung once it has taken this many times as long as this one.
const MOST_SLOWER: u32 = 50;

/// What to compare.
pub(super) struct Comparison<'a> {
    pub(super) other: &'a Path,
    pub(super) samples: &'a [&'static Sample],
    /// Whether the user chose the samples. If not, those that the other build lacks are left out.
    pub(super) are_named: bool,
    pub(super) nodes: Option<usize>,
    pub(super) workers: &'a [usize],
    pub(super) frames: u32,
    pub(super) rounds: u32,
    /// Further flags of `run`, for both builds.
    pub(super) flags: Vec<OsString>,
    pub(super) json: bool,
}

#[derive(Serialize)]
struct Results {
    backend: String,
    against: String,
    confidence: f64,
    samples: Vec<Table>,
}

#[derive(Serialize)]
struct Table {
    sample: &'static str,
    nodes: usize,
    other_nodes: usize,
    rounds: u32,
    /// The timed frames of each run.
    frames: u32,
    runs: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    /// 0 in serial mode.
    workers: usize,
    /// The geometric mean of the runs' median frames.
    this_ms: f64,
    other_ms: f64,
    #[serde(flatten)]
    ratio: Ratio,
    /// Each round's median frame, in this build and in the other.
    rounds_ms: Vec<[f64; 2]>,
}

impl Comparison<'_> {
    pub(super) fn execute(&self, out: &mut impl Write) -> Result<(), Error> {
        let other = Build::open(self.other)?;
        let samples = self.samples_in(&other)?;
        let this = std::env::current_exe()
            .map_err(|cause| other.failure(format!("this program cannot be found: {cause}")))?;
        let builds = [Build::open(&this)?, other];
        let mut results = Results {
            backend: Backend::Noop.to_string(),
            against: self.other.display().to_string(),
            confidence: CONFIDENCE,
            samples: Vec::new(),
        };
        for sample in samples {
            let table = self.measure(sample, &builds)?;
            if !self.json {
                table.write(out)?;
            }
            results.samples.push(table);
        }
        if self.json {
            return Ok(write_json(out, &results)?);
        }
        writeln!(out, "A ratio is this build's frame time over that of {}.", results.against)?;
        Ok(writeln!(
            out,
            "A difference is noise if its interval holds 1; more --rounds narrow it."
        )?)
    }

    fn samples_in(&self, other: &Build) -> Result<Vec<&'static Sample>, Error> {
        let (shared, lacking): (Vec<&Sample>, Vec<_>) =
            self.samples.iter().partition(|sample| other.has(sample.name));
        for Sample { name, .. } in lacking {
            if self.are_named || shared.is_empty() {
                let cause = format!("it has no sample `{name}`; name only those in its `list`");
                return Err(other.failure(cause));
            }
            notice!("Left out `{name}`, which the other build does not have.");
        }
        Ok(shared)
    }

    fn measure(&self, sample: &'static Sample, builds: &[Build; 2]) -> Result<Table, Error> {
        let modes = [0].iter().chain(self.workers);
        let mut modes: Vec<_> = modes.map(|&workers| (workers, Vec::new())).collect();
        let bar = progress::bar(sample.name, u64::from(self.rounds) * 2 * modes.len() as u64);
        // `run` takes the first fifth of its frames as warm-up, and at most 30.
        let frames = self.frames.saturating_add(self.frames.div_ceil(4).min(30));
        let (mut nodes, mut longest) = ([0; 2], Duration::ZERO);
        for round in 0..self.rounds {
            for (workers, rounds) in &mut modes {
                let (flags, mut times) = (self.flags_of(sample, *workers), [0.0; 2]);
                // The builds take turns to go first, so that a steady drift favours neither. This
                // one starts, and so gives the time from which the other's limit follows.
                for side in if round % 2 == 0 { [0, 1] } else { [1, 0] } {
                    let limit = [Duration::MAX, PATIENCE + longest * MOST_SLOWER][side];
                    let start = Instant::now();
                    let run = builds[side].run(sample.name, frames, &flags, limit)?;
                    if side == 0 {
                        longest = longest.max(start.elapsed());
                    }
                    (times[side], nodes[side]) = (run.frame_ms.p50, run.nodes);
                    bar.inc(1);
                }
                rounds.push(times);
            }
        }
        let runs = modes.into_iter().map(|(workers, rounds)| Row::new(workers, rounds)).collect();
        let ([nodes, other_nodes], &Self { rounds, frames, .. }) = (nodes, self);
        Ok(Table { sample: sample.name, nodes, other_nodes, rounds, frames, runs })
    }

    fn flags_of(&self, sample: &Sample, workers: usize) -> Vec<OsString> {
        // The size is always given, since the other build's default may differ.
        let nodes = format!("--nodes={}", self.nodes.unwrap_or(sample.nodes));
        let mode = if workers == 0 { "--serial".into() } else { format!("--workers={workers}") };
        [&[nodes.into(), mode.into()], &self.flags[..]].concat()
    }
}

impl Row {
    fn new(workers: usize, rounds_ms: Vec<[f64; 2]>) -> Self {
        let [this_ms, other_ms] = [0, 1].map(|side| {
            let logs = rounds_ms.iter().map(|times| times[side].ln());
            (logs.sum::<f64>() / rounds_ms.len() as f64).exp()
        });
        Self { workers, this_ms, other_ms, ratio: Ratio::of(&rounds_ms), rounds_ms }
    }
}

impl Table {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { sample, nodes, other_nodes, rounds, frames, .. } = self;
        writeln!(out, "{sample}: {nodes} nodes, {rounds} rounds of {frames} frames")?;
        if nodes != other_nodes {
            writeln!(out, "The other build has {other_nodes} nodes, so the scenes differ.")?;
        }
        writeln!(out, "mode          this ms  other ms   ratio  95% interval")?;
        for Row { workers, this_ms, other_ms, ratio, .. } in &self.runs {
            let Ratio { ratio, low, high, verdict } = ratio;
            let verdict = match verdict {
                Verdict::Faster => "faster",
                Verdict::Slower => "slower",
                Verdict::Noise => "noise",
            };
            write!(out, "{:<12}{this_ms:>9.3}{other_ms:>10.3}", mode(*workers))?;
            writeln!(out, "{ratio:>8.3}  {low:.3} to {high:.3}  {verdict}")?;
        }
        writeln!(out)
    }
}
