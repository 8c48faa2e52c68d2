//! The closures that the frame can call: those whose arguments are all parameters.

use std::any::Any;

use frameweave_jobs::{Key, Outcome, Run};

use super::param::{Needs, Param, Source};
use super::resources::{AnyValue, ResourceId, Resources};
use crate::error::{Error, Result};
pub use sealed::Params;
use sealed::{Call, CallOnce, Finish};

/// A function or closure that can be a job or a timer.
///
/// It takes up to eight parameters, with their types written out, and returns nothing or a `Result`
/// of nothing. A parameter is one of [`Read`](crate::Read), [`Write`](crate::Write), either of
/// those in an `Option` if the resource may be missing, [`Commands`](crate::Commands),
/// [`Query`](crate::Query), [`Events`](crate::Events), [`Feed`](crate::Feed),
/// [`Despawned`](crate::Despawned), [`Workers`](crate::Workers),
/// [`WorldTransforms`](crate::WorldTransforms), [`Cameras`](crate::Cameras),
/// [`Batches`](crate::Batches), [`Behaviours`](crate::Behaviours),
/// [`BehavioursMut`](crate::BehavioursMut), [`Column`](crate::Column) and
/// [`ColumnMut`](crate::ColumnMut). A tuple of up to eight parameters is one parameter too, and may
/// hold further tuples.
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// // A closure that uses `?` needs its result's type written out.
/// app.add_job(Phase::Update, "slow down", |mut time: Write<Time>| -> Result<()> {
///     let scale = time.scale();
///     time.set_scale(scale * 0.99)?;
///     Ok(())
/// })?;
///
/// type View<'a> = (Cameras<'a>, Read<'a, Input>);
///
/// app.add_job(Phase::Update, "zoom", |(mut cameras, input): View, time: Read<Time>| {
///     cameras.main_mut().zoom += input.wheel().y * time.delta();
/// })?;
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "this closure does not take the parameters that a frame can give",
    label = "one of its parameters is of another type",
    note = "it takes up to eight such as `Read<T>`, `Write<T>` and `Commands`, types written out",
    note = "a tuple of up to eight parameters counts as one, so group them to take more",
    note = "`JobFn` lists them all"
)]
pub trait JobFn<P: Params>: Call<P, Output: Outcome> {}
impl<P: Params, F: Call<P, Output: Outcome>> JobFn<P> for F {}

/// Like a [`JobFn`], but it returns a `bool`.
#[diagnostic::on_unimplemented(
    message = "this closure does not take the parameters that a frame can give",
    label = "one of its parameters is of another type",
    note = "it takes up to eight such as `Read<T>`, `Write<T>` and `Commands`, types written out",
    note = "a tuple of up to eight parameters counts as one, so group them to take more",
    note = "`JobFn` lists them all"
)]
pub trait ConditionFn<P: Params>: Call<P, Output = bool> + Send {}
impl<P: Params, F: Call<P, Output = bool> + Send> ConditionFn<P> for F {}

/// Like a [`JobFn`], but called once.
#[diagnostic::on_unimplemented(
    message = "this closure does not take the parameters that a frame can give",
    label = "one of its parameters is of another type",
    note = "it takes up to eight such as `Read<T>`, `Write<T>` and `Commands`, types written out",
    note = "a tuple of up to eight parameters counts as one, so group them to take more",
    note = "`JobFn` lists them all"
)]
pub trait PostFn<P: Params>: CallOnce<P, Output: Outcome> + Send {}
impl<P: Params, F: CallOnce<P, Output: Outcome> + Send> PostFn<P> for F {}

/// Like a [`PostFn`], with a task's result before its parameters.
#[diagnostic::on_unimplemented(
    message = "this closure does not take the parameters that a frame can give",
    label = "one of its parameters is of another type",
    note = "after the result, up to eight such as `Read<T>`, `Write<T>` and `Commands`, types written out",
    note = "a tuple of up to eight parameters counts as one, so group them to take more",
    note = "`JobFn` lists them all"
)]
pub trait FinishFn<T, P: Params>: Finish<T, P, Output: Outcome> + Send {}
impl<T, P: Params, F: Finish<T, P, Output: Outcome> + Send> FinishFn<T, P> for F {}

mod sealed {
    use super::{AnyValue, Key, Needs, Resources, Result, Run};

    /// The tuple of a closure's parameter types, which the compiler infers.
    pub trait Params: 'static {
        #[doc(hidden)]
        type State: Default + Send + 'static;
        #[doc(hidden)]
        type Items<'a>;

        /// Each parameter's type and its needs, with tuples flattened.
        #[doc(hidden)]
        fn needs() -> Vec<(Key, Needs)>;

        /// The parts of `state` that the engine looks after between calls.
        #[doc(hidden)]
        fn shared(state: &Self::State) -> Vec<AnyValue>;

        #[doc(hidden)]
        fn fetch<R>(
            state: &Self::State,
            from: &Resources,
            run: &Run<'_>,
            call: impl FnOnce(Self::Items<'_>) -> R,
        ) -> Result<R>;
    }

    pub trait Call<P: Params>: 'static {
        type Output;
        fn call(&mut self, items: P::Items<'_>) -> Self::Output;
    }

    pub trait CallOnce<P: Params>: 'static {
        type Output;
        fn call(self, items: P::Items<'_>) -> Self::Output;
    }

