//! What the benchmarks share.
//!
//! - `scripts/compare` measures Frameweave against the baseline, Bevy and Taskflow.
//! - `cargo run --release --bin NAME` runs one program of `src/bin/`.
//! - `cargo bench --features criterion --bench executor --bench stages` times the parts.

#![forbid(unsafe_code)]

mod lattice;
#[cfg(doctest)]
mod manual;
mod report;

use std::error::Error;
use std::num::NonZero;
use std::process::ExitCode;

use frameweave::{App, Backend};
use frameweave_samples::{FRAME, Sample, Settings, VIEW};

pub use lattice::lattice;
pub use report::{Report, Times};

const WARM_UP: usize = 10;

/// The outcome of a benchmark, whose errors are only ever printed.
pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Runs a benchmark's `main`, and prints its error if it fails.
pub fn run(measure: fn() -> Result) -> ExitCode {
    if cfg!(debug_assertions) {
        eprintln!("This is a debug build. Build with --release for times worth comparing.");
    }
    let Err(error) = measure() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// The cores available to this process.
pub fn cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// Builds the named sample, set to draw offscreen.
pub fn sample(name: &str, backend: Backend) -> Result<App> {
    let sample = Sample::named(name).ok_or_else(|| format!("there is no sample `{name}`"))?;
    let mut app = sample.build(&Settings::default())?;
    app.render_offscreen(backend, VIEW)?;
    Ok(app)
}

/// Runs untimed frames, until buffers have grown and the job graph has stopped changing.
pub fn warm_up(app: &mut App) -> Result {
    for _ in 0..WARM_UP {
        app.step(FRAME)?;
    }
    Ok(())
}

/// The p50, p99 and maximum, by nearest rank.
pub fn percentiles<T: Copy + Default + Ord>(mut values: Vec<T>) -> [T; 3] {
    values.sort_unstable();
    [50, 99, 100].map(|percent| {
        let rank = (values.len() * percent).div_ceil(100);
        values.get(rank.saturating_sub(1)).copied().unwrap_or_default()
    })
}
