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
//! [`zone`], [`wait`] and [`plot`] add to Tracy's timeline, and without the `tracy` feature
//! compile to nothing.

mod tuner;
mod tuning;

use std::time::Duration;

pub use frameweave_jobs::profile::{Zone, is_watched, plot, wait, zone};
pub use frameweave_jobs::{
    Cause, Detail, JobReport, Lane, MAX_SPANS, PathStep, Prediction, Profiler, Report, Span,
    SpanKind, Timeline, Trace,
};
use frameweave_jobs::{Error, Graph, Workers};

use crate::resources::Resources;
use crate::stats::Stats;
pub use tuner::Tuner;
pub use tuning::{Trial, Tuning};

/// Runs the graph, and fills the app's timeline if it has one, after a failed run too.
pub(crate) fn run_observed(
    graph: &mut Graph<Resources>,
    workers: Workers<'_>,
    resources: &mut Resources,
) -> Result<(), Error> {
    graph.set_detail(resources.get_mut::<Timeline>().map_or(Detail::Calls, |it| it.detail()));
    let result = graph.run(workers, resources);
    if let Ok(timeline) = resources.get_mut() {
        graph.read_timeline(timeline);
    }
    result
}

/// Ends the frame on Tracy's timeline.
pub(crate) fn mark_frame(graph: &Graph<Resources>, resources: &mut Resources) {
    if is_watched() {
        let Stats { visible, draw_calls, upload_bytes, frame_time, .. } = *resources.built_in();
        let work = graph.work().div_duration_f64(frame_time.max(Duration::from_nanos(1)));
        plot("visible nodes", visible as f64);
        plot("draw calls", draw_calls as f64);
        plot("upload bytes", upload_bytes as f64);
        plot("busy workers", work);
    }
    frameweave_jobs::profile::mark_frame();
}
