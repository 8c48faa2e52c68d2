//! The stages that run users' code: behaviours, commands, listeners, timers and scene switches.
//!
//! It uses `scene/` and the folders that `scene/` uses, and never `draw/`.
//!
//! Work comes in from other threads (`remote/`), and input becomes events (`dispatch/`). Behaviours
//! run in parallel buckets (`behaviour/`), in each fixed step (`fixed_steps.rs`) and in each frame.
//! Users' jobs join them (`query/`).
//! What they defer is then applied, and the events that follow are delivered (`dispatch/`). Last,
//! scenes are switched (`switch.rs`) as the director was asked (`director.rs`), and what the frame
//! let go of is freed (`release.rs`).

mod behaviour;
mod director;
mod dispatch;
mod fixed_steps;
mod query;
mod release;
mod remote;
mod switch;

use crate::schedule::Resources;

pub use behaviour::{Behaviour, Behaviours, BehavioursMut, Feed, Frame, NodeMut, Reads, Uses};
pub(crate) use behaviour::{Scheduler, behaviour_type_of, fuse_buckets};
pub(crate) use director::Closing;
pub use director::{Director, Status};
pub(crate) use dispatch::{
    announce, apply_changes, apply_step_changes, fire_timers, send_input_events, sync_input,
};
pub(crate) use fixed_steps::next_fixed_step;
pub use query::{Query, Term, Without};
pub(crate) use release::release_pool;
pub use remote::Remote;
pub use remote::edits::{DirectorEdit, EditFn};
pub(crate) use remote::edits::{Edit, EditType, MAX_JSON, one_line_of_json, refusal};
pub(crate) use remote::mailbox::{Mail, Mailbox};
pub(crate) use remote::run_posted;
pub use remote::task::Task;
pub(crate) use remote::tasks::PATIENCE;
pub use remote::tasks::{Tasks, TextureLoaded};
pub(crate) use switch::{exit_scene, switch_scenes};

pub(crate) fn install(resources: &mut Resources) {
    let remote = Remote::new();
    resources.insert(Director::new());
    resources.insert(Tasks::new(remote.clone()));
    resources.insert(remote);
}
