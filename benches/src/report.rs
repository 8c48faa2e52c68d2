//! The JSON that every program in the comparison prints: a subset of `frameweave run --json`.

use std::num::NonZero;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::{Result, percentiles};

/// The outcome of one run of one program.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Report {
    /// The time of a frame, or of one run of a job graph.
    pub frame_ms: Times,
    /// The sprites drawn in the last frame.
    pub visible: Option<usize>,
    /// The draw calls of the last frame.
    pub draw_calls: Option<usize>,
    /// Resident memory of the process, where the system tells.
    pub memory_bytes: Option<usize>,
}

/// Percentiles in milliseconds.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Times {
    /// The median.
    pub p50: f64,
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
        let [median, ..] = percentiles(times.split_off((frames.get() / 5).min(30)));
        Ok(Self {
            frame_ms: Times { p50: median.as_nanos() as f64 / 1e6 },
            visible: None,
            draw_calls: None,
            memory_bytes: memory_stats::memory_stats().map(|memory| memory.physical_mem),
        })
    }

    /// Prints this as one line of JSON.
    pub fn print(&self) -> Result {
        println!("{}", serde_json::to_string(self)?);
        Ok(())
    }
}
