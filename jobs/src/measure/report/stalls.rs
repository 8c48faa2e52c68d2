//! Tells a job's stalls from its work, by comparing each call with the job's other calls.
//!
//! One stalled chunk lengthens the critical path by all its time, and so would get a wide job the
//! blame. But work that comes in bursts, as in a fixed step that only some frames have, is real.
//! So there are just three kinds of stall, which [`Kind`] lists.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use indexmap::IndexMap;

use super::sample::Frame;
use super::{Stall, percentile, ratio};
use crate::measure::absence::RESOLUTION;
use crate::measure::clock::Nanos;
use crate::measure::timeline::Cost;

/// A shorter delay is no stall.
const LEAST_STALL: Nanos = 100_000;

/// A stall makes its part of a call over this many times longer than expected.
const FACTOR: Nanos = 3;

/// What is usual for a job is read at this percentile, so it may stall in over half of its calls.
const USUAL: usize = 33;

/// A job's width is unknown if other threads may be behind this share of its serial time.
const UNKNOWN_SHARE: f64 = 0.25;

#[derive(Clone, Copy)]
enum Kind {
    /// One chunk took far longer, beside the others, than the job's longest usually does.
    Chunk,
    /// The thread did not run, in a job that does not usually block.
    Absence,
    /// The serial part took far longer than in all but a few frames.
    Spike,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Chunk, Self::Absence, Self::Spike];

    fn words(self) -> &'static str {
        match self {
            Self::Chunk => "one chunk took far longer than usual",
            Self::Absence => "its thread was not running",
            Self::Spike => "a rare spike in its serial part",
        }
    }
}

/// A call without its stalls.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steady {
    pub(super) cost: Cost,
    /// The part of the serial time that may be wide after all.
    pub(super) unknown: Nanos,
    /// The time that was taken out, for each kind of stall.
    lost: [Nanos; Kind::ALL.len()],
}

/// What is usual for the calls of one job.
#[derive(Clone, Copy, Default)]
struct Habit {
    longest_chunk: Nanos,
    /// The longest chunks over all the others.
    unevenness: f64,
    /// The serial time that only a few calls exceed.
    serial_ceiling: Nanos,
    blocks: bool,
    is_helped: bool,
}

impl Habit {
    /// What happens in no more than `few` calls is not a habit.
    fn of(calls: &[Cost], few: usize) -> Self {
        let wide = || calls.iter().filter(|cost| cost.wide > 0);
        let unevenness = wide().map(|cost| ratio(cost.longest, cost.wide - cost.longest));
        let long = || calls.iter().filter(|cost| cost.serial >= 2 * RESOLUTION);
        // A call with next to nothing to do says nothing of whether the job blocks.
        let busy = calls.iter().filter(|cost| cost.work() >= 2 * RESOLUTION);
        let absent = busy.map(|cost| ratio(cost.absent, cost.serial.max(2 * RESOLUTION)));
        let absent = percentile(absent, USUAL);
        let helped = long().map(|cost| cost.helped.min(cost.serial)).sum();
        let is_often_long = long().count() > few;
        let mut habit = Self {
            longest_chunk: percentile(wide().map(|cost| cost.longest), USUAL).unwrap_or(0),
            unevenness: percentile(unevenness, USUAL).unwrap_or(0.0),
            serial_ceiling: Nanos::MAX,
            blocks: is_often_long && absent.is_some_and(|share| share >= UNKNOWN_SHARE),
            is_helped: is_often_long
                && ratio(helped, long().map(|cost| cost.serial).sum()) >= UNKNOWN_SHARE,
        };
        let mut serial: Vec<_> = calls.iter().map(|&it| habit.steady(it).cost.serial).collect();
        serial.sort_unstable_by_key(|&time| Reverse(time));
        habit.serial_ceiling = serial.get(few).copied().unwrap_or(0);
        habit
    }

    fn steady(&self, mut cost: Cost) -> Steady {
        let excess = |time: Nanos, expected: Nanos| {
            let is_stall = time > expected.saturating_mul(FACTOR).saturating_add(LEAST_STALL);
            if is_stall { time - expected } else { 0 }
        };
        let in_proportion = ((cost.wide - cost.longest) as f64 * self.unevenness) as Nanos;
        let chunk = excess(cost.longest, in_proportion.max(self.longest_chunk));
        cost.longest -= chunk;
        cost.wide -= chunk;

        // With no pool, an absence may have fallen in a chunk.
        let absent = cost.absent.saturating_sub(chunk).min(cost.serial);
        let absence = if self.blocks { 0 } else { excess(absent, 0) };
        cost.serial -= absence;
        let spike = excess(cost.serial, self.serial_ceiling);
        cost.serial -= spike;

        let signs = [(self.blocks, absent), (self.is_helped, cost.helped)];
        let unknown = signs.iter().map(|&(counts, time)| if counts { time } else { 0 }).sum();
        Steady { cost, unknown: cost.serial.min(unknown), lost: [chunk, absence, spike] }
    }
}

/// The habits of each job in the sample.
pub(super) struct Habits<'a>(HashMap<&'a str, Habit>);

impl<'a> Habits<'a> {
    pub(super) fn of(frames: &[&'a Frame]) -> Self {
        let mut calls = HashMap::<_, Vec<_>>::new();
        for (info, call) in frames.iter().flat_map(|it| it.calls()).filter(|it| !it.0.waits) {
            calls.entry(&*info.path).or_default().push(call.cost);
        }
        // The first two frames, in which memory grows, and one in 250. A short run has no few.
        let few = (2 + frames.len() / 250).min(frames.len() / 6);
        Self(calls.into_iter().map(|(path, calls)| (path, Habit::of(&calls, few))).collect())
    }

    pub(super) fn steady(&self, path: &str, cost: Cost) -> Steady {
        self.0.get(path).map_or_else(Steady::default, |habit| habit.steady(cost))
    }

    pub(super) fn is_width_unknown(&self, path: &str) -> bool {
        self.0.get(path).is_some_and(|habit| habit.blocks || habit.is_helped)
    }

    /// The stalls in `sample`, counted as if it were all `frames`.
    pub(super) fn stalls(&self, sample: &[&Frame], frames: usize) -> Vec<Stall> {
        #[derive(Default)]
        struct Tally {
            lost: [Nanos; Kind::ALL.len()],
            frames: usize,
            latest_frame: u64,
        }
        let mut jobs = IndexMap::<&str, Tally>::new();
        for frame in sample {
            for (info, call) in frame.calls() {
                let lost = self.steady(&info.path, call.cost).lost;
                if lost.iter().any(|&time| time > 0) {
                    let job = jobs.entry(&info.path).or_default();
                    job.lost.iter_mut().zip(lost).for_each(|(sum, time)| *sum += time);
                    job.frames += usize::from(job.latest_frame != frame.number);
                    job.latest_frame = frame.number;
                }
            }
        }
        jobs.sort_by_cached_key(|_, job| Reverse(job.lost.iter().sum::<Nanos>()));
        let stall = |(path, job): (&str, Tally)| {
            let kind = Kind::ALL.into_iter().max_by_key(|&kind| job.lost[kind as usize]);
            Stall {
                path: path.to_owned(),
                frames: (job.frames as u64 * frames as u64 / sample.len() as u64) as usize,
                lost: Duration::from_nanos(job.lost.iter().sum::<Nanos>() / job.frames as Nanos),
                cause: kind.map_or("", Kind::words).to_owned(),
            }
        };
        jobs.into_iter().map(stall).collect()
    }
}
