//! Seeing the frame: timelines, reports, traces, Tracy zones and the worker count.
//!
//! Insert a [`Timeline`] as a resource, and the app fills it after every frame. Read it between
//! frames, or from a job, which sees the frame before its own. A [`Profiler`] sums timelines up,
//! and a [`Trace`] writes them for Perfetto.
//!
//! ```
//! use frameweave::prelude::*;
//! use frameweave::profile::{Profiler, Timeline};
//! use std::time::Duration;
//!
//! let (mut app, mut profiler) = (App::new(), Profiler::new());
//! app.insert(Timeline::default());
//! for _ in 0..100 {
//!     app.step(Duration::from_millis(16))?;
//!     profiler.add(&*app.get::<Timeline>()?);
//! }
//! println!("{}", profiler.report()?);
//! # Ok::<(), Error>(())
//! ```
//!
//! A [`Bench`] times fresh copies of an app on each worker count, and a [`Tuner`] one that is
//! already running.
//!
//! With no code, `FRAMEWEAVE_REPORT=1` prints that report to standard error when the app ends or
//! is dropped, and `FRAMEWEAVE_TRACE=FILE.json` writes a trace of its last frames.
//!
//! [`zone`] and [`plot`] add to Tracy's timeline, and without the `tracy` feature compile to
//! nothing. [`wait`] also takes its time out of the job's work, in any build.

mod bench;
mod report_json;
mod tuner;
mod tuning;

pub use bench::{Bench, Benchmark};
pub use frameweave_jobs::profile::{Zone, is_watched, plot, wait, zone};
pub use frameweave_jobs::{
    Cause, Detail, JobReport, Lane, MAX_SPANS, Machine, PathStep, Prediction, Profiler, Report,
    SlowFrame, Span, SpanKind, Stall, Timeline, Trace,
};
#[doc(hidden)]
pub use report_json::ReportJson;
pub use tuner::Tuner;
pub use tuning::{Trial, Tuning};
