//! The bounds past which a plan, a pool or a run is refused.

/// The most threads that a [`Pool`](crate::Pool) may have.
pub const MAX_WORKERS: usize = 1024;

/// The smallest stack, in bytes, that a [`Pool`](crate::Pool)'s threads may be given: 1 MiB.
pub(crate) const MIN_STACK_SIZE: usize = 1 << 20;

/// The largest such stack: 1 GiB.
pub(crate) const MAX_STACK_SIZE: usize = 1 << 30;

/// The most jobs and groups, counted together, that a plan holds.
pub const MAX_JOBS: usize = 100_000;

/// The most parts that a path may have.
pub const MAX_DEPTH: usize = 64;

/// The most repeating groups that may enclose a job.
pub const MAX_REPEAT_DEPTH: usize = 8;

/// The most rounds that a repeating group may run in a row. One more fails the run.
pub const MAX_REPEATS: u32 = 10_000;
