//! The stages that run users' code: behaviours, commands, listeners, timers and scene switches.
//!
//! It uses `scene/` and the folders that `scene/` uses, and never `draw/`.
//!
//! `remote/` brings in work from other threads, and `dispatch/` turns input into events.
//! `behaviour/` runs in parallel buckets, in each of the `fixed_steps.rs` and in each frame, and
//! defers what it cannot do to its own node. `dispatch/` applies those commands and delivers the
//! events that follow. `switch.rs` then does what `director.rs` was asked for, and `release.rs`
//! ends the frame.

mod behaviour;
mod director;
mod dispatch;
mod fixed_steps;
mod release;
mod remote;
mod switch;

use crate::schedule::Resources;

pub(crate) use behaviour::Scheduler;
pub use behaviour::{Behaviour, Behaviours, BehavioursMut, Frame, NodeMut, Reads};
pub(crate) use director::Closing;
pub use director::{Director, Status};
pub(crate) use dispatch::{announce, apply_changes, fire_timers, send_input_events, sync_input};
pub(crate) use fixed_steps::next_fixed_step;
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
