//! What a running job is given.

use crate::{MAX_REPEAT_DEPTH, Workers};

/// A call's place in the serial order of one run, rounds of repeating groups included.
///
/// Jobs that append to one key overlap. If each tags what it appends with its turn, the reader
/// can sort that into the order of a serial run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(pub(crate) [u32; 2 * MAX_REPEAT_DEPTH + 1]);

/// What a job knows of the run that called it.
pub struct Run<'a> {
    pub(crate) workers: Workers<'a>,
    pub(crate) turn: &'a (dyn Fn() -> Turn + Sync),
}

impl<'a> Run<'a> {
    /// The threads that share this job's wide work.
    pub fn workers(&self) -> Workers<'a> {
        self.workers
    }

    /// This call's place in the serial order.
    pub fn turn(&self) -> Turn {
        (self.turn)()
    }
}

impl std::fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Run").field("turn", &self.turn()).finish_non_exhaustive()
    }
}
