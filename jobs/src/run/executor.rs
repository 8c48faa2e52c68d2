//! Running a graph on a rayon pool, with the caller as its main thread.
//!
//! The caller hands work to the pool with `spawn`, which allocates. Pool tasks recruit each other
//! with `join`, which does not.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};

use rayon::{Scope, ThreadPool};

use super::protocol::ReadyQueue;
use super::step::{Execution, Next};
use super::vertex::Role;

/// Each `join` nests on the stack. Past this depth a task recruits by `spawn` instead.
const MAX_NESTED_JOINS: u32 = 256;

thread_local! {
    static NESTED_JOINS: Cell<u32> = const { Cell::new(0) };
}

/// The main thread's ready vertices: conditions and junctions before jobs, each in serial order.
/// The main thread thus releases work to the pool before it starts a long job of its own.
type MainQueue = BinaryHeap<Reverse<(bool, u32)>>;

pub(super) struct Queues {
    pool: ReadyQueue,
    main: Mutex<MainQueue>,
}

impl Queues {
    pub(super) fn new(vertices: usize) -> Self {
        Self {
            pool: ReadyQueue::new(vertices),
            main: Mutex::new(MainQueue::with_capacity(vertices)),
        }
    }

    fn main(&self) -> MutexGuard<'_, MainQueue> {
        self.main.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Executor<'a, C> {
    execution: &'a Execution<'a, C>,
    queues: &'a Queues,
    main_thread: Thread,
    task_limit: usize,
}

pub(super) fn run<C: Sync>(
    execution: &Execution<'_, C>,
    pool: &ThreadPool,
    queues: &Queues,
    roots: &[u32],
) {
    let task_limit = pool.current_num_threads();
    let executor = Executor { execution, queues, main_thread: thread::current(), task_limit };
    // A caller that is one of the pool's threads may be its only one, so it runs pool jobs too.
    let is_worker = pool.current_thread_index().is_some();
    pool.in_place_scope(|scope| executor.run_main_thread(scope, roots, is_worker));
}

impl<'a, C: Sync> Executor<'a, C> {
    /// The main thread's part.
    fn run_main_thread<'s>(&'s self, scope: &Scope<'s>, roots: &[u32], is_worker: bool) {
        let pool = &self.queues.pool;
        // Conditions and junctions stay on this thread: they cost less than waking a worker.
        let route = |index| {
            let vertex = self.execution.vertex(index);
            let is_pool_job = matches!(vertex.role, Role::Job(_)) && !vertex.needs_main_thread();
            if is_pool_job { pool.push(index) } else { self.send_to_main(index) }
        };
        roots.iter().copied().for_each(route);
        loop {
            if pool.recruit(self.task_limit) {
                scope.spawn(|scope| self.drain(scope, None));
            }
            let ready = loop {
                let own = self.queues.main().pop().map(|Reverse((_, index))| index);
                match own.or_else(|| is_worker.then(|| pool.pop())?) {
                    Some(index) => break index,
                    None => thread::park(),
                }
            };
            self.step(ready, route);
            if matches!(self.execution.vertex(ready).role, Role::Finish) {
                return;
            }
        }
    }

    /// A pool task: runs `next`, then whatever is ready, and ends when nothing is.
    fn drain<'s>(&'s self, scope: &Scope<'s>, mut next: Option<u32>) {
        let queue = &self.queues.pool;
        let mut may_have_queued = true;
        loop {
            let queued = || queue.next_or_leave(self.task_limit);
            may_have_queued |= next.is_none();
            let Some(index) = next.take().or_else(queued) else { return };

            if may_have_queued && queue.recruit(self.task_limit) {
                let depth = NESTED_JOINS.get();
                if depth < MAX_NESTED_JOINS {
                    NESTED_JOINS.set(depth + 1);
                    rayon::join(|| self.drain(scope, Some(index)), || self.drain(scope, None));
                    return NESTED_JOINS.set(depth);
                }
                scope.spawn(|scope| self.drain(scope, None));
            }

            may_have_queued = false;
            self.step(index, |ready| {
                if self.execution.vertex(ready).needs_main_thread() {
                    self.send_to_main(ready);
                    // If the main thread has not parked yet, its next `park` returns at once.
                    self.main_thread.unpark();
                } else if next.is_none() {
                    next = Some(ready);
                } else {
                    queue.push(ready);
                    may_have_queued = true;
                }
            });
        }
    }

    /// Runs a vertex, and calls `on_ready` with each vertex that becomes ready.
    fn step(&self, index: u32, on_ready: impl FnMut(u32)) {
        match self.execution.step(index, &mut None) {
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
