//! A measured run, played again as if no job ever had to wait for a free worker.

use std::fmt;

use super::shape::{Edge, Node, Shape, Unrolled};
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

/// A [`Cause`] that borrows nothing.
#[derive(Clone, Copy, Debug)]
enum Reason {
    Start,
    Inlet { vertex: u32, inlet: usize },
    Group,
    MainThread,
}

/// A call on the critical path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) step: usize,
    pub(crate) vertex: u32,
    pub(crate) call: Call,
    reason: Reason,
}

impl Link {
    pub(crate) fn cause(self, shape: &Shape) -> Cause<'_> {
        match self.reason {
            Reason::Start => Cause::Start,
            Reason::Inlet { vertex, inlet } => Cause::Keys(&shape.node(vertex).inlets[inlet].keys),
            Reason::Group => Cause::Group,
            Reason::MainThread => Cause::MainThread,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    start: Nanos,
    end: Nanos,
    /// `None` for a call that is free: one that waits, is left out or did not happen.
    length: Option<Nanos>,
    /// The step that it waited for last, and through which inlet, unless for the main thread.
    after: Option<(usize, Option<usize>)>,
}

/// Keeps its memory from one run to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    slots: Vec<Slot>,
    order: Vec<usize>,
}

impl Schedule {
    /// Returns when the last step ends, if each call takes as long as `length` says.
    pub(crate) fn play(
        &mut self,
        run: &Unrolled,
        length: impl Fn(&Node, Cost) -> Option<Nanos>,
    ) -> Nanos {
        self.slots.clear();
        for (index, step) in run.steps.iter().enumerate() {
            let length = step.call.and_then(|call| length(run.node(index), call.cost));
            self.slots.push(Slot { length, ..Slot::default() });
            self.place(run, index, None);
        }

        // The main thread takes its jobs one at a time, in the order in which they became ready.
        self.order.clear();
        self.order.extend(0..run.steps.len());
        self.order.sort_unstable_by_key(|&index| (self.slots[index].start, index));
        let mut last_on_main = None;
        for position in 0..self.order.len() {
            let index = self.order[position];
            let takes_main = run.node(index).on_main_thread && self.slots[index].length.is_some();
            self.place(run, index, if takes_main { last_on_main.replace(index) } else { None });
        }
        self.slots.iter().map(|slot| slot.end).max().unwrap_or(0)
    }

    fn place(&mut self, run: &Unrolled, index: usize, last_on_main: Option<usize>) {
        let edges = run.edges_into(index).iter().map(|&Edge { from, inlet }| (from, Some(inlet)));
        // Of equals this takes the last, so a conflict is blamed before the main thread is.
        let waits = last_on_main.map(|step| (step, None)).into_iter().chain(edges);
        let after = waits.max_by_key(|&(step, _)| self.slots[step].end);
        let start = after.map_or(0, |(step, _)| self.slots[step].end);
        let slot = &mut self.slots[index];
        (slot.start, slot.end, slot.after) = (start, start + slot.length.unwrap_or(0), after);
    }

    /// The chain of calls that set the length of the last `play`.
    pub(crate) fn critical_path(&self, run: &Unrolled, path: &mut Vec<Link>) {
        path.clear();
        path.reserve(run.steps.len());
        let mut next = (0..self.slots.len()).max_by_key(|&step| self.slots[step].end);
        while let Some(step) = next {
            let (Slot { length, after, .. }, vertex) = (self.slots[step], run.steps[step].vertex);
            if let Some(call) = length.and(run.steps[step].call) {
                path.push(Link { step, vertex, call, reason: Reason::Group });
            }
            // Steps that are no calls lie between two links. The nearest edge with a reason counts.
            if let Some(Link { reason: reason @ Reason::Group, .. }) = path.last_mut() {
                match after {
                    Some((_, None)) => *reason = Reason::MainThread,
                    Some((_, Some(inlet))) if !run.node(step).inlets[inlet].keys.is_empty() => {
                        *reason = Reason::Inlet { vertex, inlet };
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
