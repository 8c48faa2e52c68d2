//! Running one vertex, which is the same on every thread, and running them all in order.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::vertex::{Role, Vertex};
use crate::error::discard;
use crate::measure::clock::{self, Nanos};
use crate::measure::profile::Mark;
use crate::measure::timeline::{Call, Detail, Interval, Lane, LoggedStep, RunLog};
use crate::measure::waits::WaitCount;
use crate::parallel::position::{self, Origin, RunId};
use crate::parallel::{Busy, CallTimer, OtherThreads};
use crate::plan::{CallError, SharedClosure};
use crate::{Error, MAX_REPEATS, Run, Turn, Workers};

/// Where a run goes after a vertex.
pub(super) enum Next<'a> {
    /// Each of these has one predecessor fewer to wait for.
    Successors(&'a [u32]),
    /// These are ready now: a round's first vertices, or the head after its tail.
    Ready(&'a [u32]),
}

/// One run of a graph.
pub(super) struct Execution<'a, C> {
    pub(super) id: RunId,
    pub(super) vertices: &'a [Vertex<C>],
    pub(super) workers: Workers<'a>,
    pub(super) data: &'a C,
    pub(super) log: &'a RunLog,
    /// The failure so far that comes first in serial order.
    pub(super) failure: Mutex<Option<(u32, Error)>>,
}

impl<'a, C: Sync> Execution<'a, C> {
    pub(super) fn run_in_order(&self) {
        let _busy = Busy::begin();
        let (mut index, mut last_end) = (0, None);
        while let Some(vertex) = self.vertices.get(index as usize) {
            index = match (self.step(index, &mut last_end), &vertex.role) {
                (Next::Successors(_), Role::LoopHead { tail, .. }) => tail + 1,
                (Next::Ready(head), Role::LoopTail) => head[0],
                _ => index + 1,
            };
        }
    }

    /// Executes one vertex, and says which vertices follow.
    ///
    /// A call takes `last_end` as its start time, if there is one, and stores its own end there. On
    /// a thread that goes straight from job to job, that halves the readings of the clock.
    pub(super) fn step(&self, index: u32, last_end: &mut Option<Nanos>) -> Next<'a> {
        let vertex = self.vertex(index);
        let follows_failure = vertex.countdown.take_failed();
        let open = vertex.gate.is_none_or(
            |gate| matches!(&self.vertex(gate).role, Role::Gate { open, .. } if open.load(Relaxed)),
        );
        if let Role::LoopHead { marks, .. } = &vertex.role {
            marks.end();
        }
        // The verdict is `None` if the closure failed.
        let verdict = match &vertex.role {
            Role::Job(job) if open && (!follows_failure || job.is_clean_up) => {
                self.call(index, &job.closure, last_end).map(|()| true)
            }
            Role::Gate { test, .. } | Role::LoopHead { test, .. } if open && !follows_failure => {
                self.call(index, &test.closure, last_end)
            }
            _ => {
                self.log_step(index, None);
                Some(false)
            }
        };

        let succeeded = match &vertex.role {
            Role::Gate { open, .. } => {
                open.store(verdict == Some(true), Relaxed);
                verdict.is_some()
            }
            Role::LoopHead { body, round, marks, .. } => {
                if verdict == Some(true) && round.fetch_add(1, Relaxed) < MAX_REPEATS {
                    marks.begin(&vertex.path);
                    return Next::Ready(body);
                }
                round.store(0, Relaxed);
                if verdict == Some(true) {
                    self.fail(index, Error::EndlessRepeat { group: vertex.path.clone() });
                }
                verdict == Some(false)
            }
            Role::Job(_) | Role::Junction | Role::LoopTail | Role::Finish => verdict.is_some(),
        };
        if follows_failure || !succeeded {
            vertex.successors.iter().for_each(|&next| self.vertex(next).countdown.mark_failed());
        }
        match vertex.role {
            Role::LoopTail => Next::Ready(&vertex.successors),
            _ => Next::Successors(&vertex.successors),
        }
    }

    pub(super) fn vertex(&self, index: u32) -> &'a Vertex<C> {
        &self.vertices[index as usize]
    }

    pub(super) fn into_result(self) -> Result<(), Error> {
        let failure = self.failure.into_inner().unwrap_or_else(PoisonError::into_inner);
        failure.map_or(Ok(()), |(_, error)| Err(error))
    }

    #[inline]
    fn call<T>(
        &self,
        index: u32,
        closure: &SharedClosure<C, T>,
        last_end: &mut Option<Nanos>,
    ) -> Option<T> {
        let vertex = self.vertex(index);
        let (path, location, color) = (&*vertex.path, closure.location, vertex.color);
        let passes = Default::default();
        let timer = CallTimer { vertex: index, path, location, color, log: self.log, passes };
        let run = Run { workers: self.workers.timed_by(&timer), turn: &|| self.turn(index) };
        self.workers.apply_jitter();

        let zone = Mark::enter(path, location, color);
        let start = last_end.filter(|_| !zone.is_sent()).unwrap_or_else(clock::now);
        let waits = WaitCount::read();
        let others =
            (self.log.detail != Detail::Calls).then(|| OtherThreads::watch(self.workers, start));
        let origin = Origin::Call { run: self.id, turn: &|| self.turn(index).0 };
        let result = position::enter(Some(&origin), || closure.call(self.data, &run));
        let end = *last_end.insert(clock::now());
        zone.end();
        let elapsed = clock::between(start, end);
        let mut cost = timer.passes.cost(elapsed, waits.rise());
        if let Some(others) = others {
            others.account(end, timer.passes.elapsed(), &mut cost);
        }
        let interval = Interval { lane: Lane::current(self.workers.pool()), start, elapsed };
        let call = Call { interval, cost };
        vertex.meter.add(call);
        self.log_step(index, Some(call));

        let job = || path.to_owned();
        let report = |fault| match fault {
            CallError::Panicked(message) => {
                self.fail(index, Error::Panicked { job: job(), message })
            }
            CallError::Failed(cause) => self.fail(index, Error::Failed { job: job(), cause }),
        };
        result.map_err(report).ok()
    }

    #[inline]
    fn log_step(&self, index: u32, call: Option<Call>) {
        if self.vertex(index).repeats() {
            self.log.add_step(LoggedStep { vertex: index, call });
        }
    }

    #[cold]
    fn fail(&self, index: u32, error: Error) {
        let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
        let later = match &*failure {
            Some((earliest, _)) if *earliest <= index => Some((index, error)),
            _ => failure.replace((index, error)),
        };
        drop(failure);
        discard(later);
    }

    /// A vertex's turn: the head and round of each enclosing repeating group, outermost first, and
    /// then the vertex itself.
    fn turn(&self, index: u32) -> Turn {
        let heads = std::iter::successors(self.vertex(index).head, |&head| self.vertex(head).head);
        let mut turn = [0; _];
        let mut end = 2 * heads.clone().count();
        turn[end] = index;
        // A repeating group's condition comes after all of the round that has just ended.
        if let Role::LoopHead { round, .. } = &self.vertex(index).role {
            (turn[end + 1], turn[end + 2]) = (round.load(Relaxed), u32::MAX);
        }
        for head in heads {
            if let Role::LoopHead { round, .. } = &self.vertex(head).role {
                end -= 2;
                (turn[end], turn[end + 1]) = (head, round.load(Relaxed));
            }
        }
        Turn(turn)
    }
}
