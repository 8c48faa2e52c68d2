//! The frame, written out in serial order.

use frameweave_jobs::{Group, Place, Plan, Workers};

use crate::camera::Viewport;
use crate::input::Input;
use crate::job::{condition, job};
use crate::outbox::Outbox;
use crate::param::{Read, Write};
use crate::resources::Resources;
use crate::scene::Scene;
#[cfg(feature = "gpu")]
use crate::submit;
use crate::time::Time;
use crate::visit::Visit;
use crate::{stats, visit};

/// A part of the frame. Phases are no barriers: a job waits only for those it conflicts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// After time and input are fixed for the frame.
    Initialization,
    /// Before the fixed steps.
    EarlyUpdate,
    /// In each fixed step, after its behaviours.
    FixedUpdate,
    /// After the fixed steps.
    PreUpdate,
    /// After the behaviours' `update`.
    Update,
    /// After the behaviours' `late_update`.
    PreLateUpdate,
    /// After the last transform update. A job that only reads the scene overlaps the visit.
    PostLateUpdate,
}

impl Phase {
    /// Where a user's job goes.
    pub(crate) fn place(self) -> Place<'static> {
        match self {
            Self::Initialization => Place::End("Initialization"),
            Self::EarlyUpdate => Place::End("EarlyUpdate"),
            Self::FixedUpdate => Place::Before("FixedUpdate/apply changes"),
            Self::PreUpdate => Place::End("PreUpdate"),
            Self::Update => Place::Before("Update/apply changes"),
            Self::PreLateUpdate => Place::End("PreLateUpdate"),
            Self::PostLateUpdate => Place::Before("PostLateUpdate/visit"),
        }
    }
}

/// The small jobs at either end are pinned, so that a frame crosses to the pool once and back once.
pub(crate) fn default_loop() -> Plan<Resources> {
    let initialization = Group::new("Initialization")
        .with(job("time", |mut time: Write<Time>| time.advance()).pinned())
        .with(job("sync input", sync_input).pinned());
    #[cfg(feature = "gpu")]
    let initialization = initialization.with(job("upload", submit::upload).pinned());

    let fixed_update = Group::new("FixedUpdate")
        .repeat_while(condition(next_fixed_step))
        .with(Group::new("buckets"))
        .with(job("apply changes", apply_changes))
        .with(job("transforms", update_transforms));

    let update =
        Group::new("Update").with(Group::new("buckets")).with(job("apply changes", apply_changes));

    let post_late_update = Group::new("PostLateUpdate")
        .with(job("apply changes", apply_changes))
        .with(job("transforms", update_transforms))
        .with(job("visit", visit::visit))
        .with(job("sort and merge", visit::sort_and_merge));
    #[cfg(feature = "gpu")]
    let post_late_update = post_late_update
        .with(job("submit", submit::submit).pinned())
        .with(job("present", submit::present).pinned());
    let post_late_update = post_late_update
        .with(job("stats", stats::record).pinned())
        .with(job("release pool", |mut scene: Write<Scene>| scene.end_frame()).clean_up());

    let mut plan = Plan::new();
    for phase in [
        initialization,
        Group::new("EarlyUpdate"),
        fixed_update,
        Group::new("PreUpdate"),
        update,
        Group::new("PreLateUpdate").with(Group::new("buckets")),
        post_late_update,
    ] {
        plan.insert(Place::End(""), phase).expect("the default loop is valid");
    }
    plan
}

fn sync_input(mut input: Write<Input>, scene: Read<Scene>, viewport: Read<Viewport>) {
    input.sync(|pixel| scene.camera().screen_to_world(pixel, &viewport));
}

/// A step must do the same wherever the frames fall. So each frees what the last one despawned,
/// and a new behaviour type puts off further steps to the next frame, whose graph has its bucket.
fn next_fixed_step(
    mut time: Write<Time>,
    mut input: Write<Input>,
    mut scene: Write<Scene>,
) -> bool {
    let follows_a_step = time.in_fixed_step();
    let steps = !scene.behaviours.has_unscheduled() && time.enter_fixed_step();
    if steps {
        input.begin_fixed_step();
        if follows_a_step {
            scene.release();
        }
    } else {
        time.leave_fixed_steps();
        input.end_fixed_steps();
    }
    steps
}

fn apply_changes(mut outbox: Write<Outbox>, mut scene: Write<Scene>) {
    outbox.apply(&mut scene);
}

fn update_transforms(mut scene: Write<Scene>, mut visit: Write<Visit>, workers: Workers) {
    scene.propagate(workers);
    visit::collect_changes(&mut scene, &mut visit);
}
