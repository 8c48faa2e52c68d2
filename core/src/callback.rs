//! Timers and listeners as the frame stores them.

use std::any::Any;
use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use frameweave_jobs::{BoxError, Outcome, Run};

use crate::job::bind;
use crate::resources::Resources;
use crate::signature::{JobFn, ListenerFn, Params};
use crate::stack::SceneId;

type Closure = dyn FnMut(&dyn Any, &Resources, &Run<'_>) -> Result<(), BoxError> + Send;

/// Names a timer or listener.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    /// `None` for the app's own.
    pub(crate) owner: Option<SceneId>,
    pub(crate) serial: u64,
}

pub(crate) struct Callback {
    /// Behind a lock only so that the scene is `Sync`.
    closure: Mutex<Box<Closure>>,
    pub(crate) location: &'static Location<'static>,
}

impl Callback {
    #[track_caller]
    pub(crate) fn timer<P: Params>(work: impl JobFn<P> + Send) -> Self {
        let mut work = bind(work);
        Self::new(Box::new(move |_, from, run| work(from, run)))
    }

    #[track_caller]
    pub(crate) fn listener<E: 'static, P: Params>(mut work: impl ListenerFn<E, P>) -> Self {
        let state = P::State::default();
        Self::new(Box::new(move |event, from, run| {
            let event = event.downcast_ref().ok_or("a listener got an event of another type")?;
            P::fetch(&state, from, run, |items| work.call(event, items).into_result())?
        }))
    }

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
