//! The timelines of the latest frames, as many as fit in a given amount of memory.

use std::collections::VecDeque;

use frameweave_jobs::{Detail, Timeline};

pub(super) struct RecentFrames {
    detail: Detail,
    /// The oldest first.
    timelines: VecDeque<Timeline>,
    bytes: usize,
    most_bytes: usize,
    count: u64,
}

impl RecentFrames {
    /// It goes past `most_bytes` by one frame at most, and always holds the latest.
    pub(super) fn new(detail: Detail, most_bytes: usize) -> Self {
        Self { detail, timelines: VecDeque::new(), bytes: 0, most_bytes, count: 0 }
    }

    pub(super) fn detail(&self) -> Detail {
        self.detail
    }

    /// How many frames it has been given, including those that it no longer holds.
    pub(super) fn count(&self) -> u64 {
        self.count
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &Timeline> {
        self.timelines.iter()
    }

    /// Has `fill` write the next frame. Once full, it reuses the oldest frame's memory.
    pub(super) fn add(&mut self, fill: impl FnOnce(&mut Timeline)) {
        let mut reused = None;
        while self.bytes >= self.most_bytes
            && let Some(oldest) = self.timelines.pop_front()
        {
            self.bytes -= oldest.bytes();
            reused = Some(oldest);
        }
        let mut timeline = reused.unwrap_or_else(|| Timeline::new(self.detail));
        fill(&mut timeline);
        self.bytes += timeline.bytes();
        self.timelines.push_back(timeline);
        self.count += 1;
    }
}

#[cfg(test)]
mod tests {
    use frameweave_jobs::{Graph, Job, Place, Plan, Workers};

    use super::*;

    #[test]
    fn only_the_latest_frames_that_fit_are_kept() {
        let chunks = |count: &usize, run: &frameweave_jobs::Run<'_>| {
            run.workers().for_each(0..*count, 1, |_, _| {});
        };
        let mut plan = Plan::new();
        plan.insert(Place::End(""), Job::new("growing", chunks)).unwrap();
        let (mut graph, mut frames) =
            (Graph::new(&plan), RecentFrames::new(Detail::Chunks, 50_000));
        graph.set_detail(frames.detail());
        for count in 2..500 {
            graph.run(Workers::SERIAL, &count).unwrap();
            frames.add(|timeline| graph.read_timeline(timeline));
            assert!(
                frames.iter().take(frames.iter().len() - 1).map(Timeline::bytes).sum::<usize>()
                    < 50_000
            );
        }
        let kept = frames.iter().len();
        assert!(frames.iter().map(|it| it.chunks().count()).eq(500 - kept..500));
        assert!(frames.count() == 498 && kept > 1);
    }
}
