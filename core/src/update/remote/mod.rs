//! How other threads reach an app: posted closures, edits and background tasks.

mod edit_fn;
pub(crate) mod edits;
mod fingerprint;
pub(crate) mod mailbox;
pub(crate) mod task;
pub(crate) mod tasks;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use frameweave_jobs::Outcome;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::director::Director;
use super::dispatch::{Dispatch, dispatcher};
use super::remote::edits::{Edit, EditTypes};
use super::remote::mailbox::{Mail, Mailbox};
use crate::error::Result;
use crate::schedule::{Callback, GraphJob, Params, PostFn, Read, keys};

/// The state behind every clone of a [`Remote`]. The flags are `Relaxed`, as they guard no data.
#[derive(Default)]
struct Shared {
    mailbox: Mailbox,
    edit_types: Mutex<EditTypes>,
    end: AtomicBool,
    start: AtomicBool,
}

/// A handle through which any thread can send edits and closures to an app, start it and end it.
/// It is also a resource.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// let remote = app.remote();
/// let network = std::thread::spawn(move || remote.post(|mut it: Write<Director>| it.pause()));
/// network.join().unwrap();
/// app.step(Duration::ZERO)?;
/// assert!(app.get::<Director>()?.is_paused());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Remote(Arc<Shared>);

impl Remote {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// Runs `work` on the main thread early in the next frame, with no job beside it.
    /// Closures run in the order posted, which for jobs and their chunks is the serial order. They
    /// are dropped if the app ends or restarts first.
    #[track_caller]
    pub fn post<P: Params>(&self, work: impl PostFn<P>) {
        let mut work = Some(work);
        self.mailbox().send(Mail::Closure(Callback::new(Box::new(move |_, from, run| {
            let Some(work) = work.take() else { return Ok(()) };

            P::fetch(&P::State::default(), from, run, |items| work.call(items).into_result())?
        }))));
    }

    /// Sends a value to the handler that [`App::add_edit`](crate::App::add_edit) gave its type,
    /// which runs as a posted closure would. Unlike a closure, an edit can be recorded.
    ///
    /// # Errors
    ///
    /// If the type has no handler, or the value takes over 1 MiB as JSON, or does not come back
    /// from JSON as it was: an infinite or NaN float, say, or `Some(None)`.
    pub fn send_edit<T: Serialize + DeserializeOwned + 'static>(&self, edit: T) -> Result<()> {
        let edit_type = self.edit_types().of::<T>();
        // An app that has ended has dropped its handlers, so a missing one is no error then.
        if !self.mailbox().is_closed() {
            self.mailbox().send(Mail::Edit(Edit::new(edit_type?, &edit)?));
        }
        Ok(())
    }

    /// As [`Director::end`].
    pub fn end(&self) {
        self.0.end.store(true, Relaxed);
    }

    /// As [`Director::start`].
    pub fn start(&self) {
        self.0.start.store(true, Relaxed);
    }

    /// Passes requests to start or end on to the director.
    pub(crate) fn instruct(&self, director: &mut Director) {
        if self.0.start.swap(false, Relaxed) {
            director.start();
        }
        if self.0.end.swap(false, Relaxed) {
            director.end();
        }
    }

    pub(crate) fn close(&self) {
        self.mailbox().close();
        // Drops the handlers, since one that holds a `Remote` forms a reference cycle.
        let edit_types = std::mem::take(&mut self.edit_types().0);
        drop(edit_types);
    }

    pub(crate) fn mailbox(&self) -> &Mailbox {
        &self.0.mailbox
    }

    pub(crate) fn edit_types(&self) -> MutexGuard<'_, EditTypes> {
        self.0.edit_types.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The job that runs the mail admitted before this frame. It runs alone, since mail may take any
/// parameters.
#[track_caller]
pub(crate) fn run_posted(name: &str) -> GraphJob {
    dispatcher(name, run_admitted).writes(keys::EVERYTHING)
}

fn run_admitted(dispatch: &mut Dispatch<'_>) -> Result<()> {
    let remote = Read::<Remote>::from(dispatch.from)?.clone();
    while !dispatch.from.mode.is_sealed
        && let Some(mail) = remote.mailbox().next_admitted()
    {
        dispatch.lend_despawned()?;
        match mail {
            Mail::Closure(mut work) | Mail::Finish(_, mut work) => dispatch.call(&mut work, &()),
            Mail::Edit(edit) => edit.apply(dispatch),
        }
        dispatch.flush()?;
    }
    dispatch.scene()?.slots.take_back_lent();
    Ok(())
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").finish_non_exhaustive()
    }
}
