//! Deciding whether another fixed step runs in this frame.
//!
//! A step must give the same result wherever the frames fall. So before each step, this does what
//! a frame between the steps would have done. What only a frame can do, such as compiling the loop
//! or switching scenes, postpones the step to the next frame.

use frameweave_jobs::{Condition, Workers};

use super::director::Director;
use crate::error::Result;
use crate::events::EventHistory;
use crate::input::Input;
use crate::scene::{Scene, Stack, Viewport};
use crate::schedule::{Loop, Read, Resources, Version, Write, needs_of};
use crate::time::Time;

/// A job before `FixedUpdate` may ask for something new in every frame. After this many frames in a
/// row, the steps no longer wait for it, or they would never run.
const MAX_FRAMES_WAITED: u32 = 8;

/// The condition of the `FixedUpdate` loop: enters the next fixed step, if one is due.
pub(crate) fn next_fixed_step() -> Condition<Resources> {
    type Written = (
        Write<'static, Time>,
        Write<'static, Input>,
        Write<'static, Scene>,
        Write<'static, EventHistory>,
    );
    type Shared = (
        Read<'static, Director>,
        Read<'static, Stack>,
        Read<'static, Loop>,
        Read<'static, Viewport>,
    );
    Condition::fallible(|from: &Resources, run| {
        Ok(from.job_panics.watch(run, || enter_step(from, run.workers()))?)
    })
    .touches(&needs_of::<Written>().access)
    .touches(&needs_of::<Shared>().access)
}

fn enter_step(from: &Resources, workers: Workers<'_>) -> Result<bool> {
    let (mut time, mut input) = (Write::<Time>::from(from)?, Write::<Input>::from(from)?);
    time.leave_fixed_steps();
    input.end_fixed_steps();
    let follows_a_step = time.steps_this_frame() > 0;
    if follows_a_step {
        let mut scene = Write::<Scene>::from(from)?;
        scene.end_step(false);
        Write::<EventHistory>::from(from)?.end_step();
        scene.slots.take_back_lent();
    }
    time.is_postponed = time.is_step_due() && must_wait(&mut time, from)?;
    if !time.is_step_due() || time.is_postponed {
        return Ok(false);
    }

    let (mut scene, viewport) = (Write::<Scene>::from(from)?, Read::<Viewport>::from(from)?);
    if !scene.may_have_orphaned_claims() {
        if follows_a_step { scene.release() } else { scene.lend_despawned() }
    }
    if scene.columns.may_be_dirty() {
        scene.update_transforms(workers);
    }
    scene.remember_transforms(workers);
    scene.begin_step();
    scene.cameras.fold_edits();
    input.begin_fixed_step(|pixel| scene.camera().screen_to_world(pixel, &viewport));
    Write::<EventHistory>::from(from)?.begin_step(&mut scene.app_state.events.new_readers);
    scene.advance_step_timers();
    time.enter_fixed_step();
    Ok(true)
}

/// Whether the step that is due would miss something that the next frame brings.
fn must_wait(time: &mut Time, from: &Resources) -> Result<bool> {
    let director = Read::<Director>::from(from)?;
    // `App::run_fixed_steps` switches no scenes, so its steps would wait for nothing.
    let leaves_scene = director.closing.is_some()
        || (!time.is_stepped_alone && director.changes(Read::<Stack>::from(from)?.depth()));
    let is_outdated = Read::<Scene>::from(from)?.has_outgrown_graph()
        || Read::<Loop>::from(from)?.differs_in_steps(&*Read::<Version>::from(from)?)
        || time.has_new_step_length();
    if time.steps_this_frame() > 0 {
        return Ok(leaves_scene || (is_outdated && time.frames_waited <= MAX_FRAMES_WAITED));
    }
    let has_cause = leaves_scene || is_outdated;
    time.frames_waited =
        if has_cause { (time.frames_waited + 1).min(MAX_FRAMES_WAITED + 1) } else { 0 };
    Ok(has_cause && time.frames_waited <= MAX_FRAMES_WAITED)
}
