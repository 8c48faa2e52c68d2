//! The controller on planted frame times. The reference is the best count, found by trying all.

use std::time::Duration;

use frameweave_jobs::Random;

use super::{Controller, FrameKind};

const POOLS: [usize; 7] = [1, 2, 3, 4, 8, 16, 64];
const SEEDS: u64 = 10;

/// A frame's kind and milliseconds, from its number and its workers.
type Scene<'a> = &'a dyn Fn(usize, usize) -> (FrameKind, f64);

/// Milliseconds by Amdahl's law, with a cost for waking each worker.
fn amdahl(serial: f64, wide: f64, workers: usize) -> f64 {
    serial + wide / workers as f64 + 0.004 * workers as f64
}

fn playing(milliseconds: f64) -> (FrameKind, f64) {
    (FrameKind::Playing(1), milliseconds)
}

fn heavy(_: usize, workers: usize) -> (FrameKind, f64) {
    playing(amdahl(1.0, 40.0, workers))
}

fn light(_: usize, workers: usize) -> (FrameKind, f64) {
    playing(amdahl(0.4, 0.0, workers))
}

/// Only `free` cores are to be had, and each worker past them holds up the others.
fn crowded(free: usize, workers: usize) -> (FrameKind, f64) {
    let waiting = workers.saturating_sub(free) as f64 / workers as f64;
    playing(amdahl(1.0, 40.0, workers.min(free)) * (1.0 + waiting))
}

struct Play<'a> {
    scene: Scene<'a>,
    most: usize,
    /// The workers of each frame.
    counts: Vec<usize>,
}

impl<'a> Play<'a> {
    /// Each time is off by `noise` as a standard deviation, and one in 200 is a stall.
    fn new(scene: Scene<'a>, most: usize, frames: usize, noise: f64, seed: u64) -> Self {
        let (mut controller, mut random) = (Controller::new(most), Random::new(seed, 1));
        let frame = |frame| {
            let workers = controller.workers();
            assert!((1..=most).contains(&workers));
            let (kind, time) = scene(frame, workers);
            let off: f32 = (0..3).map(|_| random.range(-1.0..1.0)).sum();
            let stall = if noise > 0.0 && random.below(200) == 0 { 4.0 } else { 1.0 };
            let time = time * stall * (noise * f64::from(off)).exp();
            controller.add(kind, Duration::from_secs_f64(time / 1e3));
            workers
        };
        Self { scene, most, counts: (0..frames).map(frame).collect() }
    }

    /// The time from frame `first` on, trials included, over that of the best fixed count.
    fn loss_from(&self, first: usize) -> f64 {
        let total = |workers: &dyn Fn(usize) -> usize| -> f64 {
            (first..self.counts.len()).map(|frame| (self.scene)(frame, workers(frame)).1).sum()
        };
        let best = (1..=self.most).map(|fixed| total(&|_| fixed)).fold(f64::INFINITY, f64::min);
        total(&|frame| self.counts[frame]) / best
    }

    fn median_from(&self, first: usize) -> usize {
        let mut counts = self.counts[first..].to_vec();
        counts.sort_unstable();
        counts[counts.len() / 2]
    }
}

/// Plays `frames` frames on every pool, with no noise and with 5% of it.
fn for_each_play(scene: Scene<'_>, frames: usize, check: impl Fn(&Play<'_>) -> bool) {
    for most in POOLS {
        for (noise, seed) in (0..SEEDS).map(|seed| (0.05, seed)).chain([(0.0, 0)]) {
            let play = Play::new(scene, most, frames, noise, seed);
            let counts = || Vec::from_iter(play.counts.iter().step_by(frames / 50));
            assert!(check(&play), "{most} workers, noise {noise}, seed {seed}: {:?}", counts());
        }
    }
}

#[test]
fn a_steady_scene_runs_within_five_percent_of_its_best_count() {
    for (serial, wide) in [(1.0, 40.0), (5.0, 10.0), (0.3, 0.5), (0.0, 100.0)] {
        let scene = |_, workers| playing(amdahl(serial, wide, workers));
        for_each_play(&scene, 10_000, |play| play.loss_from(0) < 1.05);
    }
}

