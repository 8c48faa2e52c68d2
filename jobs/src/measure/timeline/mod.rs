//! One run: what ran when and where, and the chain of calls that no number of cores would shorten.

mod log;
mod simulation;
mod topology;
mod trace;

use std::sync::Arc;
use std::time::Duration;

use crate::measure::clock::{self, Nanos};
use crate::measure::machine::Machine;
pub(crate) use log::{Call, Cost, Interval, LoggedChunk, LoggedStep, RunLog};
pub use log::{Detail, Lane, MAX_SPANS};
pub use simulation::Cause;
pub(crate) use simulation::{CriticalCall, Simulation};
pub(crate) use topology::{InEdge, Topology, Unrolled, VertexInfo};
pub use trace::Trace;

/// When a run started, how long it took, and on how many workers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RunSummary {
    pub(crate) start: Nanos,
    pub(crate) elapsed: Nanos,
    pub(crate) workers: usize,
}

/// What ran when in one run of a graph, and on which thread. Reuse it, to avoid allocating.
///
/// ```
/// # use frameweave_jobs::{Graph, Job, Lane, Place, Plan, Timeline, Workers};
/// let mut plan = Plan::new();
/// plan.insert(Place::End(""), Job::new("think", |(): &(), _| {}))?;
/// let (mut graph, mut timeline) = (Graph::new(&plan), Timeline::default());
/// graph.set_detail(timeline.detail());
/// graph.run(Workers::SERIAL, &())?;
/// graph.read_timeline(&mut timeline);
/// assert!(timeline.calls().map(|span| (span.path, span.lane)).eq([("think", Lane::MAIN)]));
/// # Ok::<(), frameweave_jobs::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Timeline {
    detail: Detail,
    pub(crate) summary: RunSummary,
    pub(crate) run: Unrolled,
    chunks: Vec<LoggedChunk>,
    simulation: Simulation,
    path: Vec<CriticalCall>,
    /// For each step, whether it is on the critical path.
    is_critical: Vec<bool>,
    /// Measuring takes an executor, which this folder cannot use. So the graph lends the means.
    pub(crate) measure_machine: fn() -> Machine,
}

/// A call or a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span<'a> {
    /// The path of the job, or of the group whose condition this is.
    pub path: &'a str,
    /// What ran.
    pub kind: SpanKind,
    /// Where it ran. Spans of one lane nest or follow each other.
    pub lane: Lane,
    /// When it began, counted from the start of the run.
    pub start: Duration,
    /// When it ended, counted from the start of the run.
    pub end: Duration,
    /// The colour of its top-level group, or grey for a wait, as `0xRRGGBB`.
    pub color: u32,
    /// Whether it is a call on the critical path.
    pub is_critical: bool,
    /// For a call, the time that it and its chunks spent in a [`wait`](crate::profile::wait).
    pub waited: Duration,
}

/// What a [`Span`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpanKind {
    /// A call of a job.
    Job,
    /// A call of a job that is marked as one that [`waits`](crate::Job::waits).
    Wait,
    /// A test of a group's condition.
    Condition,
    /// A chunk of one of a job's wide passes.
    Chunk,
}

impl Timeline {
    /// An empty timeline that asks for this much detail.
    pub fn new(detail: Detail) -> Self {
        Self {
            detail,
            summary: RunSummary::default(),
            run: Unrolled::default(),
            chunks: Vec::new(),
            simulation: Simulation::default(),
            path: Vec::new(),
            is_critical: Vec::new(),
            measure_machine: || Machine::IDEAL,
        }
    }

    /// The detail that it asks for. Whoever runs the graph passes this to
    /// [`Graph::set_detail`](crate::Graph::set_detail).
    pub fn detail(&self) -> Detail {
        self.detail
    }

    /// Asks for another level of detail from the next run on.
    pub fn set_detail(&mut self, detail: Detail) {
        self.detail = detail;
    }

    /// How long the run took.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.summary.elapsed)
    }

    /// The main thread's lane, and then each worker's.
    pub fn lanes(&self) -> impl Iterator<Item = Lane> + use<> {
        (0..=self.summary.workers as u32).map(Lane)
    }

    /// Each call of a job or condition, after those that it waited for.
    pub fn calls(&self) -> impl Iterator<Item = Span<'_>> {
        let steps = self.run.steps.iter().enumerate();
        steps.filter_map(|(index, step)| Some(self.call(index, step.call?)))
    }

    /// Each chunk of a pass that has several, if [`Detail::Chunks`] was asked for.
    pub fn chunks(&self) -> impl Iterator<Item = Span<'_>> {
        self.chunks.iter().map(|chunk| {
            self.span(self.run.topology.info(chunk.vertex), SpanKind::Chunk, chunk.interval)
        })
    }

    /// The chain of calls that would take longest with any number of workers, and why each
    /// follows the last. A wide job counts as its serial part plus the longest chunk of each pass.
    pub fn critical_path(&self) -> impl Iterator<Item = (Span<'_>, Cause<'_>)> {
        self.path.iter().map(|critical| {
            (self.call(critical.step, critical.call), critical.cause(&self.run.topology))
        })
    }

    /// Roughly the memory that it holds, which grows with the largest run that it has had.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        // The simulation and the path take less for each step than the run does.
        2 * self.run.bytes() + size_of::<LoggedChunk>() * self.chunks.capacity()
    }

    pub(crate) fn refill(
        &mut self,
        topology: &Arc<Topology>,
        summary: RunSummary,
        steps: impl Iterator<Item = LoggedStep>,
        chunks: &[LoggedChunk],
    ) {
        self.summary = summary;
        self.run.refill(topology, steps);
        chunks.clone_into(&mut self.chunks);
        self.simulation.simulate(&self.run, |info, cost| (!info.waits).then(|| cost.span()));
        self.simulation.critical_path(&self.run, &mut self.path);
        self.is_critical.clear();
        self.is_critical.resize(self.run.steps.len(), false);
        self.path.iter().for_each(|critical| self.is_critical[critical.step] = true);
    }

    fn call(&self, step: usize, call: Call) -> Span<'_> {
        let info = self.run.info(step);
        let kind = match info {
            VertexInfo { is_condition: true, .. } => SpanKind::Condition,
            VertexInfo { waits: true, .. } => SpanKind::Wait,
            _ => SpanKind::Job,
        };
        let waited = Duration::from_nanos(call.cost.waited);
        Span { is_critical: self.is_critical[step], waited, ..self.span(info, kind, call.interval) }
    }

    fn span<'a>(&self, info: &'a VertexInfo, kind: SpanKind, interval: Interval) -> Span<'a> {
        let Interval { lane, start, elapsed } = interval;
        let start = Duration::from_nanos(clock::between(self.summary.start, start));
        let end = start + Duration::from_nanos(elapsed);
        let (path, color) = (&*info.path, info.color);
        Span { path, kind, lane, start, end, color, is_critical: false, waited: Duration::ZERO }
    }
}

/// Asks for [`Detail::Passes`], the least that gives a true critical path in every mode.
impl Default for Timeline {
    fn default() -> Self {
        Self::new(Detail::Passes)
    }
}
