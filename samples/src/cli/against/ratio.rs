//! The ratio of two builds' times, with a confidence interval from a paired t-test.
//!
//! The test is on the logarithm of each round's ratio. Whatever slows both runs of a round cancels,
//! and swapping the builds gives exactly the inverse.

use serde::Serialize;

pub(super) const CONFIDENCE: f64 = 0.95;

/// The 97.5th percentile of Student's t, for 1 to 10 degrees of freedom.
const STUDENT: [f64; 10] =
    [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622, 2.2281];

/// This build's time over the other's, so that less than 1 is faster.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Ratio {
    /// The geometric mean over the rounds.
    pub(super) ratio: f64,
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Faster,
    Slower,
    /// The interval holds 1.
    Noise,
}

impl Ratio {
    /// Each round is this build's time and the other's, both positive. It takes at least two.
    pub(super) fn of(rounds: &[[f64; 2]]) -> Self {
        let count = rounds.len() as f64;
        let logs = rounds.iter().map(|[this, other]| this.ln() - other.ln());
        let mean = logs.clone().sum::<f64>() / count;
        let variance = logs.map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = student(rounds.len() - 1) * (variance / count).sqrt();
        let [ratio, low, high] = [mean, mean - margin, mean + margin].map(f64::exp);
        let verdict = match () {
            () if high < 1.0 => Verdict::Faster,
            () if low > 1.0 => Verdict::Slower,
            () => Verdict::Noise,
        };
        Self { ratio, low, high, verdict }
    }
}

/// The 97.5th percentile of Student's t. Past the table, it is the Cornish-Fisher expansion.
fn student(freedom: usize) -> f64 {
    let x = 1.0 / freedom as f64;
    let expansion = 1.95996 + x * (2.37227 + x * (2.8225 + x * (2.5558 + x * 1.5895)));
    STUDENT.get(freedom - 1).copied().unwrap_or(expansion)
}

#[cfg(test)]
mod tests {
    use frameweave::Random;

    use super::*;

    fn assert_near(found: f64, expected: f64) {
        assert!((found / expected - 1.0).abs() < 1e-4, "{found}, not {expected}");
    }

    #[test]
    fn the_percentiles_enclose_95_percent_of_students_density() {
        // With t = tan(angle) * sqrt(freedom), the density is cos(angle) ^ (freedom - 1).
        for freedom in (1..=40).chain([100, 999]) {
            let area = |end: f64| {
                let angles = (0..10_000).map(|step| end * (f64::from(step) + 0.5) / 1e4);
                end * angles.map(|angle| angle.cos().powi(freedom as i32 - 1)).sum::<f64>()
            };
            let end = (student(freedom) / (freedom as f64).sqrt()).atan();
            assert_near(area(end) / area(std::f64::consts::FRAC_PI_2), CONFIDENCE);
        }
    }

    #[test]
    fn students_sleep_data_gives_the_textbook_interval() {
        let differences = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4];
        let Ratio { ratio, low, high, verdict } =
            Ratio::of(&differences.map(|it| [f64::exp(it), 1.0]));
        assert_near(ratio.ln(), 1.58);
        assert_near(low.ln(), 0.700_11);
        assert_near(high.ln(), 2.459_89);
        assert_eq!(verdict, Verdict::Slower);
    }

    #[test]
    fn a_machine_that_slows_both_builds_does_not_widen_the_interval() {
        let found = Ratio::of(&[1.0, 3.0, 2.0, 50.0].map(|slowness| [0.9 * slowness, slowness]));
        [found.ratio, found.low, found.high].into_iter().for_each(|it| assert_near(it, 0.9));
        assert_eq!(found.verdict, Verdict::Faster);
    }

    #[test]
    fn equal_times_and_differences_that_cancel_are_noise() {
        assert_eq!(Ratio::of(&[[2.0, 2.0]; 3]).verdict, Verdict::Noise);
        let found = Ratio::of(&[[2.0, 1.0], [1.0, 2.0]]);
        assert_near(found.high, 2_f64.powf(12.7062));
        assert_eq!((found.ratio, found.verdict), (1.0, Verdict::Noise));
    }

    #[test]
    fn nineteen_intervals_in_twenty_hold_the_planted_ratio() {
        let mut random = Random::new(1, 0);
        let mut noise = || (0..6).map(|_| f64::from(random.range(-0.1..0.1))).sum::<f64>().exp();
        for rounds in [3, 10, 40] {
            let holds = (0..4000).filter(|_| {
                let times: Vec<_> = (0..rounds).map(|_| [1.03 * noise(), noise()]).collect();
                let Ratio { low, high, .. } = Ratio::of(&times);
                (low..high).contains(&1.03)
            });
            let holds = holds.count();
            assert!((3750..3850).contains(&holds), "{holds} of 4000 with {rounds} rounds");
        }
    }
}
