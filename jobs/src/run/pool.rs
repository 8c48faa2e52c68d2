//! Worker threads with names, which end with their owner.

use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, MAX_WORKERS, Workers, profile};

/// A rayon pool whose threads are joined when it drops. They sleep while there is no work.
#[derive(Debug)]
pub struct Pool {
    // This field drops first, which tells the threads to end before `_threads` joins them.
    pool: ThreadPool,
    _threads: Threads,
}

#[derive(Debug, Default)]
struct Threads(Vec<JoinHandle<()>>);

impl Pool {
    /// Starts `count` threads, named `worker 0` and so on.
    pub fn new(count: usize) -> Result<Self, Error> {
        if !(1..=MAX_WORKERS).contains(&count) {
            return Err(Error::WorkerCount { count });
        }
        let mut threads = Threads::default();
        let pool = ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                let name = format!("worker {}", worker.index());
                threads.0.push(thread::Builder::new().name(name.clone()).spawn(move || {
                    profile::name_thread(&name);
                    worker.run();
                })?);
                Ok(())
            })
            .build()
            .map_err(|cause| Error::Threads { cause: cause.into() })?;
        Ok(Self { pool, _threads: threads })
    }

    /// The handle that runs graphs and wide work here.
    pub fn workers(&self) -> Workers<'_> {
        Workers::on(&self.pool)
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            // rayon aborts rather than let a worker unwind, so there is no error to pass on.
            let _ = thread.join();
        }
    }
}
