//! The rule that fixed steps give one result however frames fall.
//!
//! Several apps play one seeded game. The first runs one step a frame, serially. The others have
//! other frames, workers, viewports, cameras and cosmetic nodes, and have shown other menus before. All must
//! observe the same things in their steps, and have the same step hash after the same step.

mod game;
mod player;
mod sparks;

use std::collections::BTreeMap;

use super::dice::Dice;
use super::seeds::{Counts, for_each_seed, is_large};
use player::{Pattern, Player};

const PATTERNS: [Pattern; 4] =
    [Pattern::ManyStepsAFrame, Pattern::ManyFramesAStep, Pattern::Ragged, Pattern::NoFrames];

#[test]
fn fixed_steps_give_one_result_however_frames_fall() {
    let Some(counts) = for_each_seed(4, compare) else { return };
    counts.assert_reached(&["observations", "hashes", "scene switches", "large scenes"]);
}

fn compare(seed: u64, counts: &mut Counts) {
    let mut dice = Dice::new(!seed);
    let mut reference = Player::new(seed, 0);
    // One player for each pattern, and one more that keeps changing its pattern.
    let mut others: Vec<_> =
        (1..=PATTERNS.len() as u64 + 1).map(|n| Player::new(seed, n)).collect();
    counts.add("large scenes", is_large(seed));

    // The host can act only between frames, so every player ends a frame after certain steps.
    let (mut last, total) = (0, if is_large(seed) { 6 } else { 60 });
    while last < total {
        last = total.min(last + dice.pick(&[1, 2, 5, 9]));
        reference.intervene();
        let hashes = BTreeMap::from_iter(reference.run_to(last, Pattern::OneStepAFrame));
        let expected = reference.take_trace();

        let patterns = PATTERNS.into_iter().chain([dice.pick(&PATTERNS)]);
        for (player, pattern) in others.iter_mut().zip(patterns) {
            player.change_view();
            player.intervene();
            let own_hashes = player.run_to(last, pattern);
            assert_same(&expected, &player.take_trace(), pattern);
            for &(step, hash) in &own_hashes {
                assert_eq!(hash, hashes[&step], "the hash of step {step}, under {pattern:?}");
            }
            counts.add("observations", expected.len());
            counts.add("hashes", own_hashes.len());
        }
    }
    counts.add("scene switches", (1..=last).filter(|&it| game::switches_scenes(seed, it)).count());
}

fn assert_same(expected: &[String], seen: &[String], pattern: Pattern) {
    let same = expected.iter().zip(seen).take_while(|(a, b)| a == b).count();
    let before = &expected[same.saturating_sub(5)..same];
    assert_eq!(expected.get(same), seen.get(same), "under {pattern:?}, after {before:#?}");
}
