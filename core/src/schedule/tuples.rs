//! A tuple of parameters is one parameter, so that a closure can take more than eight.

use frameweave_jobs::Key;

use super::param::{Needs, Param, Source};
use super::resources::{AnyValue, ResourceId};
use super::signature::for_each_arity;
use crate::error::Result;

macro_rules! tuples {
    () => {};
    ($($P:ident $n:tt),+) => {
        impl<$($P: Param + 'static),+> Param for ($($P,)+) {
            type State = ($($P::State,)+);
            type Item<'a> = ($($P::Item<'a>,)+);

            fn whole() -> Option<ResourceId> {
                None$(.or($P::whole()))+
            }

            fn share(state: &Self::State, shared: &mut Vec<AnyValue>) {
                $($P::share(&state.$n, shared);)+
            }

            fn declare(needs: &mut Needs) {
                $($P::declare(needs);)+
            }

            fn list(all: &mut Vec<(Key, Needs)>) {
                $($P::list(all);)+
            }

            fn fetch<'a>(state: &'a Self::State, source: Source<'a>) -> Result<Self::Item<'a>> {
                Ok(($($P::fetch(&state.$n, source)?,)+))
            }
        }
    };
}

for_each_arity!(tuples);
