//! Where the running code stands in the serial order, for things that are not given a `Run`.
//!
//! Each call of a job, and each chunk inside one, leaves a pointer to its [`Origin`] on its thread.
//! That costs a few stores. A [`Position`] is put together only when some code asks for it.

#![expect(unsafe_code, reason = "a thread-local points to a value on the stack")]

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use smallvec::SmallVec;

use crate::MAX_REPEAT_DEPTH;

/// The contents of a `Turn`.
type TurnWords = [u32; 2 * MAX_REPEAT_DEPTH + 1];

/// A stretch of one job's or one chunk's code, between two of its passes.
///
/// Positions of one run compare as the serial order does. What was done at equal positions was
/// done by one thread, so a stable sort by position restores the serial order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    run: RunId,
    turn: TurnWords,
    /// For each enclosing pass, twice its number plus one, and the chunk's number. Last comes
    /// twice the number of passes that the code itself has made.
    path: SmallVec<[u64; 5]>,
}

impl Position {
    /// `None` outside jobs and their chunks.
    pub fn current() -> Option<Self> {
        with_origin(|origin| {
            let mut position = origin?.start();
            position.path.push(2 * PASSES.get());
            Some(position)
        })
    }

    /// The run that it is in.
    pub fn run(&self) -> RunId {
        self.run
    }

    /// Whether both are in the same call of one job.
    pub fn shares_call_with(&self, other: &Self) -> bool {
        (self.run, self.turn) == (other.run, other.turn)
    }

    /// Names the chunk that it is in, alike in every call of the job. It is empty outside chunks.
    pub fn chunk(&self) -> &[u64] {
        &self.path[..self.path.len() - 1]
    }

    /// A number that changes whenever this thread's position does. It is much quicker to get.
    #[inline]
    pub fn changes() -> u64 {
        CHANGES.get()
    }
}

/// Tells one run of a graph from all others. A later run has a greater id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId(u64);

impl RunId {
    pub(crate) fn next() -> Self {
        // It is `Relaxed`, as it guards no data.
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Relaxed))
    }
}

/// What a thread is running.
pub(crate) enum Origin<'a> {
    Call { run: RunId, turn: &'a (dyn Fn() -> TurnWords + Sync) },
    Chunk { outer: &'a Origin<'a>, pass: u64, chunk: usize },
}

impl Origin<'_> {
    fn start(&self) -> Position {
        match *self {
            Self::Call { run, turn } => Position { run, turn: turn(), path: SmallVec::new() },
            Self::Chunk { outer, pass, chunk } => {
                let mut position = outer.start();
                position.path.extend([2 * pass + 1, chunk as u64]);
                position
            }
        }
    }
}

thread_local! {
    /// Set only by [`enter`], and only while that borrows the origin.
    static ORIGIN: Cell<Option<NonNull<Origin<'static>>>> = const { Cell::new(None) };
    /// How many passes the code of `ORIGIN` has begun.
    static PASSES: Cell<u64> = const { Cell::new(0) };
    /// How often either of those has changed.
    static CHANGES: Cell<u64> = const { Cell::new(0) };
}

/// Runs `work` as the code of `origin`.
#[inline]
pub(crate) fn enter<R>(origin: Option<&Origin<'_>>, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<NonNull<Origin<'static>>>, u64);
    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            ORIGIN.set(self.0);
            PASSES.set(self.1);
            CHANGES.set(CHANGES.get() + 1);
        }
    }
    let origin = origin.map(|origin| NonNull::from(origin).cast());
    let _restore = Restore(ORIGIN.replace(origin), PASSES.replace(0));
    CHANGES.set(CHANGES.get() + 1);
    work()
}

/// Begins `count` passes of the running code. `work` gets that code's origin, and the number of the
/// first.
#[inline]
pub(super) fn in_passes<R>(count: u64, work: impl FnOnce(Option<&Origin<'_>>, u64) -> R) -> R {
    CHANGES.set(CHANGES.get() + 1);
    with_origin(|origin| work(origin, PASSES.replace(PASSES.get() + count)))
}

#[inline]
fn with_origin<R>(work: impl FnOnce(Option<&Origin<'_>>) -> R) -> R {
    // SAFETY: the call of `enter` that set the pointer is further up this thread's stack, and
    // borrows the origin until it returns. `work` returns before that, and cannot keep the borrow.
    work(ORIGIN.get().map(|origin| unsafe { origin.as_ref() }))
}
