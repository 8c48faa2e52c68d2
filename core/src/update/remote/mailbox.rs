//! Holds posted closures, edits and tasks' results ("mail") until a frame runs them.
//!
//! Mail is first *waiting*. Before a frame it is *admitted*, and that frame then runs it.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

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
    admitted: VecDeque<Mail>,
    /// How many tasks have ended. Tasks run in order, so every task with a lower number has ended.
    ended_tasks: u64,
    is_closed: bool,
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
        let Queues { waiting, admitted, .. } = &mut *self.queues();
        for _ in 0..waiting.len() {
            let Some(mail) = waiting.pop_front() else { break };
            if choose(&mail) { admitted.push_back(mail) } else { waiting.push_back(mail) }
        }
    }

    /// Admits the first waiting mail that `is_wanted` picks. Returns whether there was any.
    pub(crate) fn admit_first(&self, is_wanted: impl FnMut(&Mail) -> bool) -> bool {
        let Queues { waiting, admitted, .. } = &mut *self.queues();
        let mail = waiting.iter().position(is_wanted).and_then(|index| waiting.remove(index));
        mail.map(|mail| admitted.push_back(mail)).is_some()
    }

    pub(crate) fn admit_edit(&self, edit: Edit) {
        self.queues().admitted.push_back(Mail::Edit(edit));
    }

    pub(crate) fn next_admitted(&self) -> Option<Mail> {
        self.queues().admitted.pop_front()
    }

    pub(crate) fn discard_waiting_edits(&self) {
        // Dropping edits under the lock runs no users' code: an edit is only text, and the app
        // still holds its handler.
        self.queues().waiting.retain(|mail| !matches!(mail, Mail::Edit(_)));
    }

    /// Drops all mail but the waiting mail that `keep` picks.
    pub(crate) fn clear(&self, keep: impl FnMut(&Mail) -> bool) {
        let mut queues = self.queues();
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

    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
