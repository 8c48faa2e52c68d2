//! Finds and follows the best worker count, from frame times alone.
//!
//! The [`Controller`] reads no clock and owns no thread: the engine tells it each frame's time, and
//! limits the pool to the count that it answers. Now and then it holds a `trial`, which alternates
//! another count with the present one. A `search` in each direction says which count to try and
//! when, and `shift` brings that forward when frames become heavier or lighter.

#![allow(clippy::disallowed_methods, reason = "the worker count never reaches the state")]

mod history;
mod search;
mod shift;
#[cfg(test)]
mod tests;
mod trial;

use std::time::Duration;

pub(crate) use history::FrameKind;
use history::History;
use search::{Direction, Search};
use shift::{Shift, ShiftDetector};
use trial::{Outcome, Trial};

pub(crate) struct Controller {
    most: usize,
    /// The count outside trials.
    count: usize,
    history: History,
    detectors: [ShiftDetector; FrameKind::COUNT],
    /// If both are due, the first goes first.
    searches: [Search; 2],
    /// A trial is always of the first search.
    trial: Option<Trial>,
}

impl Controller {
    /// Starts with all `most` workers, since too many cost less than too few.
    pub(crate) fn new(most: usize) -> Self {
        Self {
            most,
            count: most,
            history: History::default(),
            detectors: Default::default(),
            searches: [Direction::Fewer, Direction::More].map(Search::new),
            trial: None,
        }
    }

    /// The count for the next frame.
    pub(crate) fn workers(&self) -> usize {
        self.trial.as_ref().and_then(Trial::next_workers).unwrap_or(self.count)
    }

    /// Takes the time of a frame that ran on [`workers`](Self::workers).
    pub(crate) fn add(&mut self, kind: FrameKind, time: Duration) {
        let seconds = time.max(Duration::from_micros(1)).as_secs_f64();
        let is_back = self.history.add(kind, seconds);
        let mut shift = is_back.then(|| Shift::between(self.history.mean(), seconds)).flatten();
        if self.workers() == self.count {
            shift = self.detectors[kind.index()].add(seconds).or(shift);
        }
        if let Some(shift) = shift {
            self.start_over(shift);
        } else if let Some(trial) = &mut self.trial {
            trial.add(kind, seconds);
            if let Some(outcome) = trial.outcome(&self.history) {
                self.end_trial(outcome);
            }
        } else {
            self.searches.iter_mut().for_each(|search| search.count_frame(seconds));
            self.begin_trial_if_due();
        }
    }

    fn begin_trial_if_due(&mut self) {
        let due = |index: usize| Some((index, self.searches[index].due(self.count, self.most)?));
        if let Some((index, candidate)) = due(0).or_else(|| due(1)) {
            self.searches.swap(0, index);
            self.trial = Some(Trial::new(self.count, candidate));
        }
    }

    fn end_trial(&mut self, Outcome { candidate, has_won, cost }: Outcome) {
        self.trial = None;
        let [search, opposite] = &mut self.searches;
        if has_won {
            search.note_win();
            opposite.note_opposite_win();
            self.count = candidate;
            self.detectors = Default::default();
        } else {
            search.note_loss(self.count, self.most);
            search.charge(cost, self.history.mean());
        }
    }

    /// Drops what is known of the old frames, and tries the likelier direction first.
    fn start_over(&mut self, shift: Shift) {
        if let Some(trial) = self.trial.take() {
            self.searches[0].charge(trial.cost(), self.history.mean());
        }
        self.detectors = Default::default();
        self.searches.iter_mut().for_each(|search| search.note_shift(shift));
        if (self.searches[0].direction() == Direction::More) != (shift == Shift::Heavier) {
            self.searches.swap(0, 1);
        }
    }
}
