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

use super::protocol::Backlog;
use super::step::{Next, Pass};
use super::vertex::Role;

/// Each `join` nests on the stack. Past this depth a task recruits by `spawn` instead.
const MAX_NESTED_JOINS: u32 = 256;

thread_local! {
    static NESTED_JOINS: Cell<u32> = const { Cell::new(0) };
}

/// Conditions and junctions come before jobs, and each kind in serial order. So the main thread
/// sets the workers going before it starts on a long job that nothing is waiting for.
type MainQueue = BinaryHeap<Reverse<(bool, u32)>>;

pub(super) struct Queues {
    pool: Backlog,
    main: Mutex<MainQueue>,
}

impl Queues {
    pub(super) fn new(vertices: usize) -> Self {
        Self { pool: Backlog::new(vertices), main: Mutex::new(MainQueue::with_capacity(vertices)) }
    }

    fn main(&self) -> MutexGuard<'_, MainQueue> {
        self.main.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Executor<'a, C> {
    pass: &'a Pass<'a, C>,
    queues: &'a Queues,
    main_thread: Thread,
    task_limit: usize,
}

pub(super) fn run<C: Sync>(pass: &Pass<'_, C>, pool: &ThreadPool, queues: &Queues, roots: &[u32]) {
    let task_limit = pool.current_num_threads();
    let executor = Executor { pass, queues, main_thread: thread::current(), task_limit };
    // A caller that is one of the pool's threads may be its only one, and so has to work too.
    let is_worker = pool.current_thread_index().is_some();
    pool.in_place_scope(|scope| executor.lead(scope, roots, is_worker));
}

impl<'a, C: Sync> Executor<'a, C> {
    /// The main thread's part.
    fn lead<'s>(&'s self, scope: &Scope<'s>, roots: &[u32], is_worker: bool) {
        let pool = &self.queues.pool;
        // Conditions and junctions are too small to be worth a hand-over.
        let route = |index| {
            let vertex = self.pass.vertex(index);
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
            if matches!(self.pass.vertex(ready).role, Role::Finish) {
                return;
            }
        }
    }

    /// A pool task: runs `next`, then whatever is ready, and ends when nothing is.
    fn drain<'s>(&'s self, scope: &Scope<'s>, mut next: Option<u32>) {
        let backlog = &self.queues.pool;
        let mut may_be_surplus = true;
        loop {
            let queued = || backlog.next_or_leave(self.task_limit);
            may_be_surplus |= next.is_none();
            let Some(index) = next.take().or_else(queued) else { return };

            if may_be_surplus && backlog.recruit(self.task_limit) {
                let depth = NESTED_JOINS.get();
                if depth < MAX_NESTED_JOINS {
                    NESTED_JOINS.set(depth + 1);
                    rayon::join(|| self.drain(scope, Some(index)), || self.drain(scope, None));
                    return NESTED_JOINS.set(depth);
                }
                scope.spawn(|scope| self.drain(scope, None));
            }

            may_be_surplus = false;
            self.step(index, |ready| {
                if self.pass.vertex(ready).needs_main_thread() {
                    self.send_to_main(ready);
                    // The token outlasts a `park` that has yet to begin.
                    self.main_thread.unpark();
                } else if next.is_none() {
                    next = Some(ready);
                } else {
                    backlog.push(ready);
                    may_be_surplus = true;
                }
            });
        }
    }

    /// Runs a vertex, and hands on each one that this makes ready.
    fn step(&self, index: u32, on_ready: impl FnMut(u32)) {
        match self.pass.step(index, &mut None) {
            Next::Ready(vertices) => vertices.iter().copied().for_each(on_ready),
            Next::Successors(vertices) => {
                let is_ready = |&next: &u32| self.pass.vertex(next).countdown.arrive();
                vertices.iter().copied().filter(is_ready).for_each(on_ready);
            }
        }
    }

    fn send_to_main(&self, index: u32) {
        let is_job = matches!(self.pass.vertex(index).role, Role::Job(_));
        self.queues.main().push(Reverse((is_job, index)));
    }
}
