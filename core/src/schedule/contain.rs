//! Panics in users' code that the engine runs where it cannot return an error, above all `Drop`.
//!
//! The engine drops users' values in the middle of its own bookkeeping, and many at a time. A panic
//! that unwound from there would leave that work half done, and a second one would abort the
//! process. So every such value is held in a [`Contained`] or dropped with [`discard`].
//!
//! These catch the panic and leave it on their thread, where the innermost [`PanicWatch`] finds it.
//! There is a watch around each job, each frame and each of the host's borrows. The work goes on as
//! if nothing had happened, and the frame fails at its end. A panic that no watch sees, as when the
//! app is dropped, is only logged.

use std::any::type_name;
use std::cell::Cell;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, PoisonError};

use frameweave_jobs::{Run, Turn, contain_panic};

use crate::error::Error;

thread_local! {
    /// The first panic that was contained since the innermost watch began.
    static CAUGHT: Cell<Option<Box<Error>>> = const { Cell::new(None) };
}

/// Runs users' code, which the error calls `code`. If it panics, returns `None` and fails the frame
/// at its end.
#[inline]
pub(crate) fn contain<T>(code: impl fmt::Display, work: impl FnOnce() -> T) -> Option<T> {
    contain_panic(work).map_err(|message| keep(code.to_string(), message)).ok()
}

/// Drops a user's value. If that panics, the frame fails at its end.
#[inline]
pub(crate) fn discard<T>(value: T) {
    contain(format_args!("dropping `{}`", type_name::<T>()), || drop(value));
}

#[cold]
fn keep(code: String, message: String) {
    let error = Box::new(Error::UserCode { code, message });
    log::error!("{error}");
    swap_caught(swap_caught(None).or(Some(error)));
}

#[inline]
fn swap_caught(new: Option<Box<Error>>) -> Option<Box<Error>> {
    // This fails on a thread that is ending, which has no frame left to fail.
    CAUGHT.try_with(|caught| caught.replace(new)).ok().flatten()
}

/// A user's value that is [discarded](discard) when this drops.
pub(crate) struct Contained<T>(Option<T>);

const IS_PRESENT: &str = "the value is there until it is taken or dropped";

impl<T> Contained<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Some(value))
    }

    pub(crate) fn into_inner(mut self) -> T {
        self.0.take().expect(IS_PRESENT)
    }
}

impl<T> Deref for Contained<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect(IS_PRESENT)
    }
}

impl<T> DerefMut for Contained<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect(IS_PRESENT)
    }
}

impl<T> Drop for Contained<T> {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(discard);
    }
}

/// Collects the panics that are contained on this thread, from `begin` to `end`.
pub(crate) struct PanicWatch {
    /// What the watch around this one had collected.
    outer: Option<Box<Error>>,
}

impl PanicWatch {
    #[inline]
    pub(crate) fn begin() -> Self {
        Self { outer: swap_caught(None) }
    }

    /// Returns the first panic, if there was any.
    #[inline]
    pub(crate) fn end(&mut self) -> Option<Error> {
        swap_caught(self.outer.take()).map(|error| *error)
    }
}

/// Of the panics that the running frame's jobs have contained, the first in serial order.
#[derive(Default)]
pub(crate) struct JobPanics(Mutex<Option<(Turn, Error)>>);

impl JobPanics {
    /// Runs one call of a job or condition under a watch.
    #[inline]
    pub(crate) fn watch<T>(&self, run: &Run<'_>, work: impl FnOnce() -> T) -> T {
        let mut watch = PanicWatch::begin();
        let value = work();
        if let Some(error) = watch.end() {
            self.add(run.turn(), error);
        }
        value
    }

    pub(crate) fn take(&mut self) -> Option<Error> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).take().map(|(_, error)| error)
    }

    #[cold]
    fn add(&self, turn: Turn, error: Error) {
        let mut first = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if first.as_ref().is_none_or(|(earliest, _)| turn < *earliest) {
            *first = Some((turn, error));
        }
    }
}
