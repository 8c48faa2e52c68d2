//! The one point in the frame at which the stack of scenes changes.

use std::mem;
use std::sync::PoisonError;

use frameweave_render::Color;

use crate::draw::visit::{Visit, collect_blended, collect_changes};
use crate::error::{Error, Result};
use crate::id::SceneId;
use crate::scene::Scene;
use crate::scene::stack::{ActiveScene, Stack};
use crate::schedule::param::Write;
use crate::update::director::{Director, PendingScene};
use crate::update::dispatch::Dispatch;

/// Does nothing the second time.
pub(crate) fn exit_scene(dispatch: &mut Dispatch<'_>) -> Result<()> {
    let from = dispatch.from;
    dispatch.cancel_claims(|claim| claim.is_scenes_own())?;
    dispatch.contain(|| Write::<Scene>::from(from).map(|mut scene| scene.exit()));
    dispatch.flush()
}

pub(crate) fn switch_scenes(dispatch: &mut Dispatch<'_>) -> Result<()> {
    let from = dispatch.from;
    let (kept, pending_scenes) = {
        let depth = Write::<Stack>::from(from)?.visits.len();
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
    exit_scene(dispatch)?;

    let (mut top, mut stack) = (Write::<Scene>::from(from)?, Write::<Stack>::from(from)?);
    let Stack { covered, visits, last_id, ended, settled } = &mut *stack;
    let app_state = mem::take(&mut top.app_state);
    covered.push(mem::replace(&mut *top, Scene::new(SceneId::default())));
    for scene in covered.drain(kept..).rev() {
        ended.push(scene.id());
        dispatch.contain(|| {
            drop(scene);
            Ok(())
        });
    }
    visits.truncate(kept);
    *settled = kept.min(*settled);

    // An app that has ended still has a scene to look at.
    let nothing = (kept == 0 && pending_scenes.is_empty()).then_some(None);
    for pending in pending_scenes.into_iter().map(Some).chain(nothing) {
        last_id.0 += 1;
        let mut scene = Scene::new(*last_id);
        if let Some(PendingScene { build, is_transparent }) = pending {
            scene.is_transparent = is_transparent;
            if is_transparent {
                scene.camera_mut().background = Color::TRANSPARENT;
            }
            let build = build.into_inner().unwrap_or_else(PoisonError::into_inner);
            dispatch.contain(|| build(&mut scene).map_err(|cause| Error::SceneBuilder { cause }));
        }
        covered.push(scene);
        visits.push(Visit::default());
    }
    *top = covered.pop().expect("a scene was kept or added");
    top.take_over(app_state);
    Write::<ActiveScene>::from(from)?.0 = top.id();

    // A covered scene gets no further transform update, and may still be drawn.
    for (scene, visit) in covered.iter_mut().zip(visits) {
        scene.propagate(dispatch.run.workers());
        scene.interpolate(dispatch.run.workers(), scene.interpolation.fraction);
        collect_changes(scene, visit);
        collect_blended(scene, visit);
        dispatch.contain(|| scene.end_frame());
    }
    dispatch.contain(|| {
        top.enter();
        Ok(())
    });
    drop((top, stack));
    dispatch.flush()
}
