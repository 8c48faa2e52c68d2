//! Tells the history of events where each reader stands in the loop, and what a frame held back.

use std::collections::HashSet;

use frameweave_jobs::Plan;

use super::FrameExtent;
use crate::events::{Cadence, EventHistory, FrameReport, Reader, ReaderOwner};
use crate::id::SceneId;
use crate::scene::Scene;
use crate::schedule::{Binding, Phase, Resources};
use crate::time::Time;

/// The readers among the parameters of the plan's jobs and conditions.
pub(super) fn readers_in(plan: &Plan<Resources>) -> Vec<Reader> {
    let (mut readers, mut disabled) = (Vec::new(), HashSet::new());
    for (path, entry) in plan.walk() {
        let is_enabled = entry.is_enabled()
            && path.rsplit_once('/').is_none_or(|(group, _)| !disabled.contains(group));
        if let Some(Binding { shared, gate, .. }) = entry.tag() {
            readers.extend(Reader::among(shared, || ReaderOwner {
                name: format!("`{path}`"),
                cadence: cadence_at(&path),
                scene: gate.as_ref().and_then(|gate| gate.scene()),
                needs_playing: gate.as_ref().is_some_and(|gate| gate.needs_playing()),
                is_enabled,
            }));
        }
        if !is_enabled {
            disabled.insert(path);
        }
    }
    readers
}

fn cadence_at(path: &str) -> Cadence {
    let is_in = |phase: Phase| path.split('/').next() == Some(phase.name());
    if is_in(Phase::FixedUpdate) {
        Cadence::EachStep
    } else if is_in(Phase::Update) || is_in(Phase::PreLateUpdate) {
        Cadence::EachUpdate
    } else {
        Cadence::EachFrame
    }
}

/// Ends the readers' frame, which began with `first_scene` on top.
pub(super) fn end_frame(
    resources: &mut Resources,
    extent: FrameExtent,
    first_scene: SceneId,
    has_failed: bool,
) {
    let time = resources.built_in::<Time>();
    let report = FrameReport {
        is_time_frozen: time.is_frozen(),
        has_stepped: time.steps_this_frame() > 0,
        mode: resources.mode,
        is_whole_frame: extent == FrameExtent::WholeFrame,
        has_failed,
        top_scenes: [first_scene, resources.built_in::<Scene>().id()],
    };
    resources.built_in::<EventHistory>().end_frame(&report);
}
