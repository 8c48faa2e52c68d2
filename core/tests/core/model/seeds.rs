//! Running a test on many seeds, and counting what they reached.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use frameweave::prelude::*;
use proptest::prelude::{Strategy, proptest};
use proptest::test_runner::{Config, RngSeed};

const LARGE_EVERY: u64 = 16;

/// How often each case came up. A test checks these, so that it cannot pass by reaching nothing.
#[derive(Debug, Default)]
pub(super) struct Counts(BTreeMap<&'static str, usize>);

impl Counts {
    pub(super) fn add(&mut self, name: &'static str, count: impl Into<usize>) {
        *self.0.entry(name).or_default() += count.into();
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, &count)| self.add(name, count));
    }

    pub(super) fn add_frame(&mut self, outcome: &Result<Status>) {
        self.add("frames", true);
        self.add("whole frames", matches!(outcome, Ok(Status::Running)));
        self.add("failed frames", outcome.is_err());
    }

    pub(super) fn get(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }

    #[track_caller]
    pub(super) fn assert_reached(&self, names: &[&str]) {
        let missed: Vec<_> = names.iter().filter(|name| self.get(name) == 0).collect();
        assert!(missed.is_empty(), "too tame to judge: no seed reached {missed:?}");
    }
}

/// Runs `test` on each seed, and returns the sums of its counts, unless one seed was asked for.
pub(super) fn for_each_seed(cases: u32, test: impl Fn(u64, &mut Counts)) -> Option<Counts> {
    if let Ok(seed) = std::env::var("MODEL_SEED") {
        test(seed.parse().expect("MODEL_SEED is a whole number"), &mut Counts::default());
        return None;
    }
    let config = Config { cases, rng_seed: RngSeed::Fixed(7), ..Config::default() };
    // The last digit, in base `LARGE_EVERY`, counts up. So even a short run has one large seed.
    let (counts, index) = (RefCell::default(), Cell::new(0));
    let seed = |high| high * LARGE_EVERY + index.get() % LARGE_EVERY;
    let seeds = (0..u64::MAX / LARGE_EVERY).prop_map(seed);
    proptest!(Config { failure_persistence: None, ..config }, |(seed in seeds.no_shrink())| {
        test(seed, &mut counts.borrow_mut());
        // It counts only after a success, since proptest makes a seed again to print it.
        index.set(index.get() + 1);
    });
    println!("{:?}", counts.borrow());
    Some(counts.into_inner())
}

/// Whether this seed's scenes hold a [crowd](super::crowd). Few do, since they are slow.
pub(super) fn is_large(seed: u64) -> bool {
    seed.is_multiple_of(LARGE_EVERY)
}
