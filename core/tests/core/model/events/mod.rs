//! The rule that each event reaches each reader once.
//!
//! A listener hears each event that is delivered while it is active. A job that takes `Events`
//! gets each event in order, however long the engine holds it back: by a pause, a scale of 0, not
//! playing, a covering scene, a failed frame or `run_fixed_steps`. Events expire only for a job
//! that the user has disabled, or whose own condition skips it.

mod ledger;
mod post;

use frameweave::prelude::*;

use super::callers::{call_everywhere, steer_everywhere};
use super::dice::Dice;
use super::seeds::{Counts, for_each_seed};
use super::turns::Turn;
use crate::apps::app_on;
use post::Post;

const FRAMES: usize = 120;

#[test]
fn each_event_reaches_each_reader_once() {
    let Some(counts) = for_each_seed(6, play) else { return };
    counts.assert_reached(&["failed frames", "notes heard", "long backlogs", "notes expired"]);
}

fn play(seed: u64, counts: &mut Counts) {
    let (mut app, dice, post) = (app_on(0), &mut Dice::new(seed), Post::default());
    let (for_build, for_call) = (post.clone(), post.clone());
    let build = move |scene: &mut Scene, dice: &mut Dice| for_build.build(scene, dice);
    let optional = post.install(&mut app, dice);
    build(&mut app.scene_mut(), dice);
    call_everywhere(&mut app, dice, move |scene, dice| for_call.call(scene, dice));
    steer_everywhere(&mut app, dice, build.clone());
    take_turn(Turn::ordinary(&mut app), &mut app, &post, counts);

    for _ in 0..FRAMES {
        (0..dice.below(4)).for_each(|_| post.call(&mut app.scene_mut(), dice));
        let (reader, path) = dice.pick(&optional);
        let is_off = dice.one_in(3);
        post.ledger().readers[reader].is_off = is_off;
        if let Some(path) = path {
            app.get_mut::<Loop>().unwrap().set_enabled(&path, !is_off).unwrap();
        }
        let is_armed = dice.one_in(5);
        dice.arm(is_armed);
        take_turn(Turn::choose(&mut app, dice, &build), &mut app, &post, counts);
    }
    dice.arm(false);
    uncover_each_scene(&mut app, &post, counts);
    counts.add_all(&post.ledger().counts);
}

/// Gives the jobs of every scene that is left a frame in which to catch up.
fn uncover_each_scene(app: &mut App, post: &Post, counts: &mut Counts) {
    let scenes = app.get::<Director>().unwrap().depth();
    for depth in (1..=scenes).rev() {
        app.get_mut::<Director>().unwrap().pop_to(depth);
        (0..2).for_each(|_| take_turn(Turn::ordinary(app), app, post, counts));
    }
}

fn take_turn(turn: Turn, app: &mut App, post: &Post, counts: &mut Counts) {
    post.ledger().begin_frame();
    let outcome = turn.run(app);
    counts.add_frame(&outcome);
    let mut ledger = post.ledger();
    ledger.end_frame(turn.is_frame(), outcome.is_ok());
    assert!(ledger.faults.is_empty(), "after {turn:?}: {}", ledger.faults[0]);
}
