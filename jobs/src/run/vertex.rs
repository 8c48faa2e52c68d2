//! The nodes of a compiled graph.

use std::sync::atomic::{AtomicBool, AtomicU32};

use super::meter::Meter;
use super::protocol::Countdown;
use crate::measure::profile::Rounds;
use crate::{Condition, Job};

pub(super) struct Vertex<C> {
    pub(super) role: Role<C>,
    pub(super) path: String,
    /// Of its zones.
    pub(super) color: u32,
    /// The most critical first.
    pub(super) successors: Vec<u32>,
    /// The innermost `Gate` around it.
    pub(super) gate: Option<u32>,
    /// The innermost `Head` around it.
    pub(super) head: Option<u32>,
    pub(super) countdown: Countdown,
    pub(super) meter: Meter,
}

/// The atomics here are `Relaxed`: each is read only by vertices that follow its writer, and
/// `Countdown` orders those.
pub(super) enum Role<C> {
    Job(Job<C>),
    /// Only passes order on: a disabled job, or the meeting point of many edges.
    Junction,
    /// The condition of a run-if group, which each member waits for.
    Gate {
        test: Condition<C>,
        open: AtomicBool,
    },
    /// The condition of a repeating group. It starts the `body` again, or else its successors.
    Head {
        test: Condition<C>,
        body: Vec<u32>,
        tail: u32,
        round: AtomicU32,
        marks: Rounds,
    },
    /// Follows a whole round. Its one successor is the head, which has no count for it.
    Tail,
    /// Follows everything.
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
        self.head.is_some() || matches!(self.role, Role::Head { .. })
    }

    pub(super) fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }
}
