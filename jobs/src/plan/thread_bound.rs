//! A value that is not `Send`, inside a plan that any thread may edit.

use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};

use send_wrapper::SendWrapper;

use crate::contain_panic;

type Returned = Box<dyn Send>;

thread_local! {
    /// Values made on this thread that other threads dropped, and so sent back.
    static RETURNED: (Sender<Returned>, Receiver<Returned>) = mpsc::channel();
}

/// A value that only the thread that made it can use. If another thread drops it, the value is
/// sent back to be dropped.
pub(crate) struct ThreadBound<T: 'static> {
    /// `None` only while it drops.
    value: Option<SendWrapper<T>>,
    owner: Sender<Returned>,
}

impl<T> ThreadBound<T> {
    pub(crate) fn new(value: T) -> Self {
        Self {
            value: Some(SendWrapper::new(value)),
            owner: RETURNED.with(|(owner, _)| owner.clone()),
        }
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
            self.owner.send(Box::new(value)).unwrap_or_else(mem::forget);
        }
    }
}

/// Drops the values that have come back to this thread.
pub(crate) fn drop_returned() {
    // This fails on a thread that is ending, which has dropped them already.
    _ = RETURNED.try_with(|(_, returned)| {
        returned.try_iter().for_each(|value| contain_panic(|| drop(value)).unwrap_or(()));
    });
}
