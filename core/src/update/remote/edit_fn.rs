//! The closures that can apply an edit.

use frameweave_jobs::Outcome;

use crate::schedule::{Param, Params, for_each_arity};
use sealed::Apply;

/// Like a [`JobFn`](crate::JobFn), with an edit before its parameters.
#[diagnostic::on_unimplemented(
    message = "this closure does not take the parameters that a frame can give",
    label = "one of its parameters is of another type",
    note = "after the edit, up to eight such as `Read<T>`, `Write<T>` and `Commands`, types written out",
    note = "a tuple of up to eight parameters counts as one, so group them to take more",
    note = "`JobFn` lists them all"
)]
pub trait EditFn<T, P: Params>: Apply<T, P, Output: Outcome> + Send {}
impl<T, P: Params, F: Apply<T, P, Output: Outcome> + Send> EditFn<T, P> for F {}

mod sealed {
    pub trait Apply<T, P: super::Params>: 'static {
        type Output;
        fn call(&mut self, edit: T, items: P::Items<'_>) -> Self::Output;
    }
}

// `schedule/signature.rs` explains the two bounds on `F`.
macro_rules! handlers {
    ($($P:ident $n:tt),*) => {
        impl<F, O, T, $($P: Param + 'static),*> Apply<T, ($($P,)*)> for F
        where
            F: FnMut(T, $($P),*) -> O + FnMut(T, $($P::Item<'_>),*) -> O + 'static,
        {
            type Output = O;

            fn call(&mut self, edit: T, items: ($($P::Item<'_>,)*)) -> O {
                fn pick<O, T, $($P),*>(mut f: impl FnMut(T, $($P),*) -> O, t: T, _i: ($($P,)*)) -> O {
                    f(t, $(_i.$n),*)
                }
                pick(self, edit, items)
            }
        }
    };
}

for_each_arity!(handlers);
