//! From a closure over typed parameters to a job of the graph.

use frameweave_jobs::{BoxError, Condition, Key, Outcome, Run};

use crate::error::{Error, Result};
use crate::outbox::Outbox;
use crate::param::{Needs, Param};
use crate::resources::Resources;
use sealed::Call;

pub(crate) type Job = frameweave_jobs::Job<Resources>;

/// A function or closure that can be a job.
///
/// It takes up to eight of [`Read`](crate::Read), [`Write`](crate::Write),
/// [`Commands`](crate::Commands) and [`Workers`](crate::Workers), with their types written out,
/// and returns nothing or a `Result` of nothing.
pub trait JobFn<Params>: Call<Params, Output: Outcome> {}

impl<Params, F: Call<Params, Output: Outcome>> JobFn<Params> for F {}

mod sealed {
    use super::{Needs, Resources, Result, Run};

    pub trait Call<Params>: 'static {
        type State: Default + Send + 'static;
        type Output;

        /// One for each parameter.
        fn needs() -> Vec<Needs>;

        fn call(
            &mut self,
            state: &Self::State,
            resources: &Resources,
            run: &Run<'_>,
        ) -> Result<Self::Output>;
    }
}

macro_rules! callable {
    ($($param:ident $field:tt),*) => {
        // The first bound lets the compiler find the parameters; the second frees their lifetime.
        impl<F, O, $($param: Param),*> Call<fn($($param),*) -> O> for F
        where
            F: FnMut($($param),*) -> O + FnMut($($param::Item<'_>),*) -> O + 'static,
        {
            type State = ($($param::State,)*);
            type Output = O;

            fn needs() -> Vec<Needs> {
                vec![$(needs_of::<$param>()),*]
            }

            fn call(&mut self, _state: &Self::State, _from: &Resources, _run: &Run<'_>) -> Result<O> {
                fn pick<O, $($param),*>(mut f: impl FnMut($($param),*) -> O, _all: ($($param,)*)) -> O {
                    f($(_all.$field),*)
                }
                Ok(pick(self, ($($param::fetch(&_state.$field, _from, _run)?,)*)))
            }
        }
    };
}

callable!();
callable!(A 0);
callable!(A 0, B 1);
callable!(A 0, B 1, C 2);
callable!(A 0, B 1, C 2, D 3);
callable!(A 0, B 1, C 2, D 3, E 4);
callable!(A 0, B 1, C 2, D 3, E 4, G 5);
callable!(A 0, B 1, C 2, D 3, E 4, G 5, H 6);
callable!(A 0, B 1, C 2, D 3, E 4, G 5, H 6, I 7);

fn needs_of<P: Param>() -> Needs {
    let mut needs = Needs::default();
    P::declare(&mut needs);
    needs
}

/// Refuses a job whose parameters could never be fetched.
pub(crate) fn check<P, F: JobFn<P>>(job: &str, _: &F, resources: &Resources) -> Result<()> {
    let all = F::needs();
    for (index, needs) in all.iter().enumerate() {
        needs.resources.iter().try_for_each(|&id| resources.cell(id).map(drop))?;
        let clash = |earlier: &Needs| {
            // Two `Commands` would share one turn, and so have no order between them.
            let defers = |needs: &Needs| needs.access.keys().find(|&k| k == Key::of::<Outbox>());
            let both_defer = defers(earlier).and(defers(needs)).map(|_| Key::named("Commands"));
            earlier.access.conflict(&needs.access).or(both_defer)
        };
        if let Some(resource) = all[..index].iter().find_map(clash) {
            return Err(Error::ConflictingParameters { job: job.to_owned(), resource });
        }
    }
    Ok(())
}

#[track_caller]
pub(crate) fn job<P, F: JobFn<P> + Send>(name: &str, mut work: F) -> Job {
    let state = F::State::default();
    let job = Job::new(name, move |from, run| work.call(&state, from, run)?.into_result());
    F::needs().iter().fold(job, |job, needs| job.touches(&needs.access))
}

#[track_caller]
pub(crate) fn main_thread_job<P, F: JobFn<P>>(name: &str, mut work: F) -> Job {
    let state = F::State::default();
    let job =
        Job::on_main_thread(name, move |from, run| work.call(&state, from, run)?.into_result());
    F::needs().iter().fold(job, |job, needs| job.touches(&needs.access))
}

#[track_caller]
pub(crate) fn condition<P, F: Call<P, Output = bool> + Send>(mut test: F) -> Condition<Resources> {
    let state = F::State::default();
    let test =
        Condition::fallible(move |from, run| test.call(&state, from, run).map_err(BoxError::from));
    F::needs().iter().fold(test, |test, needs| test.touches(&needs.access))
}
