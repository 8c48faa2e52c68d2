//! Holds posted closures, edits and tasks' results ("mail") until a frame runs them.
//!
//! Mail is first *waiting*. Before a frame it is *admitted*, and that frame then runs it.
//! Jobs may send side by side, so their mail is put in serial order before it is admitted.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use frameweave_jobs::Position;

use crate::schedule::Callback;
use crate::update::remote::edits::Edit;
use crate::update::remote::task::Task;

pub(crate) enum Mail {
    Closure(Callback),
    Edit(Edit),
    /// The closure that finishes a task.
    Finish(Task, Callback),
}

#[derive(Default)]
struct Queues {
    waiting: VecDeque<Mail>,
    /// Where jobs sent mail since the last sort, and the index of that mail in `waiting`.
    senders: Vec<(Position, usize)>,
    /// A replay admits mail piece by piece, and moves the waiting closures and tasks' results here
    /// to find each at once.
    replayed_closures: VecDeque<Mail>,
    replayed_results: BTreeMap<u64, Mail>,
    admitted: VecDeque<Mail>,
    /// How many tasks have ended. Tasks run in order, so every task with a lower number has ended.
    ended_tasks: u64,
    is_closed: bool,
}

impl Queues {
    /// Puts the mail of each run's jobs in serial order. Other threads' mail keeps its places.
    fn sort(&mut self) {
        if !self.senders.is_sorted() {
            let places = self.senders.iter().map(|(position, index)| (position.run(), *index));
            let mut places = Vec::from_iter(places);
            places.sort_unstable();
            self.senders.sort_unstable();
            let mut sources = Vec::from_iter(0..self.waiting.len());
            for ((_, place), (_, index)) in places.into_iter().zip(&self.senders) {
                sources[place] = *index;
            }
            let mut mail = Vec::from_iter(self.waiting.drain(..).map(Some));
            self.waiting.extend(sources.into_iter().filter_map(|index| mail[index].take()));
        }
        self.senders.clear();
    }

    /// Moves the waiting mail to where a replay finds it. A replay brings its own edits.
    fn file_for_replay(&mut self) {
        for mail in self.waiting.drain(..) {
            match &mail {
                Mail::Closure(_) => self.replayed_closures.push_back(mail),
                Mail::Finish(task, _) => _ = self.replayed_results.insert(task.number, mail),
                // Dropping an edit under the lock runs no users' code: an edit is only text, and
                // the app still holds its handler.
                Mail::Edit(_) => {}
            }
        }
    }

    /// Undoes `file_for_replay` for the mail that the replay has not admitted.
    fn unfile(&mut self) {
        let results = take(&mut self.replayed_results).into_values();
        let filed = self.replayed_closures.drain(..).chain(results);
        filed.rev().for_each(|mail| self.waiting.push_front(mail));
    }
}

/// Mail is never dropped under the lock, since what a closure captured may post as it drops.
#[derive(Default)]
pub(crate) struct Mailbox {
    queues: Mutex<Queues>,
    task_ended: Condvar,
}

impl Mailbox {
    pub(crate) fn send(&self, mail: Mail) {
        let mut queues = self.queues();
        if !queues.is_closed {
            let index = queues.waiting.len();
            queues.senders.extend(Position::current().map(|position| (position, index)));
            queues.waiting.push_back(mail);
        }
    }

    /// Counts a task as ended. Called after the task has sent its result, if it has one.
    pub(crate) fn end_task(&self) {
        self.queues().ended_tasks += 1;
        self.task_ended.notify_all();
    }

    /// Waits until the first `count` tasks have ended. Returns false on a timeout.
    pub(crate) fn await_tasks(&self, count: u64, timeout: Duration) -> bool {
        let is_early = |queues: &mut Queues| queues.ended_tasks < count;
        let waited = self.task_ended.wait_timeout_while(self.queues(), timeout, is_early);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    /// Admits the waiting mail that `choose` picks, in order. The rest keeps waiting.
    pub(crate) fn admit(&self, mut choose: impl FnMut(&Mail) -> bool) {
        let mut queues = self.sorted();
        queues.unfile();
        let Queues { waiting, admitted, .. } = &mut *queues;
        for _ in 0..waiting.len() {
            let Some(mail) = waiting.pop_front() else { break };
            if choose(&mail) { admitted.push_back(mail) } else { waiting.push_back(mail) }
        }
    }

    /// For a replay: admits the first waiting closure, if there is one.
    pub(crate) fn admit_closure(&self) {
        let queues = &mut *self.sorted();
        queues.file_for_replay();
        queues.admitted.extend(queues.replayed_closures.pop_front());
    }

    /// For a replay: admits the result of the task with this number. False if none is waiting.
    pub(crate) fn admit_result(&self, task: u64) -> bool {
        let queues = &mut *self.sorted();
        queues.file_for_replay();
        queues.replayed_results.remove(&task).map(|mail| queues.admitted.push_back(mail)).is_some()
    }

    pub(crate) fn admit_edit(&self, edit: Edit) {
        self.queues().admitted.push_back(Mail::Edit(edit));
    }

    pub(crate) fn next_admitted(&self) -> Option<Mail> {
        self.queues().admitted.pop_front()
    }

    pub(crate) fn discard_waiting_edits(&self) {
        self.sorted().file_for_replay();
    }

    /// Drops all mail but the waiting mail that `keep` picks.
    pub(crate) fn clear(&self, keep: impl FnMut(&Mail) -> bool) {
        let mut queues = self.sorted();
        queues.unfile();
        let (admitted, dropped): (_, VecDeque<_>);
        admitted = take(&mut queues.admitted);
        (queues.waiting, dropped) = take(&mut queues.waiting).into_iter().partition(keep);
        drop(queues);
        drop((admitted, dropped));
    }

    pub(crate) fn close(&self) {
        self.queues().is_closed = true;
        self.clear(|_| false);
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.queues().is_closed
    }

    /// Whatever takes waiting mail must use this, since that outdates the senders' indices.
    fn sorted(&self) -> MutexGuard<'_, Queues> {
        let mut queues = self.queues();
        queues.sort();
        queues
    }

    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
