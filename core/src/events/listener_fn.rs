//! The closures that can be listeners.

use frameweave_jobs::Outcome;

use super::Event;
use crate::schedule::{Param, Params, for_each_arity};

use sealed::Listen;

/// Like a [`JobFn`](crate::JobFn), with an `&Event<E>` before its parameters.
#[diagnostic::on_unimplemented(
    message = "this closure does not take the parameters that a frame can give",
    label = "one of its parameters is of another type",
    note = "after `&Event<E>`, up to eight such as `Read<T>`, `Write<T>` and `Commands`, types written out",
    note = "a tuple of up to eight parameters counts as one, so group them to take more",
    note = "`JobFn` lists them all"
)]
pub trait ListenerFn<E, P: Params>: Listen<E, P, Output: Outcome> + Send {}

impl<E, P: Params, F: Listen<E, P, Output: Outcome> + Send> ListenerFn<E, P> for F {}

mod sealed {
    use super::{Event, Params};

    pub trait Listen<E, P: Params>: 'static {
        type Output;
        fn call(&mut self, event: &Event<E>, items: P::Items<'_>) -> Self::Output;
    }
}

// `schedule/signature.rs` explains the two bounds on `F`.
macro_rules! listeners {
    ($($P:ident $n:tt),*) => {
        impl<F, O, E, $($P: Param + 'static),*> Listen<E, ($($P,)*)> for F
        where
            F: FnMut(&Event<E>, $($P),*) -> O + FnMut(&Event<E>, $($P::Item<'_>),*) -> O + 'static,
        {
            type Output = O;

            fn call(&mut self, event: &Event<E>, items: ($($P::Item<'_>,)*)) -> O {
                fn pick<O, T, $($P),*>(mut f: impl FnMut(T, $($P),*) -> O, t: T, _i: ($($P,)*)) -> O {
                    f(t, $(_i.$n),*)
                }
                pick(self, event, items)
            }
        }
    };
}

for_each_arity!(listeners);
