//! What a run notes as it goes.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::ThreadPool;

use crate::measure::clock::Nanos;

/// The most chunks that a timeline holds, and the most steps of repeating groups. Later ones in
/// the run are left out.
pub const MAX_SPANS: usize = 1 << 18;

/// How much a run notes. Each level includes the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Each call. With no pool chunks are not timed, so a wide job looks like a serial one.
    #[default]
    Calls,
    /// The total and the longest chunk of each wide pass, with no pool too.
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

/// The work of a call, divided by what more cores could do for it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// Outside wide passes.
    pub(crate) serial: Nanos,
    /// In all chunks.
    pub(crate) wide: Nanos,
    /// In the longest chunk of each pass.
    pub(crate) longest: Nanos,
}

impl Cost {
    #[inline]
    pub(crate) fn work(self) -> Nanos {
        self.serial + self.wide
    }

    /// Its time with as many cores as it can use.
    pub(crate) fn span(self) -> Nanos {
        self.serial + self.longest
    }

    /// Its time with these cores to itself.
    pub(crate) fn on(self, cores: usize) -> Nanos {
        self.serial + self.longest.max(self.wide / cores as Nanos)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub(crate) interval: Interval,
    pub(crate) cost: Cost,
}

/// A run's passing through a vertex, with no call if it was skipped or has no closure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub(crate) vertex: u32,
    pub(crate) call: Option<Call>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chunk {
    pub(crate) vertex: u32,
    pub(crate) interval: Interval,
}

/// What happens more than once in a run. A vertex that runs once keeps its own times, with no lock.
#[derive(Debug)]
pub(crate) struct Log {
    pub(crate) detail: Detail,
    /// Of the vertices of repeating groups. Each is added before its successors are released, so
    /// it follows all that it waited for.
    visits: Mutex<Vec<Visit>>,
    chunks: Mutex<Vec<Chunk>>,
}

impl Log {
    pub(crate) fn with_room(visits: usize) -> Self {
        let visits = Mutex::new(Vec::with_capacity(visits));
        Self { detail: Detail::Calls, visits, chunks: Mutex::default() }
    }

    pub(crate) fn clear(&mut self) {
        self.visits().clear();
        self.chunks().clear();
    }

    pub(crate) fn add_visit(&self, visit: Visit) {
        push_if_room(&mut self.visits(), visit);
    }

    pub(crate) fn add_chunk(&self, chunk: Chunk) {
        push_if_room(&mut self.chunks(), chunk);
    }

    pub(crate) fn visits(&self) -> MutexGuard<'_, Vec<Visit>> {
        self.visits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn chunks(&self) -> MutexGuard<'_, Vec<Chunk>> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn push_if_room<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MAX_SPANS {
        list.push(item);
    }
}
