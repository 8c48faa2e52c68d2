//! Turns a closure with typed parameters into a job of the graph.

use std::sync::Arc;

use frameweave_jobs::{BoxError, Condition, Key, Outcome, Run};

use super::contain::Contained;
use super::job::Gate;
use super::resources::{AnyValue, Resources};
use super::signature::{ConditionFn, JobFn, Params, needs_of};

pub(crate) type GraphJob = frameweave_jobs::Job<Resources>;

/// The tag of a user's job or condition, through which the engine finds it in the loop.
pub(crate) struct Binding {
    /// What its parameters share with the engine.
    pub(crate) shared: Vec<AnyValue>,
    /// The resources that it cannot run without.
    pub(crate) required: Vec<Key>,
    /// A condition has none.
    pub(crate) gate: Option<Arc<Gate>>,
    has_captures: bool,
}

impl Binding {
    pub(super) fn new<P: Params, F>(
        _closure: &F,
        state: &P::State,
        gate: Option<Arc<Gate>>,
    ) -> Self {
        let required = needs_of::<P>().resources.iter().map(|id| id.key).collect();
        Self { shared: P::shared(state), required, gate, has_captures: size_of::<F>() > 0 }
    }

    /// Whether its closure may carry something from one call to the next.
    pub(crate) fn may_have_state(&self) -> bool {
        self.has_captures && !self.gate.as_ref().is_some_and(|gate| gate.is_stateless())
    }
}

/// Wraps `work` in a closure that fetches its parameters from the resources at each call.
pub(crate) fn bind<P: Params, F: JobFn<P>>(
    work: F,
    state: P::State,
) -> impl FnMut(&Resources, &Run<'_>) -> Result<(), BoxError> + use<P, F> {
    let mut work = Contained::new(work);
    move |from, run| {
        let call = || P::fetch(&state, from, run, |items| (*work).call(items).into_result());
        from.job_panics.watch(run, call)?
    }
}

/// Makes a built-in job. Unlike a user's job, it runs even while the app is not playing.
#[track_caller]
pub(crate) fn job<P: Params>(name: &str, work: impl JobFn<P> + Send) -> GraphJob {
    GraphJob::new(name, bind(work, P::State::default())).touches(&needs_of::<P>().access)
}

/// Makes a group's condition, whose access is that of the parameters of `test`.
#[track_caller]
pub(crate) fn condition<P: Params>(test: impl ConditionFn<P>) -> Condition<Resources> {
    let state = P::State::default();
    let (binding, mut test) = (Binding::new::<P, _>(&test, &state, None), Contained::new(test));
    Condition::fallible(move |from: &Resources, run| {
        let call = || P::fetch(&state, from, run, |items| (*test).call(items));
        Ok(from.job_panics.watch(run, call)?)
    })
    .tagged(binding)
    .touches(&needs_of::<P>().access)
}
