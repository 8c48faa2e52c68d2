//! The vertices of a compiled graph.

use std::sync::atomic::{AtomicBool, AtomicU32};

use super::countdown::Countdown;
use super::meter::Meter;
use crate::measure::profile::RoundMarks;
use crate::{Condition, Job};

pub(super) struct Vertex<C> {
    pub(super) role: Role<C>,
    pub(super) path: String,
    /// The colour of its spans and Tracy zones.
    pub(super) color: u32,
    /// The vertices that wait for it. The one that starts the longest chain comes first.
    pub(super) successors: Vec<u32>,
    /// The innermost `Gate` around it.
    pub(super) gate: Option<u32>,
    /// The innermost `LoopHead` around it.
    pub(super) head: Option<u32>,
    pub(super) countdown: Countdown,
    pub(super) meter: Meter,
}

/// What a vertex does.
///
/// The atomics here are `Relaxed`: each is read only by vertices that follow its writer, and
/// `Countdown` orders those.
pub(super) enum Role<C> {
    Job(Job<C>),
    /// Does nothing but order other vertices: a disabled job, or the meeting point of many edges.
    Junction,
    /// The condition of a run-if group, which each member waits for.
    Gate {
        test: Condition<C>,
        open: AtomicBool,
    },
    /// The condition of a repeating group. It starts the `body` again, or else its successors.
    LoopHead {
        test: Condition<C>,
        body: Vec<u32>,
        tail: u32,
        round: AtomicU32,
        marks: RoundMarks,
    },
    /// The end of a round. Its one successor is the head, whose countdown does not count it.
    LoopTail,
    /// The end of the run, which follows every other vertex.
    Finish,
}

impl<C> Vertex<C> {
    pub(super) fn needs_main_thread(&self) -> bool {
        match &self.role {
            Role::Job(job) => job.on_main_thread,
            Role::Finish => true,
            _ => false,
        }
    }

    /// Whether a run can pass through it more than once.
    pub(super) fn repeats(&self) -> bool {
        self.head.is_some() || matches!(self.role, Role::LoopHead { .. })
    }
}
