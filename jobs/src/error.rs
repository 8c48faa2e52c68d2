//! What can go wrong, and how a job says so.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::limits::{MAX_STACK_SIZE, MIN_STACK_SIZE};
use crate::{MAX_DEPTH, MAX_JOBS, MAX_REPEAT_DEPTH, MAX_REPEATS, MAX_WORKERS};

/// Any error that a job returns.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A refused edit, a pool that could not start or a failed run.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    /// A job or condition panicked.
    #[error("job `{job}` panicked: {message}")]
    Panicked { job: String, message: String },
    /// A job or condition returned an error.
    #[error("job `{job}` failed: {cause}")]
    Failed { job: String, cause: BoxError },
    /// A repeating group's condition still held after [`MAX_REPEATS`] rounds.
    #[error("group `{group}` still repeats after {MAX_REPEATS} rounds; its condition must end")]
    EndlessRepeat { group: String },
    /// A path names nothing.
    #[error("there is no job or group at `{path}`")]
    UnknownPath { path: String },
    /// A group already has an entry of that name.
    #[error("`{path}` is already taken; choose another name, or replace it")]
    DuplicatePath { path: String },
    /// An entry was inserted into a job rather than a group.
    #[error("`{path}` is a job, and only a group can hold other entries")]
    NotAGroup { path: String },
    /// A name is empty or holds a `/`.
    #[error("{name:?} cannot name a job or group: a name is not empty and has no `/`")]
    BadName { name: String },
    /// An `after` or `before` goes against the serial order.
    #[error("cycle: `{first}` has to run before `{second}`, but does not stand before it")]
    Cycle { first: String, second: String },
    /// An entry cannot be removed, because a job's `after` or `before` names it.
    #[error("`{path}` cannot go while `{by}` is ordered against it; remove that first")]
    StillNamed { path: String, by: String },
    /// Groups nest past [`MAX_DEPTH`] or [`MAX_REPEAT_DEPTH`].
    #[error("`{path}` nests past {MAX_DEPTH} levels, or past {MAX_REPEAT_DEPTH} repeating groups")]
    TooDeep { path: String },
    /// A plan would hold over [`MAX_JOBS`] entries.
    #[error("`{path}` would make {count} jobs and groups, and {MAX_JOBS} is the most")]
    TooManyJobs { path: String, count: usize },
    /// A pool was asked for with no workers, or over [`MAX_WORKERS`].
    #[error("cannot run on {count} workers; the count must be from 1 to {MAX_WORKERS}")]
    WorkerCount { count: usize },
    /// The system refused a thread.
    #[error("cannot start the worker threads: {cause}")]
    Threads { cause: BoxError },
    /// A report was asked of an empty profiler.
    #[error("there is nothing to report: no frame has been measured")]
    NoFrames,
    /// A job to leave out of a report never ran.
    #[error("cannot leave out `{path}`: no measured frame has a job with that whole path")]
    UnknownJob { path: String },
    /// A stack of under 1 MiB or over 1 GiB was asked for.
    #[error(
        "cannot use stacks of {bytes} bytes; the size must be from {MIN_STACK_SIZE} (1 MiB) to \
         {MAX_STACK_SIZE} (1 GiB)"
    )]
    StackSize { bytes: usize },
}

/// Prints the message, because a `main` that returns an error prints it with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What a job may return: nothing, or a `Result` of nothing.
pub trait Outcome: sealed::Sealed {
    /// The outcome, with its error boxed.
    fn into_result(self) -> Result<(), BoxError>;
}

impl Outcome for () {
    fn into_result(self) -> Result<(), BoxError> {
        Ok(())
    }
}

impl<E: Into<BoxError>> Outcome for Result<(), E> {
    fn into_result(self) -> Result<(), BoxError> {
        self.map_err(Into::into)
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for () {}
    impl<E> Sealed for Result<(), E> {}
}

/// Runs `work`, and turns a panic in it into its message.
#[inline]
pub fn contain_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(message_of)
}

/// Drops a user's value that nobody will see, and ignores a panic in its `Drop`. Use it only where
/// an earlier failure is reported instead.
pub(crate) fn discard<T>(value: T) {
    _ = contain_panic(|| drop(value));
}

#[cold]
fn message_of(payload: Box<dyn Any + Send>) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    let message = text.unwrap_or("(the panic carried no text)").to_owned();
    // Dropping the payload may panic again. That second payload is leaked, to end the chain.
    std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(payload))).err());
    message
}
