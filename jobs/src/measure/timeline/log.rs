//! The times that a run records as it goes.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::ThreadPool;

use crate::measure::clock::Nanos;

/// The most chunks that a timeline holds, and the most steps of repeating groups. Later ones in
/// the run are left out.
pub const MAX_SPANS: usize = 1 << 18;

/// How much a run records. Each level includes the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Each call. With no pool chunks are not timed, so a wide job looks like a serial one.
    #[default]
    Calls,
    /// The total and the longest chunk of each wide pass, with no pool too, and the signs of a
    /// `par_iter`.
    Passes,
    /// Each chunk of a wide pass.
    Chunks,
}

/// The thread that something ran on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lane(pub(crate) u32);

impl Lane {
    /// The thread that runs the graph.
    pub const MAIN: Self = Self(0);

    /// 0 for the main thread, and `n + 1` for worker `n`.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn current(pool: Option<&ThreadPool>) -> Self {
        let worker = pool.and_then(ThreadPool::current_thread_index);
        worker.map_or(Self::MAIN, |worker| Self(worker as u32 + 1))
    }
}

/// The thread's name.
impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.checked_sub(1) {
            Some(worker) => write!(f, "worker {worker}"),
            None => f.write_str("main"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub(crate) lane: Lane,
    pub(crate) start: Nanos,
    pub(crate) elapsed: Nanos,
}

/// The work of a call, split into the parts that more cores can and cannot shorten.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// The time outside passes and waits.
    pub(crate) serial: Nanos,
    /// The time in all chunks together.
    pub(crate) wide: Nanos,
    /// The time in the longest chunk of each pass, added up.
    pub(crate) longest: Nanos,
    /// The time inside [`profile::wait`](crate::profile::wait), which is no work.
    pub(crate) waited: Nanos,
    /// The time outside waits in which the call's thread did not run.
    pub(crate) absent: Nanos,
    /// The time that other workers spent on rayon's tasks meanwhile, which may be this call's.
    pub(crate) helped: Nanos,
    /// The number of passes that were timed, and of their chunks.
    pub(crate) passes: u32,
    pub(crate) chunks: u32,
}

impl Cost {
    #[inline]
    pub(crate) fn work(self) -> Nanos {
        self.serial + self.wide
    }

    /// The call's time with as many cores as it can use.
    pub(crate) fn span(self) -> Nanos {
        self.serial + self.longest
    }

    /// The cost of two calls together.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            serial: self.serial + other.serial,
            wide: self.wide + other.wide,
            longest: self.longest + other.longest,
            waited: self.waited + other.waited,
            absent: self.absent + other.absent,
            helped: self.helped + other.helped,
            passes: self.passes.saturating_add(other.passes),
            chunks: self.chunks.saturating_add(other.chunks),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub(crate) interval: Interval,
    pub(crate) cost: Cost,
}

/// One execution of a vertex. `call` is `None` if the vertex was skipped or has no closure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoggedStep {
    pub(crate) vertex: u32,
    pub(crate) call: Option<Call>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LoggedChunk {
    pub(crate) vertex: u32,
    pub(crate) interval: Interval,
}

/// Records what can happen many times in a run: chunks, and the steps of repeating groups. A vertex
/// that runs once keeps its own times, which needs no lock.
#[derive(Debug)]
pub(crate) struct RunLog {
    pub(crate) detail: Detail,
    /// The steps of repeating groups. Each is added before its successors are released, so it
    /// comes after every step that it waited for. The number is its place in that order.
    steps: Mutex<Vec<(usize, LoggedStep)>>,
    chunks: Mutex<Vec<LoggedChunk>>,
}

impl RunLog {
    pub(crate) fn with_capacity(steps: usize) -> Self {
        let steps = Mutex::new(Vec::with_capacity(steps));
        Self { detail: Detail::Calls, steps, chunks: Mutex::default() }
    }

    pub(crate) fn clear(&mut self) {
        self.steps().clear();
        self.chunks().clear();
    }

    pub(crate) fn add_step(&self, step: LoggedStep) {
        let mut steps = self.steps();
        let number = steps.len();
        push_if_room(&mut steps, (number, step));
    }

    pub(crate) fn add_chunk(&self, chunk: LoggedChunk) {
        push_if_room(&mut self.chunks(), chunk);
    }

    pub(crate) fn steps(&self) -> MutexGuard<'_, Vec<(usize, LoggedStep)>> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn chunks(&self) -> MutexGuard<'_, Vec<LoggedChunk>> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn push_if_room<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MAX_SPANS {
        list.push(item);
    }
}
