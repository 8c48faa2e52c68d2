//! The compiled graph, and the choice between running it on the pool or on the caller.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::compile::{self, Dependency};
use super::executor::{self, Queues};
use super::step::Execution;
use super::vertex::{Role, Vertex};
use super::{dot, observe};
use crate::measure::clock::{self, Nanos};
use crate::measure::machine::WORTH_SHARING;
use crate::measure::timeline::{RunLog, RunSummary, Topology};
use crate::parallel::position::RunId;
use crate::plan::drop_returned;
use crate::{Error, Plan, Workers};

/// After this many small runs in a row, the workers are left asleep.
const SMALL_RUNS_TO_REST: u32 = 8;

/// The log starts with room for this many rounds of each repeating group, so that a slow frame
/// with extra rounds does not allocate.
const EXPECTED_ROUNDS: usize = 20;

/// A [`Plan`] compiled for running. Build it when the plan changes, not for each run.
///
/// ```
/// # use frameweave_jobs::{Graph, Job, Place, Plan, Workers};
/// # use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
/// let mut plan = Plan::new();
/// let count = Job::new("count", |runs: &AtomicU32, _| _ = runs.fetch_add(1, Relaxed));
/// plan.insert(Place::End(""), count)?;
///
/// let hosts_pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
/// let (mut graph, runs) = (Graph::new(&plan), AtomicU32::new(0));
/// graph.run(Workers::on(&hosts_pool), &runs)?;
/// graph.run(Workers::SERIAL, &runs)?;
/// assert_eq!(runs.into_inner(), 2);
/// # Ok::<(), frameweave_jobs::Error>(())
/// ```
pub struct Graph<C> {
    /// The vertices in serial order, with `Role::Finish` last.
    pub(super) vertices: Vec<Vertex<C>>,
    roots: Vec<u32>,
    dependencies: Vec<Dependency>,
    queues: Queues,
    pub(super) topology: Arc<Topology>,
    pub(super) log: RunLog,
    pub(super) last_run: RunSummary,
    small_runs: u32,
    jitter: Option<Duration>,
}

/// How long one job took in the last run, over all its calls.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Timing<'a> {
    /// The job's path.
    pub path: &'a str,
    /// How often it ran: 0 if it was skipped, and maybe more than 1 in a repeating group.
    pub calls: u32,
    /// The time from its start to its end.
    pub elapsed: Duration,
    /// The time of all threads that worked on it through [`Workers`], less any that they spent in a
    /// [`wait`](crate::profile::wait).
    pub work: Duration,
}

impl<C: Sync> Graph<C> {
    /// Compiles `plan`, in time that grows with the number of its declarations.
    pub fn new(plan: &Plan<C>) -> Self {
        let (vertices, roots, dependencies) = compile::compile(plan);
        let repeating = vertices.iter().filter(|vertex| vertex.repeats()).count();
        Self {
            queues: Queues::new(vertices.len()),
            topology: observe::topology_of(&vertices, &dependencies),
            log: RunLog::with_capacity(repeating * EXPECTED_ROUNDS),
            last_run: RunSummary::default(),
            small_runs: 0,
            jitter: None,
            vertices,
            roots,
            dependencies,
        }
    }

    /// Runs every job once, as if in serial order, and returns when all have ended.
    ///
    /// The caller runs the main-thread jobs and otherwise sleeps. After several runs with too
    /// little work to share, it runs all jobs itself, until a run grows again.
    ///
    /// A caller that is one of the pool's threads, or is inside a job of another graph, also takes
    /// jobs of this graph that could run anywhere.
    ///
    /// A job on the caller is outside the pool, so a `par_iter` in it goes to rayon's global pool.
    /// [`Run::workers`](crate::Run::workers) shares its chunks between the caller and `workers`.
    ///
    /// # Errors
    ///
    /// A job that panics or fails skips the jobs that wait for it, except those marked
    /// [`clean_up`](crate::Job::clean_up). The error is that of the earliest such job in serial
    /// order, and the graph can run again.
    pub fn run(&mut self, workers: Workers<'_>, data: &C) -> Result<(), Error> {
        self.vertices.iter_mut().for_each(|vertex| vertex.meter.clear());
        self.log.clear();
        let start = clock::now();
        let resting = self.small_runs >= SMALL_RUNS_TO_REST && self.jitter.is_none();
        let mut workers = workers.with_jitter(self.jitter);
        if resting {
            workers = workers.asleep_until(start.saturating_add(WORTH_SHARING));
        }

        let (vertices, log) = (&self.vertices, &self.log);
        let execution = Execution {
            id: RunId::next(),
            vertices,
            workers,
            data,
            log,
            failure: Mutex::new(None),
        };
        let share = |threads| executor::run(&execution, threads, &self.queues, &self.roots);
        if resting || !workers.threads().is_some_and(share) {
            execution.run_in_order();
        }
        let result = execution.into_result();
        let pool_size = workers.pool().map_or(0, |_| workers.count());
        self.last_run = RunSummary { start, elapsed: clock::since(start), workers: pool_size };

        let shareable = self.vertices.iter().filter(|vertex| !vertex.needs_main_thread());
        let work = shareable.map(|vertex| vertex.meter.cost().work());
        // A run on the caller alone that ended this soon is small, with no need to sum its jobs.
        let is_small = (resting && self.last_run.elapsed < WORTH_SHARING)
            || work.sum::<Nanos>() < WORTH_SHARING;
        self.small_runs = if is_small { self.small_runs.saturating_add(1) } else { 0 };
        result.and(drop_returned())
    }

    /// How long the last run took, less the main thread's waits. `None` if the workers are resting.
    #[doc(hidden)]
    pub fn busy_time(&self) -> Option<Duration> {
        (self.small_runs < SMALL_RUNS_TO_REST || self.jitter.is_some()).then(|| {
            let vertices = self.vertices.iter().zip(&self.topology.vertices);
            let waits = vertices.filter(|(_, info)| info.on_main_thread).map(
                |(Vertex { meter, .. }, info)| {
                    if info.waits { meter.elapsed() } else { meter.cost().waited }
                },
            );
            Duration::from_nanos(self.last_run.elapsed.saturating_sub(waits.sum()))
        })
    }

    /// Randomises the schedule, to test that results do not depend on it: every run uses the
    /// workers, and random jobs and chunks first sleep for up to `longest`.
    pub fn set_jitter(&mut self, longest: Option<Duration>) {
        self.jitter = longest;
    }

    /// The timing of each enabled job in the last run, in serial order.
    pub fn timings(&self) -> impl Iterator<Item = Timing<'_>> {
        let jobs = self.vertices.iter().filter(|vertex| matches!(vertex.role, Role::Job(_)));
        jobs.map(|Vertex { path, meter, .. }| Timing {
            path,
            calls: meter.calls(),
            elapsed: Duration::from_nanos(meter.elapsed()),
            work: Duration::from_nanos(meter.cost().work()),
        })
    }

    /// The graph in Graphviz's DOT language, with the keys that cause each edge as its label.
    /// Edges that follow from others are left out.
    pub fn to_dot(&self) -> String {
        dot::write(&self.vertices, &self.dependencies)
    }
}

impl<C> fmt::Debug for Graph<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("vertices", &self.vertices.len()).finish_non_exhaustive()
    }
}
