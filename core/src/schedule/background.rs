//! A thread beside the workers, for work that spans frames.

use std::sync::mpsc;
use std::thread::JoinHandle;

use frameweave_jobs::{Error as JobsError, StackSize, profile};

use crate::error::Result;

type Work = Box<dyn FnOnce() + Send>;

/// Runs closures one after another. The thread starts with the first of them.
#[derive(Debug)]
pub(crate) struct BackgroundThread {
    name: &'static str,
    stack_size: StackSize,
    /// The thread's queue. While this is `None`, the next closure starts a new thread.
    sender: Option<mpsc::Sender<Work>>,
    thread: Option<JoinHandle<()>>,
}

impl BackgroundThread {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, stack_size: StackSize::default(), sender: None, thread: None }
    }

    /// The present thread ends after the work that it already has.
    pub(crate) fn set_stack_size(&mut self, size: StackSize) {
        (self.stack_size, self.sender) = (size, None);
    }

    /// `work` must contain its own panics.
    pub(crate) fn queue(&mut self, work: Work) -> Result<()> {
        let sender = match &mut self.sender {
            Some(sender) => sender,
            None => {
                let (sender, receiver) = mpsc::channel::<Work>();
                let (name, previous) = (self.name, self.thread.take());
                let thread = self.stack_size.thread(name).spawn(move || {
                    profile::name_thread(name);
                    // The closures run one after another, also when the thread is replaced.
                    _ = previous.map(JoinHandle::join);
                    receiver.into_iter().for_each(|work| work());
                });
                let thread = thread.map_err(|cause| JobsError::Threads { cause: cause.into() })?;
                self.thread = Some(thread);
                self.sender.insert(sender)
            }
        };
        sender.send(work).expect("the thread lives as long as its sender");
        Ok(())
    }

    /// Waits for all the work that has been queued.
    pub(crate) fn join(&mut self) {
        self.sender = None;
        // The work contains every panic, so there is no error to pass on.
        _ = self.thread.take().map(JoinHandle::join);
    }
}
