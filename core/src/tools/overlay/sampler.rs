//! Choosing the frame whose timeline is shown.

use std::time::{Duration, Instant};

use crate::Director;
use crate::profile::{Detail, Timeline};
use crate::schedule::{Resources, list_resources};

/// A new timeline in every frame would be a blur.
const SHOWN_FOR: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Sampler {
    /// With the time at which it was taken.
    sample: Option<(Timeline, Instant)>,
    /// While sampling, the detail that the app had asked for itself.
    own_detail: Option<Detail>,
    /// The sample is being looked at.
    pub(super) is_held: bool,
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
        if timeline.detail() != Detail::Chunks || self.own_detail.is_none() {
            self.own_detail = Some(timeline.detail());
            return timeline.set_detail(Detail::Chunks);
        }
        // In a pause, the last frame that did its whole work stays: the one before it, or a step.
        let is_due = self.sample.as_ref().is_none_or(|(_, taken)| {
            !was_paused && (is_paused || !self.is_held && taken.elapsed() >= SHOWN_FOR)
        });
        if is_due {
            self.sample = Some((timeline.clone(), Instant::now()));
        }
    }

    /// Spares the frames the cost of noting each chunk.
    pub(super) fn stop(&mut self, resources: &mut Resources) {
        if let (Some(detail), Ok(timeline)) = (self.own_detail.take(), resources.get_mut()) {
            Timeline::set_detail(timeline, detail);
        }
    }
}
