//! An ordered list of jobs that runs as a parallel graph, with the same result.
//!
//! Write the jobs in a [`Plan`], in the order one thread would run them: the *serial order*. Each
//! declares the [`Key`]s that it reads and writes. A [`Graph`] orders two jobs only where they
//! conflict, and runs the rest side by side on a [`Pool`] or on a host's rayon pool.
//!
//! ```
//! use frameweave_jobs::{Graph, Job, Key, Place, Plan, Pool};
//! use std::sync::RwLock;
//!
//! #[derive(Default)]
//! struct Data {
//!     heights: RwLock<Vec<f32>>,
//!     total: RwLock<f32>,
//! }
//! let (heights, total) = (Key::named("heights"), Key::named("total"));
//!
//! let fill = Job::new("fill", |data: &Data, _| *data.heights.write().unwrap() = vec![0.5; 9000]);
//! let sum = Job::new("sum", |data: &Data, run| {
//!     let heights = data.heights.read().unwrap();
//!     let add_up = |_, chunk: &[f32]| chunk.iter().sum::<f32>();
//!     let sum = run.workers().reduce(&heights[..], 1024, add_up, |a, b| a + b);
//!     *data.total.write().unwrap() = sum.unwrap_or(0.0);
//! });
//!
//! let mut plan = Plan::new();
//! plan.insert(Place::End(""), fill.writes(heights))?;
//! plan.insert(Place::End(""), sum.reads(heights).writes(total))?;
//!
//! let data = Data::default();
//! Graph::new(&plan).run(Pool::new(4)?.workers(), &data)?;
//! assert_eq!(*data.total.read().unwrap(), 4500.0);
//! # Ok::<(), frameweave_jobs::Error>(())
//! ```
//!
//! Keys carry no data. Jobs get a shared reference, so a wrong declaration can cost determinism
//! but never memory safety.

// Small definitions that every folder may use.
mod error;
mod escape;
mod key;
mod limits;

// The folders, lowest first. Each uses only those above it in this list.

mod measure; // The clock, timelines, reports and Tracy zones.

mod parallel; // Parallel passes inside one job.

mod plan; // Jobs and groups, in serial order.

mod run; // A compiled plan, and the executor that runs it.

pub use error::{BoxError, Error, Outcome};
pub use key::Key;
pub use limits::{MAX_DEPTH, MAX_JOBS, MAX_REPEAT_DEPTH, MAX_REPEATS, MAX_WORKERS};
pub use measure::machine::Machine;
pub use measure::profile;
pub use measure::report::{JobReport, PathStep, Prediction, Profiler, Report, SlowFrame, Stall};
pub use measure::timeline::{Cause, Detail, Lane, MAX_SPANS, Span, SpanKind, Timeline, Trace};
pub use parallel::{Bins, Random, Scratch, SortKey, Sorter, Split, Workers};
pub use plan::{Access, Condition, Entry, Group, Job, Place, Plan, Run, Turn};
pub use run::{Graph, Pool, Timing};

// For `frameweave` and its renderer, which pin this crate's exact version. Like all that is hidden
// from the documentation, these may change in any release.
#[doc(hidden)]
pub use {
    error::contain_panic,
    parallel::position::{Position, RunId},
    parallel::{FusedPass, SortList},
    run::StackSize,
};