#[test]
fn trials_cost_under_one_percent_where_every_worker_is_needed() {
    let scene = |_, workers| playing(100.0 / workers as f64);
    for_each_play(&scene, 10_000, |play| play.loss_from(0) < 1.01);
}

#[test]
fn no_trial_makes_a_frame_over_twice_as_long() {
    let scene = |_, workers| playing(100.0 / workers as f64);
    for_each_play(&scene, 5000, |play| play.counts.iter().all(|&count| 2 * count >= play.most));
}

#[test]
fn workers_that_gain_nothing_are_given_back() {
    for_each_play(&|_, _| playing(5.0), 10_000, |play| play.median_from(5000) <= 2);
}

#[test]
fn a_scene_that_turns_light_gives_its_cores_back() {
    let scene = |frame, workers| if frame < 3000 { heavy } else { light }(frame, workers);
    for_each_play(&scene, 8000, |play| play.median_from(6000) <= 4 && play.loss_from(4000) < 1.05);
}

#[test]
fn a_scene_that_turns_heavy_has_its_cores_within_a_second() {
    let scene = |frame, workers| if frame < 3000 { light } else { heavy }(frame, workers);
    for_each_play(&scene, 4000, |play| play.loss_from(3060) < 1.05);
}

#[test]
fn cores_go_to_another_program_and_come_back_when_it_leaves() {
    for free in [1, 3, 10] {
        let arrives = |frame, workers| crowded(if frame < 2000 { 64 } else { free }, workers);
        for_each_play(&arrives, 12_000, |play| play.loss_from(5000) < 1.05);
        let leaves = |frame, workers| crowded(if frame < 5000 { free } else { 64 }, workers);
        for_each_play(&leaves, 10_000, |play| play.loss_from(7000) < 1.05);
    }
}

#[test]
fn drift_favours_no_count() {
    let slowness = |frame: usize| 1.5 + (frame as f64 / 150.0).sin();
    let scene = |frame, workers| playing(amdahl(3.0, 20.0, workers) * slowness(frame));
    for_each_play(&scene, 10_000, |play| play.loss_from(0) < 1.05);
}

#[test]
fn frames_with_a_fixed_step_count_by_their_share_of_the_time() {
    for period in [2, 3, 4, 8, 20] {
        // The frames between steps are fastest on one worker.
        let scene = |frame, workers| match frame % period {
            0 => heavy(frame, workers),
            _ => (FrameKind::Playing(0), light(frame, workers).1),
        };
        for_each_play(&scene, 10_000, |play| play.loss_from(3000) < 1.05);
    }
}

#[test]
fn the_end_of_a_pause_brings_the_cores_back_within_a_second() {
    let scene = |frame, workers| match frame {
        1000..4000 => (FrameKind::Paused, light(frame, workers).1),
        _ => heavy(frame, workers),
    };
    for_each_play(&scene, 5000, |play| play.loss_from(4060) < 1.05);
}

#[test]
fn a_count_that_gains_nothing_does_not_hide_a_higher_one() {
    // Four equal jobs take as long on three workers as on two.
    let four_jobs = |workers: usize| playing(5.0 * 4_usize.div_ceil(workers) as f64);
    let scene =
        |frame, workers: usize| four_jobs(if frame < 2000 { workers.min(2) } else { workers });
    for_each_play(&scene, 6000, |play| play.loss_from(3500) < 1.05);
}

#[test]
fn heavy_noise_does_not_lead_the_count_astray() {
    for (most, seed) in POOLS.into_iter().flat_map(|most| (0..SEEDS).map(move |it| (most, it))) {
        let loss = Play::new(&heavy, most, 10_000, 0.3, seed).loss_from(0);
        assert!(loss < 1.05, "{most} workers, seed {seed}: {loss}");
    }
}

#[test]
fn times_of_nothing_or_of_years_leave_a_count_within_the_pool() {
    let kind = |frame: usize| [FrameKind::StepAlone, FrameKind::Playing(u32::MAX)][frame / 7 % 2];
    Play::new(&|frame, _| (kind(frame), [0.0, 1e12, 0.0][frame % 3]), 64, 5000, 0.0, 0);
}
