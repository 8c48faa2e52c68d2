//! Firing the timers that are due.

use std::time::Duration;

use frameweave_jobs::Key;

use super::{Dispatch, dispatcher};
use crate::error::Result;
use crate::id::SceneId;
use crate::scene::StepAction;
use crate::schedule::{GraphJob, Read};
use crate::time::Time;

/// The job that fires the app's timers and then the scene's, each in the order of their due times.
#[track_caller]
pub(crate) fn fire_timers(name: &str) -> GraphJob {
    dispatcher(name, fire_all).reads(Key::of::<Time>())
}

fn fire_all(dispatch: &mut Dispatch<'_>) -> Result<()> {
    if !dispatch.from.mode.simulates() {
        return Ok(());
    }
    let delta = Read::<Time>::from(dispatch.from)?.frame_delta();
    let scene = dispatch.scene()?.id();
    [None, Some(scene)].into_iter().try_for_each(|owner| fire(dispatch, owner, delta))
}

fn fire(dispatch: &mut Dispatch<'_>, owner: Option<SceneId>, delta: Duration) -> Result<()> {
    if !dispatch
        .scene()?
        .callbacks_of(owner)
        .is_some_and(|callbacks| callbacks.timers.advance(delta))
    {
        return Ok(());
    }
    // Applies earlier jobs' commands first. A timer's own are applied as soon as it returns, and
    // must not overtake them.
    dispatch.flush()?;
    loop {
        let due =
            dispatch.scene()?.callbacks_of(owner).and_then(|callbacks| callbacks.timers.next_due());
        let Some((serial, mut callback)) = due.transpose()? else { return Ok(()) };
        dispatch.call(&mut callback, &());
        if let Some(callbacks) = dispatch.scene()?.callbacks_of(owner) {
            callbacks.timers.put_back(serial, callback);
        }
        dispatch.flush()?;
    }
}

/// The job that applies a fixed step's changes, and then fires the timers that count steps: the
/// app's and then the scene's, each as they are due and then as they were added.
#[track_caller]
pub(crate) fn apply_step_changes(name: &str) -> GraphJob {
    dispatcher(name, |dispatch| {
        dispatch.flush()?;
        let scene = dispatch.scene()?.id();
        [None, Some(scene)].into_iter().try_for_each(|owner| fire_in_step(dispatch, owner))
    })
}

fn fire_in_step(dispatch: &mut Dispatch<'_>, owner: Option<SceneId>) -> Result<()> {
    loop {
        let due = dispatch.scene()?.callbacks_of(owner).and_then(|it| it.step_timers.next_due());
        let Some((serial, mut action)) = due.transpose()? else { return Ok(()) };
        match &mut action {
            StepAction::Call(callback) => dispatch.call(callback, &()),
            StepAction::Deliver(task) => {
                task.finish();
                let sent = task.send_output(&mut *dispatch.scene()?);
                dispatch.contain(|| sent);
            }
        }
        if let Some(callbacks) = dispatch.scene()?.callbacks_of(owner) {
            callbacks.step_timers.put_back(serial, action);
        }
        dispatch.flush()?;
    }
}
