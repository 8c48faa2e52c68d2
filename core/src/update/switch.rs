//! The one point in the frame at which the stack of scenes changes.

use std::mem;
use std::sync::PoisonError;

use frameweave_jobs::Key;

use super::director::{Director, PendingScene};
use super::dispatch::{Dispatch, dispatcher};
use crate::error::{Error, Result};
use crate::events::EventHistory;
use crate::id::SceneId;
use crate::input::Input;
use crate::scene::{Scene, Stack};
use crate::schedule::{ActiveScene, GraphJob, Write};

/// The job that makes the changes to the stack that the director has been asked for.
#[track_caller]
pub(crate) fn switch_scenes(name: &str) -> GraphJob {
    let written =
        [Key::of::<Director>(), Key::of::<Stack>(), Key::of::<ActiveScene>(), Key::of::<Input>()];
    written.into_iter().fold(dispatcher(name, switch), GraphJob::writes)
}

/// The job that exits the top scene as the app closes.
#[track_caller]
pub(crate) fn exit_scene(name: &str) -> GraphJob {
    dispatcher(name, exit)
}

/// Runs the top scene's `on_exit` callbacks, unless it has exited already.
fn exit(dispatch: &mut Dispatch<'_>) -> Result<()> {
    let from = dispatch.from;
    // A scene that ends before its first frame still has events for the app's listeners.
    dispatch.scene()?.app_state.events.release();
    dispatch.cancel_claims(|claim| claim.is_scenes_own())?;
    dispatch.contain(|| Write::<Scene>::from(from)?.exit());
    dispatch.flush()
}

fn switch(dispatch: &mut Dispatch<'_>) -> Result<()> {
    let from = dispatch.from;
    let (kept, pending_scenes) = {
        let depth = Write::<Stack>::from(from)?.depth();
        let mut director = Write::<Director>::from(from)?;
        if !director.changes(depth) {
            return Ok(());
        }
        let depth_after = director.depth().max(1);
        if director.depth() == 0 {
            director.end();
        }
        (mem::replace(&mut director.kept, depth_after), mem::take(&mut director.pending_scenes))
    };
    exit(dispatch)?;
    Write::<Input>::from(from)?.switch_scenes();
    Write::<EventHistory>::from(from)?.switch_scenes();

    let (mut top, mut stack) = (Write::<Scene>::from(from)?, Write::<Stack>::from(from)?);
    let Stack { covered, last_id, ended } = &mut *stack;
    let app_state = mem::take(&mut top.app_state);
    let (app, feeds) = (top.app(), top.feeds.of_the_app());
    covered.push(mem::replace(&mut *top, Scene::new(SceneId::default(), app)));
    for scene in covered.drain(kept..).rev() {
        scene.report_end();
        ended.push(scene.id());
    }

    // Popping the last scene leaves an empty one, so that `App::scene` always has one to return.
    let empty_scene = (kept == 0 && pending_scenes.is_empty()).then_some(None);
    for pending in pending_scenes.into_iter().map(Some).chain(empty_scene) {
        last_id.0 += 1;
        let is_transparent = pending.as_ref().is_some_and(|pending| pending.is_transparent);
        let mut scene = Scene::for_stack(*last_id, app, is_transparent);
        scene.adopt_feeds(&feeds);
        if let Some(PendingScene { build, .. }) = pending {
            let build = build.into_inner().unwrap_or_else(PoisonError::into_inner);
            dispatch.contain(|| build(&mut scene).map_err(|cause| Error::SceneBuilder { cause }));
        }
        covered.push(scene);
    }
    *top = covered.pop().expect("a scene was kept or added");
    top.take_over(app_state);
    top.adopt_feeds(&feeds);
    Write::<ActiveScene>::from(from)?.0 = top.id();

    // Updates the covered scenes' transforms a last time. No job will, and they may still be drawn.
    // The scenes further down had theirs when they were covered.
    for scene in covered.iter_mut().skip(kept.saturating_sub(1)) {
        scene.update_drawn_transforms(dispatch.run.workers(), scene.interpolation.fraction);
        scene.messages.end_frame(false);
        dispatch.contain(|| scene.end_frame());
    }
    dispatch.contain(|| top.enter());
    // A builder cannot see the graph, so its listeners all wait. They start now, unless the next
    // frame changes the graph or the resources for them. Then what the scene has sent waits too.
    if top.callbacks.listeners.has_waiting() {
        if top.can_start_listeners() && !from.has_any_owned_by(ended) {
            top.callbacks.listeners.start_newcomers();
        } else {
            top.app_state.events.hold();
        }
    }
    drop((top, stack));
    dispatch.flush()
}
