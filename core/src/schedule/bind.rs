//! From a closure over typed parameters to a job of the graph.

use frameweave_jobs::{BoxError, Condition, Outcome, Run};

use super::resources::Resources;
use super::signature::{ConditionFn, JobFn, Params, needs_of};

pub(crate) type GraphJob = frameweave_jobs::Job<Resources>;

/// `work` as a closure that fetches its own parameters.
pub(crate) fn bind<P: Params, F: JobFn<P>>(
    mut work: F,
) -> impl FnMut(&Resources, &Run<'_>) -> Result<(), BoxError> + use<P, F> {
    let state = P::State::default();
    move |from, run| P::fetch(&state, from, run, |items| work.call(items).into_result())?
}

/// A built-in job, which runs whether or not the app is playing.
#[track_caller]
pub(crate) fn job<P: Params>(name: &str, work: impl JobFn<P> + Send) -> GraphJob {
    GraphJob::new(name, bind(work)).touches(&needs_of::<P>().access)
}

#[track_caller]
pub(crate) fn condition<P: Params>(mut test: impl ConditionFn<P>) -> Condition<Resources> {
    let state = P::State::default();
    Condition::fallible(move |from, run| Ok(P::fetch(&state, from, run, |items| test.call(items))?))
        .touches(&needs_of::<P>().access)
}
