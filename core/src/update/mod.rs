//! Running users' code.

pub(crate) mod behaviour;
pub(crate) mod director;
pub(crate) mod dispatch;
mod fixed_steps;
mod release;
pub(crate) mod remote;
pub(crate) mod switch;

use crate::schedule::resources::Resources;
pub(crate) use dispatch::{announce, apply_changes, fire_timers, send_input_events, sync_input};
pub(crate) use fixed_steps::next_fixed_step;
pub(crate) use release::release_pool;
pub(crate) use remote::run_posted;
pub(crate) use switch::{exit_scene, switch_scenes};

pub(crate) fn install(resources: &mut Resources) {
    let remote = remote::Remote::new();
    resources.insert(director::Director::new());
    resources.insert(remote::tasks::Tasks::new(remote.clone()));
    resources.insert(remote);
}
