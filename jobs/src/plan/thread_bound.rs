//! A job's closure that is not `Send`, inside a plan that any thread may edit.

use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};

use send_wrapper::SendWrapper;

use crate::error::discard;
use crate::{Error, contain_panic};

/// A value that another thread dropped and so sent back, with the name of its job.
type Returned = (String, Box<dyn Send>);

struct Returns {
    sender: Sender<Returned>,
    receiver: Receiver<Returned>,
}

thread_local! {
    static RETURNS: Returns = {
        let (sender, receiver) = mpsc::channel();
        Returns { sender, receiver }
    };
}

/// A panic that left a thread-local's `Drop` would abort the process.
impl Drop for Returns {
    fn drop(&mut self) {
        self.receiver.try_iter().for_each(discard);
    }
}

/// A value that only the thread that made it can use. If another thread drops it, the value is
/// sent back to be dropped.
pub(crate) struct ThreadBound<T: 'static> {
    job: String,
    /// `None` only while it drops.
    value: Option<SendWrapper<T>>,
    owner: Sender<Returned>,
}

impl<T> ThreadBound<T> {
    pub(crate) fn new(job: &str, value: T) -> Self {
        let owner = RETURNS.with(|returns| returns.sender.clone());
        Self { job: job.to_owned(), value: Some(SendWrapper::new(value)), owner }
    }

    /// The value, or `None` on any other thread than its own.
    pub(crate) fn get_mut(&mut self) -> Option<&mut T> {
        self.value.as_mut().filter(|value| value.valid()).map(|value| &mut **value)
    }
}

impl<T> Drop for ThreadBound<T> {
    fn drop(&mut self) {
        if let Some(value) = self.value.take_if(|value| !value.valid()) {
            // If its own thread has ended, no thread may drop the value, so it is leaked.
            self.owner
                .send((mem::take(&mut self.job), Box::new(value)))
                .unwrap_or_else(mem::forget);
        }
    }
}

/// Drops all values that have come back to this thread. The error is the first panic among them.
pub(crate) fn drop_returned() -> Result<(), Error> {
    let mut first_panic = None;
    // This fails on a thread that is ending, which has dropped them already.
    _ = RETURNS.try_with(|returns| {
        for (job, value) in returns.receiver.try_iter() {
            if let Err(message) = contain_panic(|| drop(value)) {
                first_panic.get_or_insert(Error::Panicked { job, message });
            }
        }
    });
    first_panic.map_or(Ok(()), Err)
}
