//! Random use of the whole API, with serial mode as the model.
//!
//! Two apps get one seed. The model stays serial and draws nothing, while the other keeps changing
//! its workers and its pipelining. Calls come from the host, jobs, behaviours, timers, listeners,
//! hooks, posted closures and tasks, and all of those but the host may also fail. After each frame
//! the two apps must agree on what every call returned, and on their state.

mod behaviours;

mod host;
mod loop_calls;
mod scene_calls;
mod work;

use frameweave::prelude::*;

use super::dice::PLANTED;
use super::seeds::{Counts, for_each_seed, is_large};
use super::turns::reschedule;
use host::Host;

#[test]
fn random_calls_and_failures_give_the_same_frames_as_serial_mode() {
    let Some(counts) = for_each_seed(16, compare) else { return };
    let [frames, whole, failed, calls] =
        ["frames", "whole frames", "failed frames", "calls"].map(|name| counts.get(name));
    assert!(whole > frames / 2 && failed > frames / 50 && calls > 10 * frames, "too tame to judge");
    counts.assert_reached(&["large scenes"]);
}

fn compare(seed: u64, counts: &mut Counts) {
    let (mut model, mut subject) = (Host::new(seed), Host::new(seed));
    let schedule = &mut Random::new(seed, 1);
    counts.add("large scenes", is_large(seed));
    #[cfg(feature = "gpu")]
    subject.app.render_offscreen(Backend::Noop, host::VIEW).unwrap();

    let frames = if is_large(seed) { 10 } else { 60 };
    for frame in 0..frames {
        if frame == 0 || schedule.below(6) == 0 {
            reschedule(&mut subject.app, schedule);
        }
        let outcomes = [model.play_frame(), subject.play_frame()];
        counts.add("calls", assert_same(frame, &mut model, &mut subject, &outcomes));
        let [outcome, _] = outcomes;

        counts.add_frame(&outcome);
        if let Err(error) = outcome.map_err(|error| error.to_string()) {
            let main_loop = &*model.app.get::<Loop>().unwrap();
            let is_the_engines = error.contains("panicked") && !error.contains(PLANTED);
            assert!(!is_the_engines, "frame {frame} of\n{main_loop}{error}");
        }
    }

    let outcomes = [model.recover_and_end(), subject.recover_and_end()];
    assert_same(frames, &mut model, &mut subject, &outcomes);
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
