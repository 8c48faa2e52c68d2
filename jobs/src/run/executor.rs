//! Runs a graph on a pool, with the caller as its main thread.
//!
//! A vertex whose predecessors have ended goes to one of two queues. The caller takes from the
//! main thread's. The pool's is published as work for the workers' loop, which is why a worker
//! takes a job only when it has nothing else under way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};

use crossbeam::queue::ArrayQueue;

use super::step::{Execution, Next};
use super::vertex::Role;
use crate::measure::clock::Nanos;
use crate::parallel::{Published, SharedWork, Threads};

/// The main thread's ready vertices: conditions and junctions before jobs, each in serial order.
/// The main thread thus releases work to the pool before it starts a long job of its own.
type MainQueue = BinaryHeap<Reverse<(bool, u32)>>;

pub(super) struct Queues {
    pool: ArrayQueue<u32>,
    main: Mutex<MainQueue>,
}

impl Queues {
    pub(super) fn new(vertices: usize) -> Self {
        Self {
            pool: ArrayQueue::new(vertices),
            main: Mutex::new(MainQueue::with_capacity(vertices)),
        }
    }

    fn send_to_pool(&self, index: u32) {
        assert!(self.pool.push(index).is_ok(), "a vertex is queued at most once at a time");
    }

    fn main(&self) -> MutexGuard<'_, MainQueue> {
        self.main.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Executor<'a, C> {
    execution: &'a Execution<'a, C>,
    queues: &'a Queues,
    main_thread: Thread,
}

/// Returns false, having run nothing, if the pool cannot take on another run.
pub(super) fn run<C: Sync>(
    execution: &Execution<'_, C>,
    threads: Threads<'_>,
    queues: &Queues,
    roots: &[u32],
) -> bool {
    let executor = Executor { execution, queues, main_thread: thread::current() };
    let takes_pool_jobs = threads.need_caller();
    threads.share(&executor, &|published| {
        executor.run_main_thread(published, roots, takes_pool_jobs);
    })
}

impl<C: Sync> SharedWork for Executor<'_, C> {
    fn demand(&self) -> usize {
        self.queues.pool.len()
    }

    /// A worker keeps the first vertex that each step makes ready, and queues the others.
    fn help(&self, published: Published<'_>) {
        let (mut next, mut last_end) = (None, None);
        while let Some(index) = next.take().or_else(|| self.queues.pool.pop()) {
            let mut queued = 0;
            self.step(index, &mut last_end, |ready| {
                if self.execution.vertex(ready).needs_main_thread() {
                    self.send_to_main(ready);
                    // If the main thread has not parked yet, its next `park` returns at once.
                    self.main_thread.unpark();
                } else if next.is_none() {
                    next = Some(ready);
                } else {
                    self.queues.send_to_pool(ready);
                    queued += 1;
                }
            });
            published.announce(queued);
        }
    }
}

impl<C: Sync> Executor<'_, C> {
    fn run_main_thread(&self, published: Published<'_>, roots: &[u32], takes_pool_jobs: bool) {
        published.announce(roots.iter().map(|&root| self.route_from_main(root)).sum());
        loop {
            let own = self.queues.main().pop().map(|Reverse((_, index))| index);
            let Some(index) = own.or_else(|| takes_pool_jobs.then(|| self.queues.pool.pop())?)
            else {
                published.park();
                continue;
            };
            let mut queued = 0;
            self.step(index, &mut None, |ready| queued += self.route_from_main(ready));
            if matches!(self.execution.vertex(index).role, Role::Finish) {
                return;
            }
            published.announce(queued);
        }
    }

    /// Queues a vertex that the main thread made ready. Returns how many went to the pool: 0 or 1.
    fn route_from_main(&self, index: u32) -> usize {
        // Conditions and junctions stay on this thread: they cost less than waking a worker.
        let vertex = self.execution.vertex(index);
        let is_pool_job = matches!(vertex.role, Role::Job(_)) && !vertex.needs_main_thread();
        if is_pool_job {
            self.queues.send_to_pool(index)
        } else {
            self.send_to_main(index)
        }
        is_pool_job.into()
    }

    /// Runs a vertex, and calls `on_ready` with each vertex that becomes ready.
    fn step(&self, index: u32, last_end: &mut Option<Nanos>, on_ready: impl FnMut(u32)) {
        match self.execution.step(index, last_end) {
            Next::Ready(vertices) => vertices.iter().copied().for_each(on_ready),
            Next::Successors(vertices) => {
                let is_ready = |&next: &u32| self.execution.vertex(next).countdown.arrive();
                vertices.iter().copied().filter(is_ready).for_each(on_ready);
            }
        }
    }

    fn send_to_main(&self, index: u32) {
        let is_job = matches!(self.execution.vertex(index).role, Role::Job(_));
        self.queues.main().push(Reverse((is_job, index)));
    }
}
