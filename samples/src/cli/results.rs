//! What `frameweave run` prints, as a table or as JSON.

use std::io::{self, Write};

use frameweave::profile::ReportJson;
use frameweave::{App, Stats};
use frameweave_samples::Sample;
use serde::Serialize;
use serde_json::{Map, Value};

use super::frame_times::{FrameTimes, Percentiles};

use super::{Error, mode};

/// Stages quicker than this are left out of the table.
const MIN_SHOWN_MS: f64 = 0.005;

#[derive(Serialize)]
pub(super) struct Results {
    sample: &'static str,
    nodes: usize,
    /// 0 in serial mode.
    workers: usize,
    /// How many of them took part at the end, if the count was automatic.
    #[serde(skip_serializing_if = "Option::is_none")]
    auto_workers: Option<usize>,
    frames: u64,
    backend: Option<String>,
    visible: usize,
    draw_calls: usize,
    effect_draws: usize,
    hash: String,
    step_hash: String,
    frame_ms: Percentiles,
    stages: Map<String, Value>,
    /// Resident memory of the process, where the system tells.
    memory_bytes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<ReportJson>,
}

impl Results {
    pub(super) fn new(
        sample: &Sample,
        workers: usize,
        app: &mut App,
        times: &FrameTimes,
    ) -> Result<Self, Error> {
        let memory_bytes = memory_stats::memory_stats().map(|memory| memory.physical_mem);
        let hash = app.recorded_hash().unwrap_or_else(|| app.state_hash());
        let (nodes, hash) = (app.scene().len(), format!("{hash:016x}"));
        let stats = app.get::<Stats>()?;
        Ok(Self {
            sample: sample.name,
            nodes,
            workers,
            auto_workers: app.auto_workers(),
            frames: times.frames,
            backend: times.backend.map(|backend| backend.to_string()),
            visible: stats.visible,
            draw_calls: stats.draw_calls,
            effect_draws: stats.effect_draws,
            hash,
            step_hash: format!("{:016x}", times.step_hash.unwrap_or_else(|| app.step_hash())),
            frame_ms: times.frame_ms(),
            stages: times.stages().map(|(path, median)| (path.into(), median.into())).collect(),
            memory_bytes,
            report: times.profilers.report()?,
        })
    }

    pub(super) fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { sample, nodes, frames, visible, draw_calls, hash, .. } = self;
        let (mode, backend) = (mode(self.workers), self.backend.as_deref().unwrap_or("none"));
        let mode = match self.auto_workers {
            Some(active) => format!("auto, ending on {active} of {mode}"),
            None => mode,
        };
        writeln!(out, "{sample}: {nodes} nodes, {mode}, {frames} frames, backend {backend}")?;
        writeln!(out, "visible {visible}, draw calls {draw_calls}, hash {hash}\n")?;

        let stages = self.stages.iter().filter_map(|(path, median)| Some((path, median.as_f64()?)));
        let stages: Vec<_> = stages.filter(|&(_, median)| median >= MIN_SHOWN_MS).collect();
        let width = stages.iter().map(|(path, _)| path.len()).fold(12, usize::max);
        writeln!(out, "{:<width$}  median ms", "stage")?;
        for (path, median) in stages {
            writeln!(out, "{path:<width$}  {median:>9.3}")?;
        }
        let Percentiles { p50, p99, max } = self.frame_ms;
        writeln!(out, "{:<width$}  {p50:>9.3}  (p99 {p99:.3}, max {max:.3})", "whole frame")?;
        self.report.iter().try_for_each(|ReportJson(report)| write!(out, "\n{report}"))
    }
}
