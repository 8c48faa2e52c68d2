//! Turns a closure with typed parameters into a job of the graph.

use frameweave_jobs::{BoxError, Condition, Outcome, Run};

use super::contain::Contained;
use super::resources::Resources;
use super::signature::{ConditionFn, JobFn, Params, needs_of};

pub(crate) type GraphJob = frameweave_jobs::Job<Resources>;

/// Wraps `work` in a closure that fetches its parameters from the resources at each call.
pub(crate) fn bind<P: Params, F: JobFn<P>>(
    work: F,
) -> impl FnMut(&Resources, &Run<'_>) -> Result<(), BoxError> + use<P, F> {
    let (mut work, state) = (Contained::new(work), P::State::default());
    move |from, run| {
        let call = || P::fetch(&state, from, run, |items| (*work).call(items).into_result());
        from.job_panics.watch(run, call)?
    }
}

/// Makes a built-in job. Unlike a user's job, it runs even while the app is not playing.
#[track_caller]
pub(crate) fn job<P: Params>(name: &str, work: impl JobFn<P> + Send) -> GraphJob {
    GraphJob::new(name, bind(work)).touches(&needs_of::<P>().access)
}

/// Makes a group's condition, whose access is that of the parameters of `test`.
#[track_caller]
pub(crate) fn condition<P: Params>(test: impl ConditionFn<P>) -> Condition<Resources> {
    let (mut test, state) = (Contained::new(test), P::State::default());
    Condition::fallible(move |from: &Resources, run| {
        let call = || P::fetch(&state, from, run, |items| (*test).call(items));
        Ok(from.job_panics.watch(run, call)?)
    })
    .touches(&needs_of::<P>().access)
}
