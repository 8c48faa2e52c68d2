//! Compares another worker count with the present one, in short turns of each.
//!
//! Taking turns cancels drift. Mean times are compared, because what another program costs comes
//! as stalls that a median would miss. A trial ends as soon as its answer is clear, so a count
//! that is much worse gets only a few frames.

use frameweave_jobs::Random;

use super::history::{FrameKind, History};

/// Twice the workers must be faster by this exponent of two, which is 2%. Otherwise the cores are
/// better left to others.
const PRICE: f64 = 0.03;

/// A kind is compared once each count has had this many frames of it, besides its longest.
const LEAST_FRAMES: f64 = 2.0;
/// A trial with no clear answer ends after this many frames.
const ENOUGH_FRAMES: u32 = 240;
/// While rare frames could still change the answer, it goes on for up to this many.
const MOST_FRAMES: u32 = 960;
/// A standard error that more frames need not improve.
const PRECISE: f64 = 0.004;
/// A trial is lost once it has cost the time of this many frames.
const MOST_COST: f64 = 8.0;

pub(super) struct Trial {
    candidate: usize,
    /// The ratio of the times if all of a frame were shared evenly.
    ideal: f64,
    /// The candidate wins if its time over the present count's is less than this.
    to_beat: f64,
    /// For each kind, the present count's frames and the candidate's.
    times: [[Moments; 2]; FrameKind::COUNT],
    frames: u32,
    is_candidates_turn: bool,
    left_of_turn: usize,
    /// Turns vary in length, so that nothing periodic always falls to one count.
    random: Random,
}

pub(super) struct Outcome {
    pub(super) candidate: usize,
    pub(super) has_won: bool,
    /// As [`Trial::cost`], or 0 if that may be noise.
    pub(super) cost: f64,
}

/// The candidate's time over the present count's.
struct Estimate {
    /// The least and the most that it can be, as some kinds have not been compared yet.
    least: f64,
    most: f64,
    /// The standard error of both.
    error: f64,
    /// The number of frames that it rests on, of the count that has had fewer.
    frames: f64,
}

impl Trial {
    pub(super) fn new(present: usize, candidate: usize) -> Self {
        let ideal = present as f64 / candidate as f64;
        Self {
            candidate,
            ideal,
            to_beat: ideal.powf(PRICE),
            times: Default::default(),
            frames: 0,
            is_candidates_turn: false,
            left_of_turn: 3,
            random: Random::new(0, 0),
        }
    }

    /// The candidate, if the next frame is its turn.
    pub(super) fn next_workers(&self) -> Option<usize> {
        self.is_candidates_turn.then_some(self.candidate)
    }

    pub(super) fn add(&mut self, kind: FrameKind, seconds: f64) {
        self.times[kind.index()][usize::from(self.is_candidates_turn)].add(seconds);
        self.frames += 1;
        self.left_of_turn -= 1;
        if self.left_of_turn == 0 {
            self.is_candidates_turn = !self.is_candidates_turn;
            self.left_of_turn = 3 + self.random.below(3);
        }
    }

    /// `None` while the trial has to go on.
    pub(super) fn outcome(&self, history: &History) -> Option<Outcome> {
        let end = |has_won, cost| Some(Outcome { candidate: self.candidate, has_won, cost });
        let Estimate { least, most, error, frames } = self.estimate(history);
        // The answer is looked at after every frame, and at first the error is a rough guess.
        let doubt = error * (2.5 + 12.0 / frames);
        let is_enough = self.frames >= ENOUGH_FRAMES || (error < PRECISE && frames >= 12.0);
        if least - doubt > self.to_beat || self.cost() > MOST_COST {
            end(false, self.cost())
        } else if most + doubt < self.to_beat {
            end(true, 0.0)
        } else if (is_enough && most - least < PRECISE) || self.frames >= MOST_FRAMES {
            // Giving cores back gets some benefit of the doubt, and taking them gets none.
            let margin = if self.ideal > 1.0 { error - 2.0 * PRECISE } else { 2.0 * error };
            end(most + margin < self.to_beat, 0.0)
        } else {
            None
        }
    }

    /// The time that the candidate has added, in average frames.
    pub(super) fn cost(&self) -> f64 {
        let (mut added, mut total, mut frames) = (0.0, 0.0, 0.0);
        for [present, candidate] in self.times.iter().filter(|[present, _]| present.count > 0.0) {
            added += (candidate.mean - present.mean) * candidate.count;
            total += present.mean * (present.count + candidate.count);
            frames += present.count + candidate.count;
        }
        if frames > 0.0 { added * frames / total } else { 0.0 }
    }

    fn estimate(&self, history: &History) -> Estimate {
        let (mut covered, mut ratio, mut variance, mut frames) = (0.0, 0.0, 0.0, 0.0);
        for ([present, candidate], share) in self.times.iter().zip(history.shares()) {
            let fewer = present.count.min(candidate.count);
            if fewer >= LEAST_FRAMES {
                let weight = share / present.mean;
                covered += share;
                ratio += weight * candidate.mean;
                variance += weight * weight * (present.error_squared() + candidate.error_squared());
                frames += share * fewer;
            }
        }
        let rest = 1.0 - covered;
        Estimate {
            least: ratio + rest * self.ideal.min(1.0),
            most: ratio + rest * self.ideal.max(1.0),
            error: variance.sqrt(),
            frames: if covered > 0.0 { frames / covered } else { LEAST_FRAMES },
        }
    }
}

/// A running mean and variance, by Welford's method. The longest time is left out, so that one
/// stall decides nothing.
#[derive(Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
    longest: Option<f64>,
}

impl Moments {
    fn add(&mut self, seconds: f64) {
        let Some(longest) = self.longest.replace(seconds) else { return };
        self.longest = Some(longest.max(seconds));
        let value = longest.min(seconds);
        let off = value - self.mean;
        self.count += 1.0;
        self.mean += off / self.count;
        self.squares += off * (value - self.mean);
    }

    /// The variance of the mean.
    fn error_squared(&self) -> f64 {
        self.squares / (self.count * (self.count - 1.0))
    }
}
