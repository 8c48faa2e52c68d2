//! Which count to try next in one direction, and when.
//!
//! A win lengthens the stride and a loss shortens it. Once the shortest has lost, the search rests,
//! each time for twice as long. It also waits until a lost trial is a small part of the time since.

use super::shift::Shift;

/// The factors between the present count and the one to try. The last reaches the whole pool.
const STRIDES: [f64; 4] = [1.125, 4.0 / 3.0, 2.0, f64::INFINITY];

/// The frames before the first trial, while buffers grow and caches fill.
const WARM_UP: f64 = 20.0;
const FIRST_REST: f64 = 120.0;

/// A lost trial is followed by this many frames for each frame's worth of time that it cost.
const REPAYMENT: f64 = 300.0;
/// After a shift, this share of that wait is left.
const LEFT_AFTER_SHIFT: f64 = 0.2;
/// A stall that falls in a trial must not end the search for good.
const MOST_COST: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Fewer,
    More,
}

impl Direction {
    /// The stride to start with, and the longest. Too few workers make a frame late, so that
    /// direction is the more careful. Doubling finds the gain of four equal jobs on two workers.
    fn strides(self) -> (usize, usize) {
        match self {
            Self::Fewer => (1, 2),
            Self::More => (2, 3),
        }
    }

    /// Nothing in the frame times shows that another program has left, so `More` looks more often.
    fn longest_rest(self) -> f64 {
        match self {
            Self::Fewer => 3600.0,
            Self::More => 480.0,
        }
    }
}

pub(super) struct Search {
    direction: Direction,
    /// An index into `STRIDES`.
    stride: usize,
    /// The frames left of this rest, and the length of the next.
    rest: f64,
    next_rest: f64,
    /// The frames until the last trial is paid for, and the part of them that outlasts a shift.
    debt: f64,
    firm_debt: f64,
    /// The seconds of a frame when that trial ended. Longer frames pay sooner.
    frame_seconds: f64,
}

impl Search {
    pub(super) fn new(direction: Direction) -> Self {
        Self {
            direction,
            stride: direction.strides().0,
            rest: WARM_UP,
            next_rest: FIRST_REST,
            debt: 0.0,
            firm_debt: 0.0,
            frame_seconds: f64::INFINITY,
        }
    }

    pub(super) fn direction(&self) -> Direction {
        self.direction
    }

    pub(super) fn count_frame(&mut self, seconds: f64) {
        self.rest -= 1.0;
        self.debt -= 1.0;
        self.firm_debt -= (seconds / self.frame_seconds).max(1.0);
    }

    /// The count to try now, if any.
    pub(super) fn due(&self, count: usize, most: usize) -> Option<usize> {
        let is_due = self.rest.max(self.debt).max(self.firm_debt) <= 0.0;
        is_due.then(|| self.candidate(self.stride, count, most)).filter(|&other| other != count)
    }

    pub(super) fn note_win(&mut self) {
        self.stride = (self.stride + 1).min(self.direction.strides().1);
        self.next_rest = FIRST_REST;
    }

    /// The count has moved the other way, and may have gone a little too far.
    pub(super) fn note_opposite_win(&mut self) {
        (self.stride, self.rest, self.next_rest) = (1, FIRST_REST, FIRST_REST);
    }

    pub(super) fn note_loss(&mut self, count: usize, most: usize) {
        let loser = self.candidate(self.stride, count, most);
        match (0..self.stride).rfind(|&stride| self.candidate(stride, count, most) != loser) {
            Some(shorter) => self.stride = shorter,
            None => {
                (self.stride, self.rest) = (self.direction.strides().0, self.next_rest);
                self.next_rest = (2.0 * self.next_rest).min(self.direction.longest_rest());
            }
        }
    }

    /// Notes that a trial cost the time of `frames` frames, which take `frame_seconds` each.
    pub(super) fn charge(&mut self, frames: f64, frame_seconds: f64) {
        self.debt = REPAYMENT * frames.clamp(0.0, MOST_COST);
        (self.firm_debt, self.frame_seconds) = (self.debt * LEFT_AFTER_SHIFT, frame_seconds);
    }

    pub(super) fn note_shift(&mut self, shift: Shift) {
        let (first, longest) = self.direction.strides();
        let is_urgent = self.direction == Direction::More && shift == Shift::Heavier;
        self.stride = if is_urgent { longest } else { first };
        (self.rest, self.next_rest, self.debt) = (0.0, FIRST_REST, 0.0);
    }

    fn candidate(&self, stride: usize, count: usize, most: usize) -> usize {
        let other = match self.direction {
            Direction::Fewer => ((count as f64 / STRIDES[stride]).round() as usize).min(count - 1),
            Direction::More => ((count as f64 * STRIDES[stride]).round() as usize).max(count + 1),
        };
        other.clamp(1, most)
    }
}
