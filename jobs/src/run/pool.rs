//! Worker threads with names, which end with their owner.

use std::sync::Arc;
use std::thread::JoinHandle;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::StackSize;
use crate::parallel::Scheduler;
use crate::{Error, MAX_WORKERS, Workers, profile};

/// A rayon pool whose threads are joined when it drops. They sleep while there is no work.
#[derive(Debug)]
pub struct Pool {
    // This field drops first, which tells rayon to end the threads before `threads` joins them.
    pool: ThreadPool,
    threads: OwnThreads,
}

#[derive(Debug)]
struct OwnThreads {
    scheduler: Arc<Scheduler>,
    handles: Vec<JoinHandle<()>>,
}

impl Pool {
    /// Starts `count` threads, named `worker 0` and so on.
    ///
    /// Each has 8 MiB of stack for jobs, or more if `RUST_MIN_STACK` asks for more.
    pub fn new(count: usize) -> Result<Self, Error> {
        Self::start(count, StackSize::default())
    }

    /// As [`new`](Self::new), with `bytes` of stack for each thread: from 1 MiB to 1 GiB.
    pub fn with_stack_size(count: usize, bytes: usize) -> Result<Self, Error> {
        Self::start(count, StackSize::new(bytes)?)
    }

    /// As [`with_stack_size`](Self::with_stack_size), for a size that has been checked.
    #[doc(hidden)]
    pub fn start(count: usize, stack: StackSize) -> Result<Self, Error> {
        if !(1..=MAX_WORKERS).contains(&count) {
            return Err(Error::WorkerCount { count });
        }
        let scheduler = Arc::new(Scheduler::new());
        let mut threads = OwnThreads { scheduler: Arc::clone(&scheduler), handles: Vec::new() };
        let pool = ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                let name = format!("worker {}", worker.index());
                threads.handles.push(stack.thread(&name).spawn(move || {
                    profile::name_thread(&name);
                    worker.run();
                })?);
                Ok(())
            })
            // The threads run our loop in place of rayon's for their whole lives. Were they to come
            // to it by a rayon task, they might be in the middle of part of some job's `par_iter`.
            .start_handler(move |index| scheduler.work(index))
            .build()
            .map_err(|cause| Error::Threads { cause: cause.into() })?;
        Ok(Self { pool, threads })
    }

    /// Lets only the first `count` threads take part, and at least one. The others sleep. This
    /// starts no thread, allocates nothing and leaves [`Workers::count`] as it is.
    #[doc(hidden)]
    pub fn set_limit(&self, count: usize) {
        self.threads.scheduler.set_limit(count.clamp(1, MAX_WORKERS));
    }

    /// The handle that runs graphs and wide work here.
    pub fn workers(&self) -> Workers<'_> {
        Workers::of_own_pool(&self.pool, &self.threads.scheduler)
    }
}

impl Drop for OwnThreads {
    fn drop(&mut self) {
        self.scheduler.dismiss();
        for thread in self.handles.drain(..) {
            // rayon aborts rather than let a worker unwind, so there is no error to pass on.
            let _ = thread.join();
        }
    }
}
