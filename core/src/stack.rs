//! The stack of scenes, and the one point in the frame at which it changes.

use std::mem;
use std::sync::PoisonError;

use frameweave_render::{Color, Packet};

use crate::director::{Arrival, Director};
use crate::error::{Error, Result};
use crate::events::Dispatch;
use crate::param::Write;
use crate::scene::Scene;
use crate::visit::{Visit, collect_blended, collect_changes};

/// Never reused within an app.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SceneId(pub(crate) u32);

/// The top scene's id, apart from the scene so that asking for it conflicts with the switch alone.
#[derive(Default)]
pub(crate) struct ActiveScene(pub(crate) SceneId);

/// The scenes under the `Scene` resource, and what the visit remembers of all of them.
pub(crate) struct Stack {
    pub(crate) covered: Vec<Scene>,
    /// One for each covered scene, then one for the top.
    pub(crate) visits: Vec<Visit>,
    last_id: SceneId,
    /// Scenes whose jobs and resources go at the start of the next frame.
    pub(crate) ended: Vec<SceneId>,
}

/// A packet for each scene of the stack, bottom first.
pub(crate) struct Packets {
    pub(crate) all: Vec<Packet>,
    /// The highest scene that is no overlay.
    pub(crate) first_drawn: usize,
}

impl Default for Stack {
    fn default() -> Self {
        let (covered, last_id, ended) = Default::default();
        Self { covered, visits: vec![Visit::default()], last_id, ended }
    }
}

impl Default for Packets {
    fn default() -> Self {
        Self { all: vec![Packet::default()], first_drawn: 0 }
    }
}

impl Stack {
    pub(crate) fn last_visit(&self) -> &Visit {
        &self.visits[self.covered.len()]
    }

    pub(crate) fn top_visit(&mut self) -> &mut Visit {
        &mut self.visits[self.covered.len()]
    }
}

impl Packets {
    pub(crate) fn drawn(&mut self) -> &mut [Packet] {
        &mut self.all[self.first_drawn..]
    }
}

/// Does nothing the second time.
pub(crate) fn exit_scene(dispatch: &mut Dispatch<'_>) -> Result<()> {
    let from = dispatch.from;
    dispatch.cancel_claims(|claim| claim.is_scenes_own())?;
    dispatch.contain(|| Write::<Scene>::from(from).map(|mut scene| scene.exit()));
    dispatch.settle()
}

pub(crate) fn switch_scenes(dispatch: &mut Dispatch<'_>) -> Result<()> {
    let from = dispatch.from;
    let (kept, arrivals) = {
        let depth = Write::<Stack>::from(from)?.visits.len();
        let mut director = Write::<Director>::from(from)?;
        if director.kept == depth && director.arrivals.is_empty() {
            return Ok(());
        }
        let depth_after = director.depth().max(1);
        if director.depth() == 0 {
            director.end();
        }
        (mem::replace(&mut director.kept, depth_after), mem::take(&mut director.arrivals))
    };
    exit_scene(dispatch)?;

    let (mut top, mut stack) = (Write::<Scene>::from(from)?, Write::<Stack>::from(from)?);
    let mut packets = Write::<Packets>::from(from)?;
    let Stack { covered, visits, last_id, ended } = &mut *stack;
    let blank_packet = packets.all[0].sibling();
    let carried = mem::take(&mut top.carried);
    covered.push(mem::replace(&mut *top, Scene::new(SceneId::default())));
    for scene in covered.drain(kept..).rev() {
        ended.push(scene.id());
        dispatch.contain(|| {
            drop(scene);
            Ok(())
        });
    }
    visits.truncate(kept);
    packets.all.truncate(kept);

    // An app that has ended still has a scene to look at.
    let nothing = (kept == 0 && arrivals.is_empty()).then_some(None);
    for arrival in arrivals.into_iter().map(Some).chain(nothing) {
        last_id.0 += 1;
        let mut scene = Scene::new(*last_id);
        if let Some(Arrival { build, is_overlay }) = arrival {
            scene.is_overlay = is_overlay;
            if is_overlay {
                scene.camera_mut().background = Color::TRANSPARENT;
            }
            let build = build.into_inner().unwrap_or_else(PoisonError::into_inner);
            dispatch.contain(|| build(&mut scene).map_err(|cause| Error::SceneBuilder { cause }));
        }
        covered.push(scene);
        visits.push(Visit::default());
        packets.all.push(blank_packet.sibling());
    }
    packets.first_drawn = covered.iter().rposition(|scene| !scene.is_overlay).unwrap_or(0);
    *top = covered.pop().expect("a scene was kept or added");
    top.take_over(carried);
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
    drop((top, stack, packets));
    dispatch.settle()
}