    pub trait Finish<T, P: Params>: 'static {
        type Output;
        fn call(self, result: T, items: P::Items<'_>) -> Self::Output;
    }
}

// Each impl bounds `F` twice. The first bound lets the compiler infer the parameter types, and the
// second lets the closure be called with borrows of any lifetime. A direct call would be ambiguous,
// so it goes through `pick`, which has only one bound.
macro_rules! signatures {
    ($($P:ident $n:tt),*) => {
        impl<$($P: Param + 'static),*> Params for ($($P,)*) {
            type State = ($($P::State,)*);
            type Items<'a> = ($($P::Item<'a>,)*);

            fn needs() -> Vec<(Key, Needs)> {
                let mut _all = Vec::new();
                $($P::list(&mut _all);)*
                _all
            }

            fn shared(_state: &Self::State) -> Vec<AnyValue> {
                let mut _shared = Vec::new();
                $($P::share(&_state.$n, &mut _shared);)*
                _shared
            }

            fn fetch<R>(
                _state: &Self::State,
                resources: &Resources,
                run: &Run<'_>,
                call: impl FnOnce(Self::Items<'_>) -> R,
            ) -> Result<R> {
                let whole: Option<ResourceId> = None$(.or($P::whole()))*;
                let whole = whole.map(|id| resources.cell(id).map(|cell| cell.borrow())).transpose()?;
                let whole = whole.as_deref().map(|value| &**value as &dyn Any);
                let _source = Source { resources, run, whole };
                Ok(call(($($P::fetch(&_state.$n, _source)?,)*)))
            }
        }

        impl<F, O, $($P: Param + 'static),*> Call<($($P,)*)> for F
        where
            F: FnMut($($P),*) -> O + FnMut($($P::Item<'_>),*) -> O + 'static,
        {
            type Output = O;

            fn call(&mut self, items: ($($P::Item<'_>,)*)) -> O {
                fn pick<O, $($P),*>(mut f: impl FnMut($($P),*) -> O, _i: ($($P,)*)) -> O {
                    f($(_i.$n),*)
                }
                pick(self, items)
            }
        }

        impl<F, O, $($P: Param + 'static),*> CallOnce<($($P,)*)> for F
        where
            F: FnOnce($($P),*) -> O + FnOnce($($P::Item<'_>),*) -> O + 'static,
        {
            type Output = O;

            fn call(self, items: ($($P::Item<'_>,)*)) -> O {
                fn pick<O, $($P),*>(f: impl FnOnce($($P),*) -> O, _i: ($($P,)*)) -> O {
                    f($(_i.$n),*)
                }
                pick(self, items)
            }
        }

        impl<F, O, T, $($P: Param + 'static),*> Finish<T, ($($P,)*)> for F
        where
            F: FnOnce(T, $($P),*) -> O + FnOnce(T, $($P::Item<'_>),*) -> O + 'static,
        {
            type Output = O;

            fn call(self, result: T, items: ($($P::Item<'_>,)*)) -> O {
                fn pick<O, T, $($P),*>(f: impl FnOnce(T, $($P),*) -> O, t: T, _i: ($($P,)*)) -> O {
                    f(t, $(_i.$n),*)
                }
                pick(self, result, items)
            }
        }
    };
}

/// Calls a macro once for each number of parameters, with their type names and positions.
macro_rules! for_each_arity {
    ($implement:ident) => {
        $implement!();
        $implement!(A 0);
        $implement!(A 0, B 1);
        $implement!(A 0, B 1, C 2);
        $implement!(A 0, B 1, C 2, D 3);
        $implement!(A 0, B 1, C 2, D 3, G 4);
        $implement!(A 0, B 1, C 2, D 3, G 4, H 5);
        $implement!(A 0, B 1, C 2, D 3, G 4, H 5, I 6);
        $implement!(A 0, B 1, C 2, D 3, G 4, H 5, I 6, J 7);
    };
}

pub(crate) use for_each_arity;

for_each_arity!(signatures);

/// What all the parameters need together.
pub(crate) fn needs_of<P: Params>() -> Needs {
    P::needs().into_iter().fold(Needs::of_any_job(), |all, (_, needs)| all.and(needs))
}

/// Refuses parameters that could never be fetched together.
pub(crate) fn check<P: Params>(job: &str) -> Result<()> {
    let all = P::needs();
    for (index, (second, needs)) in all.iter().enumerate() {
        if let Some(data) = &needs.aliased {
            let [query, data] = [second, data].map(short_name);
            return Err(Error::AliasedQuery { job: job.to_owned(), query, data });
        }
        for (first, earlier) in &all[..index] {
            if let Some(data) = conflict(earlier, needs) {
                let [first, second, data] = [first, second, &data].map(short_name);
                let job = job.to_owned();
                return Err(Error::ConflictingParameters { job, first, second, data });
            }
        }
    }
    Ok(())
}

/// The data over which two parameters conflict, by the name that a user knows.
fn conflict(first: &Needs, second: &Needs) -> Option<Key> {
    let Some(key) = first.access.conflict(&second.access) else {
        return first.unique.filter(|_| first.unique == second.unique);
    };
    let written_part = first.written_part.or(second.written_part);
    Some(written_part.filter(|&(parts, _)| parts == key).map_or(key, |(_, part)| part))
}

/// A type's name as the user wrote it, without the lifetimes that the compiler adds.
pub(crate) fn short_name(key: &Key) -> String {
    key.to_string().replace("<'_>", "").replace("'_, ", "")
}
