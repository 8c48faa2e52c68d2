//! One pass that does the wide work of several jobs, so that each chunk's data is fetched once.
//!
//! The first of the jobs makes the pass. Positions, times, zones and panics come out as if each
//! job had made its own, one after another.

use std::any::Any;
use std::panic::{AssertUnwindSafe, Location, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::Workers;
use super::position::{self, Origin};
use super::timer::Share;
use crate::error::discard;
use crate::measure::clock::{self, Nanos};
use crate::measure::profile::Mark;

/// The work of neighbouring jobs, and how each of them fared. Keep it, to reuse its memory.
#[derive(Default)]
pub struct FusedPass {
    /// For each chunk, the time of each job.
    times: Vec<Nanos>,
    /// Each job's part of the pass, until it [finishes](Self::finish).
    shares: Vec<Share>,
    /// The panic that comes first in serial order.
    panic: Option<Panic>,
}

struct Panic {
    job: usize,
    chunk: usize,
    payload: Box<dyn Any + Send>,
}

impl FusedPass {
    /// Calls `work` with each job and chunk. A chunk goes through the jobs in order, on one thread.
    /// Each job, the caller too, must then call [`finish`](Self::finish) in its own turn.
    ///
    /// After a panic, the later jobs start no more chunks.
    pub fn run<'a>(
        &mut self,
        workers: Workers<'_>,
        (jobs, chunks): (usize, usize),
        source_of: &(dyn Fn(usize) -> (&'a str, &'static Location<'static>) + Sync),
        work: &(dyn Fn(usize, usize) + Sync),
    ) {
        discard(self.panic.take());
        self.times.clear();
        self.times.resize(jobs * chunks, 0);
        // It only saves work, and so is `Relaxed`.
        let (first_failed, panic) = (AtomicUsize::new(jobs), Mutex::new(None));
        let run_chunk = |passes: Option<(&Origin<'_>, u64)>, chunk, times: &mut [Nanos]| {
            let mut start = clock::now();
            for (job, time) in times.iter_mut().enumerate() {
                if job > first_failed.load(Relaxed) {
                    return;
                }
                let (path, location) = source_of(job);
                let _zone = Mark::enter(path, location, workers.color());
                let origin = passes.map(|(outer, first)| Origin::Chunk {
                    outer,
                    pass: first + job as u64,
                    chunk,
                });
                let work = || position::enter(origin.as_ref(), || work(job, chunk));
                if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
                    first_failed.fetch_min(job, Relaxed);
                    return keep_earlier(&panic, Panic { job, chunk, payload });
                }
                let end = clock::now();
                (*time, start) = (clock::between(start, end), end);
            }
        };
        position::in_passes(jobs as u64, |outer, first_pass| {
            workers.for_each(&mut self.times[..], jobs, |first, times| {
                run_chunk(outer.zip(Some(first_pass)), first / jobs, times);
            });
        });
        self.panic = panic.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.share_out(workers, jobs);
    }

    /// Counts a job's part of the pass as the work of the running call.
    ///
    /// # Panics
    ///
    /// If that job was the earliest to panic in the pass.
    pub fn finish(&mut self, job: usize, workers: Workers<'_>) {
        workers.take_share(std::mem::take(&mut self.shares[job]));
        if let Some(panic) = self.panic.take_if(|panic| panic.job == job) {
            resume_unwind(panic.payload);
        }
    }

    /// Moves the time of all jobs but the first out of the running call.
    fn share_out(&mut self, workers: Workers<'_>, jobs: usize) {
        let chunks = || self.times.chunks(jobs);
        let longest = chunks().max_by_key(|times| times.iter().sum::<Nanos>());
        self.shares.clear();
        self.shares.push(Share::default());
        self.shares.extend((1..jobs).map(|job| {
            let total = chunks().map(|times| times[job]).sum();
            workers.give_share(total, longest.map_or(0, |times| times[job]))
        }));
    }
}

#[cold]
fn keep_earlier(first: &Mutex<Option<Panic>>, new: Panic) {
    let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
    let later = match &*first {
        Some(old) if (old.job, old.chunk) < (new.job, new.chunk) => Some(new),
        _ => first.replace(new),
    };
    drop(first);
    discard(later);
}

impl std::fmt::Debug for FusedPass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FusedPass").finish_non_exhaustive()
    }
}
