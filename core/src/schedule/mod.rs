//! How a closure becomes a job of the frame: resources, parameters, `Job`, `Group` and `Loop`.
//!
//! It uses no other folder, and knows nothing of scenes.
//!
//! A closure's parameters (`param.rs`) declare what it touches. `signature.rs` adds those up and
//! refuses any that conflict, `bind.rs` makes a job of the graph that fetches them from
//! `resources.rs` at each call, and `main_loop.rs` keeps the jobs in serial order.
//!
//! A new kind of job parameter implements `Param` beside the data that it borrows, and is listed on
//! `JobFn`. Nothing else here changes.

mod background;
mod bind;
mod callback;
#[cfg(doctest)]
mod compile_fail;
mod contain;
mod job;
pub(crate) mod keys;
mod main_loop;
mod mode;
mod param;
mod phase;
mod resources;
mod signature;
mod tuples;

pub(crate) use background::BackgroundThread;
#[cfg(feature = "gpu")]
pub(crate) use bind::condition;
pub(crate) use bind::{Binding, GraphJob, bind, job};
pub(crate) use callback::{ByNode, Callback, drop_by_serial};
pub(crate) use contain::{Contained, PanicWatch, contain, discard};
pub(crate) use job::ActiveScene;
pub use job::{Entry, Group, Job};
pub use main_loop::Loop;
pub(crate) use main_loop::{Landmarks, Version, list_resources};
pub(crate) use mode::FrameMode;
pub(crate) use param::{Needs, Param, Source};
pub use param::{Read, Write};
pub use phase::Phase;
pub(crate) use resources::{AnyValue, OwnedResource, ResourceId, Resources, StateType};
pub use signature::{ConditionFn, FinishFn, JobFn, Params, PostFn};
pub(crate) use signature::{check, for_each_arity, needs_of, short_name};

pub(crate) fn install(resources: &mut Resources, main_loop: Loop) {
    resources.insert(main_loop);
    resources.insert(Version::default());
    resources.insert(ActiveScene::default());
}
