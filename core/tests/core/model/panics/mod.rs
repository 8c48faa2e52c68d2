//! The rule that after a panic anywhere, the next frame runs.
//!
//! Users' code panics when it is called, when it is dropped and when it declares what it reads. That
//! frame must return an error, or the next one if the panic came between frames. Any other frame
//! must succeed and run all of its work, on a scene that is whole.

mod bombs;
mod canaries;

use std::sync::atomic::Ordering::Relaxed;

use frameweave::prelude::*;

use super::callers::{call_everywhere, steer_everywhere};
use super::crowd;
use super::dice::Dice;
use super::seeds::{Counts, for_each_seed, is_large};
use super::turns::{Drive, Turn};
use crate::apps::{Log, app_on};
use bombs::{IS_ARMED, PANICS, PLACES, plant_in_app, plant_in_scene};
use canaries::{LATE_TYPES, Songs};

#[test]
fn after_a_panic_anywhere_the_next_frame_runs() {
    let Some(counts) = for_each_seed(5, play) else { return };
    counts.assert_reached(&PLACES);
    counts.assert_reached(&["roll calls", "large scenes"]);
}

fn play(seed: u64, counts: &mut Counts) {
    let (mut app, dice, songs) = (app_on(0), &mut Dice::new(seed), Songs::new());
    #[cfg(feature = "gpu")]
    app.render_offscreen(Backend::Noop, UVec2::splat(128)).unwrap();
    // The canaries that must run are the app's, and those added since the last scene switch.
    let mut canaries = canaries::add_to_app(&mut app, &songs);
    let (of_the_app, exits) = (canaries.len(), Log::new());
    let build = |scene: &mut Scene, dice: &mut Dice| {
        (0..20).for_each(|_| plant_in_scene(scene, dice));
    };
    call_everywhere(&mut app, dice, move |scene, dice| {
        if dice.one_in(6) {
            plant_in_scene(scene, dice);
        }
        if is_large(seed) {
            crowd::disturb(scene, dice);
        }
    });
    steer_everywhere(&mut app, dice, build);
    counts.add("large scenes", is_large(seed));

    let mut unreported = None;
    for _ in 0..if is_large(seed) { 20 } else { 120 } {
        IS_ARMED.store(dice.one_in(3), Relaxed);
        if canaries.len() < of_the_app + LATE_TYPES && dice.one_in(4) {
            let (kind, exits) = (canaries.len() - of_the_app, exits.clone());
            canaries.push(canaries::add_to_scene(&mut app.scene_mut(), kind, &songs));
            app.scene_mut().on_exit(move |_| exits.push(()));
        }
        plant_in_scene(&mut app.scene_mut(), dice);
        plant_in_app(&mut app, dice);
        let turn = Turn::choose(&mut app, dice, &build);
        let outcome = turn.run(&mut app);
        counts.add_frame(&outcome);

        unreported = count_panics(counts).or(unreported);
        if outcome.is_err() {
            assert!(unreported.take().is_some(), "{turn:?} failed with no new panic");
        } else if turn.drive != Drive::Stopped {
            assert_eq!(unreported, None, "{turn:?} hid a panic");
        }
        // A restart before the first frame ends a scene that has not entered, and so does not exit.
        if !exits.take().is_empty() || !canaries::are_in(&mut app.scene_mut()) {
            canaries.truncate(of_the_app);
        }
        let sung = songs.take();
        if outcome.is_ok() && turn.is_frame() && turn.is_playing && !turn.is_paused {
            assert_all_sang(&canaries, &sung);
            assert_whole(&app);
            counts.add("roll calls", true);
        }
    }
    drop(app);
    count_panics(counts);
}

/// Counts the panics since the last call, and returns the place of the first.
fn count_panics(counts: &mut Counts) -> Option<&'static str> {
    let places = PANICS.take();
    places.iter().for_each(|place| counts.add(place, true));
    places.first().copied()
}

fn assert_all_sang(canaries: &[String], sung: &[String]) {
    for canary in canaries {
        assert!(sung.contains(canary), "the canary `{canary}` did not run; these did: {sung:?}");
    }
}

/// The tree must hold exactly the scene's nodes, each under its parent.
fn assert_whole(app: &App) {
    let (scene, mut open, mut count) = (app.scene(), vec![None], 0);
    while let Some(parent) = open.pop() {
        for child in scene.children(parent).unwrap() {
            assert!(scene.contains(child) && scene.parent(child).unwrap() == parent);
            open.push(Some(child));
            count += 1;
        }
    }
    assert_eq!(count, scene.len());
}
