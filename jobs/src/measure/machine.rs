//! What it costs to share work on the machine that runs the program.

use std::time::Duration;

use super::clock::Nanos;

/// A run with less work than this is small, and stays on the caller. Waking the workers and being
/// woken by them takes some 100 µs.
pub(crate) const WORTH_SHARING: Nanos = 250_000;

/// The costs behind a [`Prediction`](crate::Prediction). They are measured once in a process, for
/// its first report.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Machine {
    /// The cores that the process may use.
    pub cores: usize,
    /// The time until a sleeping thread runs the work that it is woken for.
    pub wake: Duration,
    /// What it adds to a pass to share it with workers that are awake.
    pub pass: Duration,
    /// What it adds to a chunk of a shared pass to claim it.
    pub claim: Duration,
    /// The bytes that one thread can read and write back in a second, over working sets that range
    /// from the caches to main memory.
    pub bandwidth_of_one: f64,
    /// The same for a thread on each core, added up.
    pub bandwidth_of_all: f64,
}

impl Machine {
    /// A machine on which sharing is free. It stands in if the system refuses the threads or the
    /// memory to measure with.
    pub(crate) const IDEAL: Self = Self {
        cores: 1,
        wake: Duration::ZERO,
        pass: Duration::ZERO,
        claim: Duration::ZERO,
        bandwidth_of_one: 0.0,
        bandwidth_of_all: 0.0,
    };

    /// How many times longer work that only moves memory takes when `threads` do it at once.
    ///
    /// It lies on the line through what was measured for one thread and for all cores.
    pub(crate) fn contention(&self, threads: usize) -> f64 {
        if self.cores < 2 || self.bandwidth_of_all <= 0.0 {
            return 1.0;
        }
        let cores = self.cores as f64;
        let on_all = (self.bandwidth_of_one * cores / self.bandwidth_of_all).clamp(1.0, cores);
        1.0 + (on_all - 1.0) * threads.saturating_sub(1) as f64 / (cores - 1.0)
    }
}
