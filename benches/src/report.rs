//! The JSON that every program in the comparison prints: a subset of `frameweave run --json`.

use std::num::NonZero;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::{Result, percentiles};

/// The outcome of one run of one program.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Report {
    /// The time of a frame, or of one run of a job graph.
    pub frame_ms: Times,
    /// The sprites drawn in the last frame.
    pub visible: Option<usize>,
    /// The draw calls of the last frame.
    pub draw_calls: Option<usize>,
    /// Resident memory of the process, where the system tells.
    pub memory_bytes: Option<usize>,
    /// The soldiers of `siege` in the last frame.
    pub units: Option<usize>,
    /// Its projectiles.
    pub projectiles: Option<usize>,
    /// The profiler's report, if `--report` asked for one.
    pub report: Option<serde_json::Value>,
}

/// Percentiles in milliseconds.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Times {
    /// The median.
    pub p50: f64,
    /// The 99th percentile, which peers leave out.
    pub p99: Option<f64>,
}

impl Report {
    /// Times `frames` calls of `frame`. As in `frameweave run`, a fifth of them, and at most 30,
    /// are warm-up.
    pub fn measure(frames: NonZero<usize>, mut frame: impl FnMut() -> Result) -> Result<Self> {
        let mut times = Vec::new();
        for _ in 0..frames.get() {
            let start = Instant::now();
            frame()?;
            times.push(start.elapsed());
        }
        let times = percentiles(times.split_off((frames.get() / 5).min(30)));
        let [p50, p99, _] = times.map(|time| time.as_nanos() as f64 / 1e6);
        Ok(Self {
            frame_ms: Times { p50, p99: Some(p99) },
            memory_bytes: memory_stats::memory_stats().map(|memory| memory.physical_mem),
            ..Self::default()
        })
    }

    /// The speed-up that the profiler predicts on this many cores.
    pub fn predicted(&self, cores: usize) -> Option<f64> {
        let predictions = self.report.as_ref()?["predicted"].as_array()?;
        predictions.iter().find(|it| it["cores"] == cores)?["speedup"].as_f64()
    }

    /// Prints this as one line of JSON.
    pub fn print(&self) -> Result {
        println!("{}", serde_json::to_string(self)?);
        Ok(())
    }
}
