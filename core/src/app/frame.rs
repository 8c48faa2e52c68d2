//! The frame, written out in serial order. This is the only list of the built-in jobs.
//!
//! To add one, write its function in the folder whose data it works on, and give it a line here.
//! Its parameters are its access, and the graph works out what it waits for. A `Role` says where
//! else it runs, or that users cannot remove it.
//!
//! The `buckets` groups start empty. `update/behaviour/scheduler.rs` adds a job for each type of
//! behaviour.

use frameweave_jobs::{Condition, Key};

use super::built_in::Role::{Essential, Redraws, WithFixedSteps};
use super::built_in::{Line, any_thread, group, main_thread, phase, users_jobs};
use super::remedies;
use crate::draw::Packets;
use crate::events::{AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate};
use crate::schedule::{Phase, Resources, job};
use crate::{draw, scene, time, update};

/// The small jobs at either end run on the main thread, so that a frame crosses to the workers
/// once and back once.
#[rustfmt::skip]
pub(super) fn frame() -> [Line; 7] {
    [
        phase(Phase::Initialization, [
            main_thread(job("time", time::advance)),
            main_thread(job("sync input", update::sync_input).clean_up()).role(WithFixedSteps),
            #[cfg(feature = "gpu")]
            main_thread(job("upload", draw::upload)).remedy(remedies::UPLOAD),
            users_jobs(),
        ]),
        phase(Phase::EarlyUpdate, [
            main_thread(update::run_posted("posted closures"))
                .remedy(remedies::CALLBACKS).role(Essential).role(WithFixedSteps),
            // No later frame has this input, so it is delivered even after a failure.
            main_thread(update::send_input_events("input events").clean_up())
                .remedy(remedies::CALLBACKS).role(WithFixedSteps),
            // The last frame's drawing comes after the main thread's other early jobs, so that the
            // workers have started by then.
            #[cfg(feature = "gpu")]
            group("pipelined frame", [
                main_thread(job("submit", draw::submit_held)).remedy(remedies::HELD_SUBMIT),
                main_thread(job("present", draw::present).waits()),
                main_thread(job("upload", draw::upload)).remedy(remedies::UPLOAD),
            ]).run_if(crate::schedule::condition(draw::holds_a_frame)),
            users_jobs(),
        ]),
        phase(Phase::FixedUpdate, [
            group("buckets", []),
            users_jobs(),
            any_thread(update::apply_step_changes("apply changes")).remedy(remedies::CHANGES),
            any_thread(job("transforms", scene::update_transforms)).remedy(remedies::NODES),
        ]).repeat_while(update::next_fixed_step()),
        phase(Phase::PreUpdate, [
            users_jobs(),
        ]),
        phase(Phase::Update, [
            any_thread(update::announce("BeforeUpdate", BeforeUpdate)),
            group("buckets", []),
            users_jobs(),
            any_thread(update::fire_timers("timers")).remedy(remedies::CALLBACKS),
            any_thread(update::apply_changes("apply changes")).remedy(remedies::CHANGES),
            any_thread(update::announce("AfterUpdate", AfterUpdate)),
        ]).run_if(not_paused()),
        phase(Phase::PreLateUpdate, [
            group("buckets", []),
            users_jobs(),
        ]).run_if(not_paused()),
        phase(Phase::PostLateUpdate, [
            any_thread(update::apply_changes("apply changes"))
                .remedy(remedies::CHANGES).role(Essential),
            any_thread(update::switch_scenes("scene switch")).role(Essential),
            any_thread(job("transforms", scene::update_drawn_transforms)).remedy(remedies::NODES),
            any_thread(job("labels", draw::lay_out_labels)).remedy(remedies::LABELS).role(Redraws),
            users_jobs(),
            any_thread(job("visit", draw::visit_scenes)).remedy(remedies::DRAWN).role(Redraws),
            any_thread(update::announce("AfterVisit", AfterVisit)),
            any_thread(job("sort and merge", draw::sort_and_merge))
                .remedy(remedies::DRAWN).role(Redraws),
            #[cfg(feature = "gpu")]
            main_thread(job("submit", draw::submit)).remedy(remedies::SUBMIT).role(Redraws),
            // Neither of these two uses the packets. They declare them only to run after the
            // submit, and in this order.
            main_thread(update::announce("AfterDraw", AfterDraw).writes(Key::of::<Packets>())),
            #[cfg(feature = "gpu")]
            main_thread(job("present", draw::present).waits().reads(Key::of::<Packets>())),
            main_thread(job("stats", draw::record_stats)),
            // Frees despawned nodes and released assets. The name is from cocos2d-x.
            main_thread(job("release pool", update::release_pool).clean_up())
                .remedy(remedies::RELEASE)
                .role(Essential).role(WithFixedSteps),
        ]),
    ]
}

/// What runs in place of a frame when the app ends or restarts.
pub(super) fn closing() -> Line {
    let exit = any_thread(update::exit_scene("scene exit"));
    group("Closing", [exit, any_thread(update::switch_scenes("scene switch"))])
}

fn not_paused() -> Condition<Resources> {
    Condition::new(|from: &Resources| !from.mode.paused)
}
