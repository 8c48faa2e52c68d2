//! Simulates a measured run with unlimited workers, to find its critical path.

use std::fmt;

use super::topology::{StepEdge, Topology, Unrolled, VertexInfo};
use super::{Call, Cost};
use crate::Key;
use crate::measure::clock::Nanos;

/// Why a call on the critical path could not start sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause<'a> {
    /// It is the first.
    Start,
    /// It conflicts over these keys with the call before it, or with a skipped job between them.
    Keys(&'a [Key]),
    /// It follows its group's condition, or the end of a round.
    Group,
    /// It needs the main thread, which the call before it had.
    MainThread,
}

impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => f.write_str("nothing"),
            Self::Keys(keys) => keys.iter().enumerate().try_for_each(|(index, key)| {
                write!(f, "{}{key}", if index == 0 { "" } else { ", " })
            }),
            Self::Group => f.write_str("its group"),
            Self::MainThread => f.write_str("the main thread"),
        }
    }
}

/// A [`Cause`] stored as indices, so that it borrows nothing.
#[derive(Clone, Copy, Debug)]
enum Reason {
    Start,
    InEdge { vertex: u32, in_edge: usize },
    Group,
    MainThread,
}

/// A call on the critical path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CriticalCall {
    pub(crate) step: usize,
    pub(crate) vertex: u32,
    pub(crate) call: Call,
    reason: Reason,
}

impl CriticalCall {
    pub(crate) fn cause(self, topology: &Topology) -> Cause<'_> {
        match self.reason {
            Reason::Start => Cause::Start,
            Reason::InEdge { vertex, in_edge } => {
                Cause::Keys(&topology.info(vertex).in_edges[in_edge].keys)
            }
            Reason::Group => Cause::Group,
            Reason::MainThread => Cause::MainThread,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct StepTimes {
    start: Nanos,
    end: Nanos,
    /// `None` for a call that is free: one that waits, is left out or did not happen.
    length: Option<Nanos>,
    /// The last step that this one waited for, and the in-edge that joins them. There is no
    /// in-edge if it waited for the main thread.
    after: Option<(usize, Option<usize>)>,
}

/// The simulated start and end of each step. Its memory is reused from one run to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Simulation {
    times: Vec<StepTimes>,
    order: Vec<usize>,
}

impl Simulation {
    /// Returns when the last step ends, if each call takes as long as `length` says.
    pub(crate) fn simulate(
        &mut self,
        run: &Unrolled,
        length: impl Fn(&VertexInfo, Cost) -> Option<Nanos>,
    ) -> Nanos {
        self.times.clear();
        for (index, step) in run.steps.iter().enumerate() {
            let length = step.call.and_then(|call| length(run.info(index), call.cost));
            self.times.push(StepTimes { length, ..StepTimes::default() });
            self.place(run, index, None);
        }

        // The main thread takes its jobs one at a time, in the order in which they became ready.
        self.order.clear();
        self.order.extend(0..run.steps.len());
        self.order.sort_unstable_by_key(|&index| (self.times[index].start, index));
        let mut last_on_main = None;
        for position in 0..self.order.len() {
            let index = self.order[position];
            let takes_main = run.info(index).on_main_thread && self.times[index].length.is_some();
            self.place(run, index, if takes_main { last_on_main.replace(index) } else { None });
        }
        self.times.iter().map(|times| times.end).max().unwrap_or(0)
    }

    fn place(&mut self, run: &Unrolled, index: usize, last_on_main: Option<usize>) {
        let edges =
            run.edges_into(index).iter().map(|&StepEdge { from, in_edge }| (from, Some(in_edge)));
        // `max_by_key` takes the last of equals, so a tie is blamed on a conflict rather than on
        // the main thread.
        let waits = last_on_main.map(|step| (step, None)).into_iter().chain(edges);
        let after = waits.max_by_key(|&(step, _)| self.times[step].end);
        let start = after.map_or(0, |(step, _)| self.times[step].end);
        let times = &mut self.times[index];
        (times.start, times.end, times.after) = (start, start + times.length.unwrap_or(0), after);
    }

    /// Fills `path` with the chain of calls that set the length of the last simulation.
    pub(crate) fn critical_path(&self, run: &Unrolled, path: &mut Vec<CriticalCall>) {
        path.clear();
        path.reserve(run.steps.len());
        let mut next = (0..self.times.len()).max_by_key(|&step| self.times[step].end);
        while let Some(step) = next {
            let (StepTimes { length, after, .. }, vertex) =
                (self.times[step], run.steps[step].vertex);
            if let Some(call) = length.and(run.steps[step].call) {
                path.push(CriticalCall { step, vertex, call, reason: Reason::Group });
            }
            // Junctions and skipped jobs may lie between two calls. The later call takes its reason
            // from the nearest edge that has one.
            if let Some(CriticalCall { reason: reason @ Reason::Group, .. }) = path.last_mut() {
                match after {
                    Some((_, None)) => *reason = Reason::MainThread,
                    Some((_, Some(in_edge)))
                        if !run.info(step).in_edges[in_edge].keys.is_empty() =>
                    {
                        *reason = Reason::InEdge { vertex, in_edge };
                    }
                    _ => {}
                }
            }
            next = after.map(|(step, _)| step);
        }
        path.reverse();
        if let Some(first) = path.first_mut() {
            first.reason = Reason::Start;
        }
    }
}
