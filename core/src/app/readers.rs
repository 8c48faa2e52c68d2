//! Tells the history of events where each reader stands in the loop, and what a frame held back.

use std::collections::HashSet;

use frameweave_jobs::{Entry, Plan};

use super::FrameExtent;
use crate::events::{Cadence, EventHistory, FrameReport, Reader, ReaderOwner};
use crate::id::SceneId;
use crate::scene::{Scene, Stack};
use crate::schedule::{Binding, Phase, Resources};
use crate::time::Time;

/// The readers among the parameters of the plan's jobs and conditions, and of the jobs that wait.
pub(super) fn readers_in(plan: &Plan<Resources>, stack: &Stack) -> Vec<Reader> {
    let (mut readers, mut disabled) = (Vec::new(), HashSet::new());
    let waiting = waiting_step_jobs(stack).flat_map(|job| job.walk(Phase::FixedUpdate.name()));
    for (path, entry) in plan.walk().chain(waiting) {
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

/// The jobs of `FixedUpdate` whose scenes were covered before they could enter the loop. Whether they
/// could depends on where the frames fell, so events must wait for them as if they had.
pub(super) fn waiting_step_jobs(stack: &Stack) -> impl Iterator<Item = &Entry<Resources>> {
    let jobs = stack.covered.iter().flat_map(|scene| &scene.requests.jobs);
    jobs.filter(|(phase, _)| *phase == Phase::FixedUpdate).map(|(_, job)| &job.entry)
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
