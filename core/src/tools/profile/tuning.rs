//! The timings of a sweep over worker counts, and the count that they recommend.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};

/// A worker count that is at most this much slower than the best is treated as equally good.
const TOLERANCE_PERCENT: u32 = 5;

/// The result of a [`Tuner`](super::Tuner) or of [`Bench::tune`](super::Bench::tune). `Display`
/// lays it out for people, and it serializes with the keys of `frameweave tune --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The fewest workers within 5% of the best count. Never 0.
    pub recommended: usize,
    /// Why that count is recommended, as a sentence or two for people.
    pub reason: String,
    /// Serial mode, and then each count in rising order.
    pub trials: Vec<Trial>,
}

/// The frame time with one worker count. Each round gives its median frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// 0 in serial mode.
    pub workers: usize,
    /// The middle round.
    pub median: Duration,
    /// The fastest round.
    pub fastest: Duration,
    /// The slowest round.
    pub slowest: Duration,
}

impl Trial {
    /// The gap between the fastest round and the slowest, as a share of the median.
    pub fn spread(&self) -> f64 {
        share(self.slowest - self.fastest, self.median)
    }

    fn is_as_good_as(&self, other: &Self) -> bool {
        self.median * 100 <= other.median * (100 + TOLERANCE_PERCENT)
    }

    /// Sums up rounds, each given by its median frame. There must be at least one.
    pub(super) fn of_rounds(workers: usize, mut rounds: Vec<Duration>) -> Self {
        let median = median(&mut rounds);
        Self { workers, median, fastest: rounds[0], slowest: rounds[rounds.len() - 1] }
    }
}

impl Serialize for Trial {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut trial = serializer.serialize_struct("Trial", 5)?;
        trial.serialize_field("workers", &self.workers)?;
        trial.serialize_field("median_ms", &milliseconds(self.median))?;
        trial.serialize_field("fastest_ms", &milliseconds(self.fastest))?;
        trial.serialize_field("slowest_ms", &milliseconds(self.slowest))?;
        trial.serialize_field("spread", &self.spread())?;
        trial.end()
    }
}

impl Tuning {
    /// Picks the count to recommend. `trials` must hold serial mode, then at least one count.
    pub(super) fn from_trials(trials: Vec<Trial>) -> Self {
        let (serial, pools) = (&trials[0], &trials[1..]);
        let best = pools.iter().min_by_key(|trial| trial.median).unwrap_or(serial);
        let chosen = pools.iter().find(|trial| trial.is_as_good_as(best)).unwrap_or(best);

        let time = milliseconds(chosen.median);
        let mut reason = if chosen == best {
            format!("It is the fastest count tried, at {time:.3} ms a frame")
        } else {
            let behind = 100.0 * share(chosen.median - best.median, best.median);
            format!("At {time:.3} ms a frame it is only {behind:.1}% behind {}", mode(best.workers))
        };
        if chosen != &pools[0] {
            reason +=
                &format!(", and each smaller count is over {TOLERANCE_PERCENT}% off the best");
        }
        reason += ".";
        if serial.is_as_good_as(chosen) {
            reason += " Serial mode does as well: this frame gains nothing from workers.";
        }
        let spread = 100.0 * chosen.spread().max(best.spread());
        if spread > TOLERANCE_PERCENT.into() {
            reason += &format!(" Rounds differ by {spread:.0}%, so close counts may swap places.");
        }
        Self { recommended: chosen.workers, reason, trials }
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "mode         median ms  fastest ms  slowest ms  spread")?;
        for trial in &self.trials {
            let [median, fastest, slowest] =
                [trial.median, trial.fastest, trial.slowest].map(milliseconds);
            let (mode, spread) = (mode(trial.workers), trial.spread() * 100.0);
            writeln!(f, "{mode:<12}{median:>10.3}{fastest:>12.3}{slowest:>12.3}{spread:>7.1}%")?;
        }
        writeln!(f, "\nRecommended workers: {}. {}", self.recommended, self.reason)
    }
}

fn share(part: Duration, whole: Duration) -> f64 {
    part.div_duration_f64(whole.max(Duration::from_nanos(1)))
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// A worker count in words. 0 is serial mode.
pub(super) fn mode(workers: usize) -> String {
    match workers {
        0 => "serial".into(),
        1 => "1 worker".into(),
        _ => format!("{workers} workers"),
    }
}

/// Sorts `times` and returns their median.
pub(super) fn median(times: &mut [Duration]) -> Duration {
    times.sort_unstable();
    times[(times.len() - 1) / 2]
}
