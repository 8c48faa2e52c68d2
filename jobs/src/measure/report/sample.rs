//! The frames that a profiler keeps: a random sample of all, and the slowest.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::Profiler;
use crate::measure::timeline::{Call, LoggedStep, RunSummary, Timeline, Topology, VertexInfo};

/// The sample holds fewer frames rather than more steps than this, which take some 55 MB.
const MOST_STEPS: usize = 1 << 19;

const SLOWEST: usize = 5;

/// One run, with all that is needed to play it again.
#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    pub(super) number: u64,
    pub(super) topology: Arc<Topology>,
    pub(super) summary: RunSummary,
    pub(super) steps: Vec<LoggedStep>,
    /// How many jobs the profiler had been told to leave out by then.
    pub(super) left_out: usize,
}

impl Frame {
    pub(super) fn calls(&self) -> impl Iterator<Item = (&VertexInfo, Call)> {
        self.steps.iter().filter_map(|step| Some((self.topology.info(step.vertex), step.call?)))
    }

    fn refill(&mut self, number: u64, timeline: &Timeline, left_out: usize) {
        (self.number, self.summary, self.left_out) = (number, timeline.summary, left_out);
        self.topology = Arc::clone(&timeline.run.topology);
        self.steps.clear();
        self.steps.reserve_exact(timeline.run.steps.len());
        let steps = timeline.run.steps.iter();
        self.steps.extend(steps.map(|step| LoggedStep { vertex: step.vertex, call: step.call }));
    }

    /// The sample is the frames with the lowest tickets. So each frame is as likely as any other
    /// to be in it, and no rhythm in the frames can fall in with it.
    fn ticket(number: u64) -> u64 {
        let mut hasher = DefaultHasher::new();
        number.hash(&mut hasher);
        hasher.finish()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Sample {
    /// In the order of their tickets.
    frames: Vec<(u64, Frame)>,
    /// The lowest ticket that has been dropped. No higher one may enter.
    bar: u64,
    /// The room for steps in `frames`.
    steps: usize,
    /// The frame that was dropped last, whose memory the next one takes.
    spare: Frame,
    /// The slowest first.
    pub(super) slowest: Vec<Frame>,
}

impl Default for Sample {
    fn default() -> Self {
        let (frames, spare, slowest) = Default::default();
        Self { frames, bar: u64::MAX, steps: 0, spare, slowest }
    }
}

impl Sample {
    pub(super) fn offer(&mut self, number: u64, timeline: &Timeline, left_out: usize) {
        let ticket = Frame::ticket(number);
        if ticket <= self.bar {
            let mut frame = std::mem::take(&mut self.spare);
            frame.refill(number, timeline, left_out);
            self.steps += frame.steps.capacity();
            self.frames.insert(self.frames.partition_point(|it| it.0 < ticket), (ticket, frame));
        }
        while self.is_too_large()
            && let Some((ticket, frame)) = self.frames.pop()
        {
            self.steps -= frame.steps.capacity();
            (self.bar, self.spare) = (ticket, frame);
        }

        let elapsed = timeline.summary.elapsed;
        let place = self.slowest.partition_point(|frame| frame.summary.elapsed >= elapsed);
        if place < SLOWEST {
            let is_full = self.slowest.len() == SLOWEST;
            let mut frame = self.slowest.pop_if(|_| is_full).unwrap_or_default();
            frame.refill(number, timeline, left_out);
            self.slowest.insert(place, frame);
        }
    }

    /// In the order in which they ran.
    pub(super) fn frames(&self) -> Vec<&Frame> {
        let mut frames: Vec<_> = self.frames.iter().map(|(_, frame)| frame).collect();
        frames.sort_unstable_by_key(|frame| frame.number);
        frames
    }

    fn is_too_large(&self) -> bool {
        self.frames.len() > Profiler::FRAMES || (self.steps > MOST_STEPS && self.frames.len() > 1)
    }
}
