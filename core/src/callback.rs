//! Timers and listeners as the frame stores them.

use std::any::Any;
use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use frameweave_jobs::{BoxError, Run};

use crate::resources::Resources;

type Closure = dyn FnMut(&dyn Any, &Resources, &Run<'_>) -> Result<(), BoxError> + Send;

pub(crate) struct Callback {
    /// Behind a lock only so that the scene is `Sync`.
    closure: Mutex<Box<Closure>>,
    pub(crate) location: &'static Location<'static>,
}

impl Callback {
    #[track_caller]
    pub(crate) fn new(closure: Box<Closure>) -> Self {
        Self { closure: Mutex::new(closure), location: Location::caller() }
    }

    pub(crate) fn call(
        &mut self,
        event: &dyn Any,
        from: &Resources,
        run: &Run<'_>,
    ) -> Result<(), BoxError> {
        self.closure.get_mut().unwrap_or_else(PoisonError::into_inner)(event, from, run)
    }
}
