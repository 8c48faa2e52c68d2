//! Choosing the frame whose timeline is shown.

use std::time::{Duration, Instant};

use crate::Director;
use crate::profile::{Detail, Timeline};
use crate::schedule::{Resources, list_resources};

/// How long each timeline stays on screen. A new one in every frame would be unreadable.
const SHOWN_FOR: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Sampler {
    /// The timeline on screen, and when it was taken.
    sample: Option<(Timeline, Instant)>,
    /// The detail level that the app had set before sampling raised it. `stop` restores it.
    app_detail: Option<Detail>,
    /// The pointer is over the timeline, so the sample is not replaced.
    pub(super) is_hovered: bool,
}

impl Sampler {
    pub(super) fn timeline(&self) -> Option<&Timeline> {
        self.sample.as_ref().map(|(timeline, _)| timeline)
    }

    /// Asks for the next frame's timeline, and keeps the last frame's if a new one is due.
    pub(super) fn sample(&mut self, resources: &mut Resources) {
        if resources.get_mut::<Timeline>().is_err() {
            resources.insert(Timeline::new(Detail::Calls));
            list_resources(resources);
        }
        let (was_paused, is_paused) =
            (resources.mode.paused, resources.built_in::<Director>().is_paused());
        let timeline = resources.built_in::<Timeline>();
        if timeline.detail() != Detail::Chunks || self.app_detail.is_none() {
            self.app_detail = Some(timeline.detail());
            return timeline.set_detail(Detail::Chunks);
        }
        // Paused frames are not sampled. A pause shows the last frame that did all its work: the
        // one before the pause, or the latest single step.
        let is_due = self.sample.as_ref().is_none_or(|(_, taken)| {
            !was_paused && (is_paused || !self.is_hovered && taken.elapsed() >= SHOWN_FOR)
        });
        if is_due {
            self.sample = Some((timeline.clone(), Instant::now()));
        }
    }

    /// Restores the app's own detail level, so that frames stop paying to record each chunk.
    pub(super) fn stop(&mut self, resources: &mut Resources) {
        if let (Some(detail), Ok(timeline)) = (self.app_detail.take(), resources.get_mut()) {
            Timeline::set_detail(timeline, detail);
        }
    }
}
