//! Random use of the whole API, with serial mode as the model.
//!
//! Two apps get one seed. The model stays serial and draws nothing, while the other keeps changing
//! its workers and its pipelining. Calls come from the host, jobs, behaviours, timers, listeners,
//! hooks, posted closures and tasks, and all of those but the host may also fail. After each frame
//! the two apps must agree on what every call returned, and on their state.
//!
//! `PROPTEST_CASES` sets the number of seeds, and `MODEL_SEED` runs one alone.

mod behaviours;
mod dice;
mod host;
mod loop_calls;
mod scene_calls;
mod work;

use std::cell::Cell;
use std::time::Duration;

use frameweave::prelude::*;
use proptest::prelude::{Strategy, any, proptest};
use proptest::test_runner::{Config, RngSeed};

use dice::PLANTED;
use host::Host;

const FRAMES: usize = 60;

#[test]
fn random_calls_and_failures_give_the_same_frames_as_serial_mode() {
    if let Ok(seed) = std::env::var("MODEL_SEED") {
        compare(seed.parse().expect("MODEL_SEED is a whole number"));
        return;
    }
    let config = Config { cases: 16, rng_seed: RngSeed::Fixed(7), ..Config::default() };
    let totals = Cell::new([0; 4]);
    proptest!(Config { failure_persistence: None, ..config }, |(seed in any::<u64>().no_shrink())| {
        let (before, more) = (totals.get(), compare(seed));
        totals.set(std::array::from_fn(|index| before[index] + more[index]));
    });
    let [frames, whole, failed, calls] = totals.get();
    println!("{frames} frames, of which {whole} ran whole and {failed} failed; {calls} calls");
    assert!(whole > frames / 2 && failed > frames / 50 && calls > 10 * frames, "too tame to judge");
}

/// Returns the numbers of frames, whole frames, failed frames and calls.
fn compare(seed: u64) -> [usize; 4] {
    let (mut model, mut subject) = (Host::new(seed), Host::new(seed));
    let schedule = &mut Random::new(seed, 1);
    #[cfg(feature = "gpu")]
    subject.app.render_offscreen(Backend::Noop, host::VIEW).unwrap();

    let (mut whole, mut failed, mut calls) = (0, 0, 0);
    for frame in 0..FRAMES {
        if frame == 0 || schedule.below(6) == 0 {
            reschedule(&mut subject.app, schedule);
        }
        let outcomes = [model.play_frame(), subject.play_frame()];
        calls += assert_same(frame, &mut model, &mut subject, &outcomes);
        let [outcome, _] = outcomes;

        whole += usize::from(matches!(outcome, Ok(Status::Running)));
        if let Err(error) = outcome.map_err(|error| error.to_string()) {
            let main_loop = &*model.app.get::<Loop>().unwrap();
            let is_the_engines = error.contains("panicked") && !error.contains(PLANTED);
            assert!(!is_the_engines, "frame {frame} of\n{main_loop}{error}");
            failed += 1;
        }
    }

    let outcomes = [model.recover_and_end(), subject.recover_and_end()];
    assert_same(FRAMES, &mut model, &mut subject, &outcomes);
    [FRAMES, whole, failed, calls]
}

/// Changes all that must make no difference.
fn reschedule(app: &mut App, random: &mut Random) {
    match [0, 1, 2, 2, 3, 4, 8][random.below(7)] {
        0 => app.set_serial(),
        count => app.set_workers(count).unwrap(),
    }
    // With no jitter, the workers rest after a run of small frames.
    app.set_jitter([None, Some(0), Some(30)][random.below(3)].map(Duration::from_micros));
    #[cfg(feature = "gpu")]
    app.set_pipelined(random.below(2) == 0);
}

/// Returns the number of results compared.
fn assert_same(
    frame: usize,
    model: &mut Host,
    subject: &mut Host,
    outcomes: &[Result<Status>; 2],
) -> usize {
    let (expected, seen) = (model.observe(&outcomes[0]), subject.observe(&outcomes[1]));
    let same = expected.iter().zip(&seen).take_while(|(a, b)| a == b).count();
    let before = &expected[same.saturating_sub(5)..same];
    let main_loop = &*model.app.get::<Loop>().unwrap();
    assert_eq!(expected.get(same), seen.get(same), "frame {frame} of\n{main_loop}{before:#?}");
    same
}
