//! What the jobs of `FixedUpdate` keep from one step to the next.

use std::sync::Arc;

use frameweave_jobs::Entry;

use crate::error::Result;
use crate::events::StepReader;
use crate::id::SceneId;
use crate::scene::{FeedQueue, Scene, Stack};
use crate::schedule::{Binding, Loop, Phase, Read, Resources};

/// A parameter is named by its job's path and its number among those that keep anything.
#[derive(Default)]
pub(super) struct StepJobs {
    pub(super) readers: Vec<(String, StepReader)>,
    pub(super) feeds: Vec<(String, Arc<FeedQueue>)>,
    pub(super) disabled: Vec<String>,
    /// The paths of those whose closures may have state of their own.
    pub(super) with_state: Vec<String>,
}

impl StepJobs {
    /// It covers the jobs that scenes have asked for, and not those of scenes that have ended.
    pub(super) fn of(from: &Resources) -> Result<Self> {
        let (stack, top) = (Read::<Stack>::from(from)?, Read::<Scene>::from(from)?);
        let (main_loop, phase, mut jobs) =
            (Read::<Loop>::from(from)?, Phase::FixedUpdate.name(), Self::default());
        if let Some(steps) = main_loop.plan.get(phase) {
            jobs.add(steps, "", &stack.ended);
        }
        for scene in stack.covered.iter().chain([&*top]) {
            for (_, job) in scene.requests.jobs.iter().filter(|it| it.0 == Phase::FixedUpdate) {
                jobs.add(&job.entry, &format!("{phase}/scene {}", scene.id().0), &[]);
            }
        }
        Ok(jobs)
    }

    fn add(&mut self, entry: &Entry<Resources>, parent: &str, ended: &[SceneId]) {
        for (path, entry) in entry.walk(parent) {
            let binding = entry.tag::<Binding>();
            let scene = binding.and_then(|binding| binding.gate.as_ref()?.scene());
            if scene.is_some_and(|scene| ended.contains(&scene)) {
                continue;
            }
            for (number, state) in binding.into_iter().flat_map(|it| &it.shared).enumerate() {
                let name = || format!("{path} {number}");
                self.readers.extend(StepReader::among(state).map(|reader| (name(), reader)));
                self.feeds.extend(state.clone().downcast().ok().map(|feed| (name(), feed)));
            }
            self.with_state
                .extend(binding.is_some_and(Binding::may_have_state).then(|| path.clone()));
            self.disabled.extend((!entry.is_enabled()).then_some(path));
        }
    }
}
