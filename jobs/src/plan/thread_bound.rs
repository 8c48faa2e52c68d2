//! A value that is not `Send`, inside a plan that any thread may edit.

use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};

use send_wrapper::SendWrapper;

use crate::contain_panic;

type Parcel = Box<dyn Send>;

thread_local! {
    /// This thread's values that others have let go of.
    static RETURNED: (Sender<Parcel>, Receiver<Parcel>) = mpsc::channel();
}

/// Usable only on the thread that made it. If another thread drops it, it goes back there.
pub(crate) struct Homebound<T: 'static> {
    /// `None` only while it drops.
    value: Option<SendWrapper<T>>,
    home: Sender<Parcel>,
}

impl<T> Homebound<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { value: Some(SendWrapper::new(value)), home: RETURNED.with(|(home, _)| home.clone()) }
    }

    /// `None` on any other thread.
    pub(crate) fn get_mut(&mut self) -> Option<&mut T> {
        self.value.as_mut().filter(|value| value.valid()).map(|value| &mut **value)
    }
}

impl<T> Drop for Homebound<T> {
    fn drop(&mut self) {
        if let Some(value) = self.value.take_if(|value| !value.valid()) {
            // If its thread has ended, there is none left that may drop it.
            self.home.send(Box::new(value)).unwrap_or_else(mem::forget);
        }
    }
}

/// Drops the values that have come back to this thread.
pub(crate) fn drop_returned() {
    // A thread that is ending has dropped them already.
    _ = RETURNED.try_with(|(_, returned)| {
        returned.try_iter().for_each(|value| contain_panic(|| drop(value)).unwrap_or(()));
    });
}
