//! The rule that each press is seen once at each rate.
//!
//! Every phase of a frame sees the changes since the last frame, and a fixed step those since the
//! last step. Two kinds of change never reach a step: those made while game time stands still,
//! and those that were waiting for a step when the scene was switched. Releases always do.

mod ledger;

use std::mem::take;
use std::sync::{Arc, Mutex};

use frameweave::prelude::*;

use super::callers::{call_everywhere, steer_everywhere};
use super::dice::{Dice, PHASES};
use super::seeds::{Counts, for_each_seed};
use super::turns::{Drive, Turn};
use crate::apps::app_on;
use ledger::{CONTROLS, Ledger, View};

const FRAMES: usize = 150;

#[test]
fn each_press_is_seen_once_at_each_rate() {
    let Some(counts) = for_each_seed(8, play) else { return };
    counts.assert_reached(&[
        "failed frames",
        "changes seen by steps",
        "changes in a pause",
        "changes before a switch",
    ]);
}

fn play(seed: u64, counts: &mut Counts) {
    let (mut app, dice) = (app_on(0), &mut Dice::new(seed));
    let ledger = Arc::<Mutex<Ledger>>::default();
    let shared = ledger.clone();
    let build = move |scene: &mut Scene, _: &mut Dice| {
        let ledger = shared.clone();
        scene.on_enter(move |_| ledger.lock().unwrap().switch_scenes());
    };
    watch(&mut app, &ledger);
    build(&mut app.scene_mut(), dice);
    // These callers are here only to fail.
    call_everywhere(&mut app, dice, |_, _| {});
    steer_everywhere(&mut app, dice, build.clone());
    Turn::ordinary(&mut app).run(&mut app).unwrap();

    for _ in 0..FRAMES {
        (0..dice.below(4)).for_each(|_| app.send_input(change(&mut ledger.lock().unwrap(), dice)));
        let is_armed = dice.one_in(6);
        dice.arm(is_armed);
        let turn = Turn::choose(&mut app, dice, &build);
        let is_still =
            turn.is_paused || !turn.is_playing || app.get::<Time>().unwrap().scale() == 0.0;
        ledger.lock().unwrap().is_paused = turn.is_frame() && is_still;
        // `run_fixed_steps` takes in the input as a frame does, but runs no job that could say so.
        if let Drive::FixedSteps(_) = turn.drive {
            ledger.lock().unwrap().begin_frame();
        }
        let outcome = turn.run(&mut app);
        counts.add_frame(&outcome);

        let mut ledger = ledger.lock().unwrap();
        assert!(ledger.faults.is_empty(), "in {turn:?}, {}", ledger.faults[0]);
        let heard = take(&mut ledger.heard);
        if turn.is_frame() {
            assert_eq!(heard, ledger.frame_events(), "the listener, in {turn:?}");
        }
    }
    counts.add_all(&ledger.lock().unwrap().counts);
}

/// Shows the ledger what each phase sees. These jobs come first in their phases, so no failure
/// can skip them in a step that has begun. They take the scene only to be put in order.
fn watch(app: &mut App, ledger: &Arc<Mutex<Ledger>>) {
    let shared = ledger.clone();
    let listener = move |event: &Event<InputEvent>| shared.lock().unwrap().heard.push(**event);
    app.listen(0, listener).unwrap();

    let (mut main_loop, shared) = (app.get_mut::<Loop>().unwrap(), ledger.clone());
    let begin = move |_: Write<Scene>| shared.lock().unwrap().begin_frame();
    main_loop.add(Phase::Initialization, Job::new("begin", begin).run_always()).unwrap();
    for phase in PHASES {
        let ledger = ledger.clone();
        let see = move |input: Read<Input>, _: Read<Scene>| {
            ledger.lock().unwrap().see(phase, View::of(&input));
        };
        main_loop.add(phase, Job::new("see", see).run_always()).unwrap();
    }
}

/// Distances are whole numbers, so that their sums are exact in any order.
fn change(ledger: &mut Ledger, dice: &mut Dice) -> InputEvent {
    match dice.below(8) {
        0 | 1 => ledger.queue(InputEvent::CursorMoved(dice.point().abs().round())),
        2 => ledger.queue(InputEvent::Wheel(dice.point().round())),
        3 => ledger.queue(InputEvent::Text(dice.pick(&['a', 'é', '語']))),
        _ => ledger.toggle(dice.below(CONTROLS.len())),
    }
}
