//! Resources, parameters, jobs and the loop.

pub(crate) mod bind;
pub(crate) mod callback;
#[cfg(doctest)]
mod compile_fail;
pub(crate) mod job;
pub(crate) mod keys;
pub(crate) mod main_loop;
pub(crate) mod mode;
pub(crate) mod param;
pub(crate) mod phase;
pub(crate) mod resources;
pub(crate) mod signature;

use resources::Resources;

pub(crate) fn install(resources: &mut Resources, main_loop: main_loop::Loop) {
    resources.insert(main_loop);
    resources.insert(job::ActiveScene::default());
}
