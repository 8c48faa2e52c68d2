//! Predictions for planted machines.

use super::*;

/// One thread sweeps a megabyte in a millisecond, and each of four takes 1.6 times as long.
const CONTENDED: Machine =
    Machine { cores: 4, bandwidth_of_one: 1e9, bandwidth_of_all: 2.5e9, ..Machine::IDEAL };

#[test]
fn jobs_that_overlap_share_the_cores() {
    let beside = ["one", "other"].map(|name| wide(name, 0, vec![1; 64]).reads(A));
    let report = report(beside.into_iter().chain([serial("after", 32).writes(A)]));
    assert_at_best(&report, |cores| 160.0 / (32.0 + 128.0 / cores));
}

#[test]
fn a_long_serial_job_runs_beside_a_chain_of_wide_ones() {
    let chain = ["one", "other"].map(|name| wide(name, 0, vec![1; 64]).writes(A));
    let report = report(chain.into_iter().chain([serial("submit", 32).pinned()]));
    assert_at_best(&report, |cores| 160.0 / (160.0 / cores).max(32.0));
}

#[test]
fn waking_and_claiming_are_paid_for() {
    let machine = Machine { wake: ms(3), pass: ms(5), claim: ms(1), ..Machine::IDEAL };
    let report = profile([wide("move", 0, vec![2; 128])], 3).report_on(machine, 0);
    // The run goes to a worker and comes back, and the other workers wake in a tree.
    let waking = |cores: f64| 3.0 * (2.0 + cores.log2() * (1.0 - 1.0 / cores));
    assert_at_best(&report, |cores| 256.0 / (waking(cores) + 5.0 + (256.0 + 128.0) / cores));
}

#[test]
fn memory_bandwidth_gives_the_range() {
    let profiler = profile([wide("move", 0, vec![1; 1000])], 3);
    let free = profiler.report_on(Machine::IDEAL, 0).prediction;
    for (megabytes, share) in [(0, 0.0), (250, 0.25), (5000, 0.5)] {
        let report = profiler.report_on(CONTENDED, megabytes * 1_000_000);
        for (found, free) in report.prediction.iter().zip(&free) {
            let extra = |cores: usize| 0.2 * (cores - 1) as f64;
            assert_near(found.high, found.cores as f64);
            assert_near(found.speedup, free.speedup / (1.0 + share * extra(found.cores.min(4))));
            assert_near(found.low, free.speedup / (1.0 + extra(found.cores)));
        }
    }
}

#[test]
fn a_frame_too_small_to_share_gains_and_loses_nothing() {
    let machine = Machine { wake: ms(3), ..CONTENDED };
    let report = profile([serial("main", 5).pinned(), serial("empty", 0)], 3).report_on(machine, 0);
    assert!(report.prediction.iter().all(|it| [it.low, it.speedup, it.high] == [1.0; 3]));
}

#[test]
fn a_job_may_have_advice_of_its_own() {
    let verdict = report([serial("apply", 5).remedy("spawn less")]).verdict();
    assert!(verdict.contains("one thread: spawn less."), "{verdict}");
}
