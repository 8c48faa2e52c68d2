//! The rule that queries, inboxes and feeds equal a naive reference.
//!
//! A small game (`game.rs`) runs in the engine, and in plain loops over a map (`reference.rs`).
//! Between frames, the host makes the same random changes to both.

mod game;
mod reference;

use frameweave::prelude::*;

use super::dice::Dice;
use super::seeds::{Counts, for_each_seed, is_large};
use super::turns::reschedule;
use crate::apps::{STEP, app_on};
use game::{Gold, Heard, Level, Mute, Note, Seen, Trader};
use reference::{Node, Reference};

#[test]
fn queries_inboxes_and_feeds_equal_a_naive_reference() {
    let Some(counts) = for_each_seed(12, compare) else { return };
    counts.assert_reached(&["items", "messages", "changes", "pauses", "pops", "large scenes"]);
}

fn compare(seed: u64, counts: &mut Counts) {
    let (mut app, mut dice, mut reference) = (app_on(0), Dice::new(seed), Reference::default());
    game::install(&mut app);
    counts.add("large scenes", is_large(seed));
    let crowd = if is_large(seed) { 9000 } else { dice.pick(&[3, 70, 700]) };
    for frame in 0..if is_large(seed) { 8 } else { 40 } {
        reschedule(&mut app, &mut Random::new(dice.bits(), 0));
        if reference.top().nodes.len() < crowd / 2 + 1 {
            spawn_crowd(&mut app.scene_mut(), &mut reference, &mut dice, crowd);
        }
        for _ in 0..dice.below(crowd.min(60)) {
            change(&mut app.scene_mut(), &mut reference, &mut dice);
        }
        play_frame(&mut app, &mut reference, &mut dice, counts);
        let seen = std::mem::take(&mut *app.get_mut::<Seen>().unwrap());
        counts.add("items", seen.0.iter().map(|it| it.joined.len()).sum::<usize>());
        counts.add("messages", seen.0.iter().map(|it| it.inboxes.len()).sum::<usize>());
        assert_eq!(seen.0, std::mem::take(&mut reference.seen), "in frame {frame}");
    }
    // The feeds catch up, however long their jobs have waited.
    app.get_mut::<Director>().unwrap().resume();
    app.get_mut::<Heard>().unwrap().is_last_frame = true;
    let steps_before = app.get::<Time>().unwrap().step();
    app.step(std::time::Duration::ZERO).unwrap();
    reference.frame(app.get::<Time>().unwrap().step() - steps_before);
    let heard = app.get::<Heard>().unwrap();
    counts.add("changes", heard.gold.len());
    for is_cosmetic in [false, true] {
        let of_kind = |all: &[Change]| {
            Vec::from_iter(all.iter().copied().filter(|it| it.node().is_cosmetic() == is_cosmetic))
        };
        assert_eq!(of_kind(&heard.gold), of_kind(&reference.gold_changes));
        assert_eq!(of_kind(&heard.gone), of_kind(&reference.despawns));
    }
}

fn play_frame(app: &mut App, reference: &mut Reference, dice: &mut Dice, counts: &mut Counts) {
    let (is_paused, switch) = (dice.one_in(6), dice.below(14));
    let mut director = app.get_mut::<Director>().unwrap();
    if is_paused {
        director.pause()
    } else {
        director.resume()
    }
    let pops = switch == 0 && director.depth() > 1;
    match switch {
        0 if pops => director.pop(),
        1 => director.push(|_| {}),
        _ => {}
    }
    drop(director);

    let steps_before = app.get::<Time>().unwrap().step();
    app.step(STEP * dice.pick(&[0, 1, 1, 3])).unwrap();
    if !is_paused {
        reference.frame(app.get::<Time>().unwrap().step() - steps_before);
    }
    match switch {
        0 if pops => reference.pop(),
        1 => reference.push(),
        _ => {}
    }
    counts.add("pauses", is_paused);
    counts.add("pops", pops);
}

/// Spawns stretches of like nodes and of mixed ones, since dense pages have paths of their own.
fn spawn_crowd(scene: &mut Scene, reference: &mut Reference, dice: &mut Dice, count: usize) {
    let (mut is_cosmetic, mut types) = (false, None);
    for _ in 0..count {
        if dice.one_in(100) {
            (is_cosmetic, types) = (dice.one_in(4), dice.one_in(2).then(|| dice.below(16)));
        }
        let id = if is_cosmetic { scene.spawn_cosmetic().id() } else { scene.spawn().id() };
        reference.top().nodes.insert(id, Node::default());
        let types = types.unwrap_or_else(|| dice.below(16));
        for kind in (0..4).filter(|kind| types >> kind & 1 == 1) {
            add(scene, reference, dice, id, kind);
        }
    }
}

fn change(scene: &mut Scene, reference: &mut Reference, dice: &mut Dice) {
    let Some(id) = any_node(reference, dice) else { return };
    match dice.below(10) {
        kind @ 0..4 => add(scene, reference, dice, id, kind),
        4 => {
            scene.edit(id).unwrap().remove_behaviour::<Gold>();
            reference.set_gold(id, None);
        }
        5 => {
            scene.edit(id).unwrap().remove_behaviour::<Mute>();
            reference.node(id).is_mute = false;
        }
        6 => {
            reference.node(id).is_paused = dice.one_in(2);
            scene.edit(id).unwrap().paused(reference.node(id).is_paused);
        }
        7 => {
            let note = dice.bits();
            scene.post(id, Note(note));
            reference.post(id, note);
        }
        _ => {
            scene.despawn(id).unwrap();
            reference.despawn(id);
        }
    }
}

fn add(scene: &mut Scene, reference: &mut Reference, dice: &mut Dice, id: NodeId, kind: usize) {
    let (node, value) = (scene.edit(id).unwrap(), dice.bits());
    match kind {
        0 => {
            node.behaviour(Gold(value));
            reference.set_gold(id, Some(value));
        }
        1 => {
            node.behaviour(Level(value as u8));
            reference.node(id).level = Some(value as u8);
        }
        2 => {
            node.behaviour(Mute);
            reference.node(id).is_mute = true;
        }
        // Traders post, and the order between the two kinds of node is not promised.
        _ if id.is_cosmetic() => {}
        _ => {
            // Many nodes share the first node as their partner, so some inboxes are long.
            let first = reference.top().nodes.keys().next().copied().filter(|_| dice.one_in(3));
            let partner = first.or_else(|| any_node(reference, dice)).unwrap();
            node.behaviour(Trader(partner));
            reference.node(id).partner = Some(partner);
        }
    }
}

/// One of the first few hundred nodes or of the last, which is quick in a large scene too.
fn any_node(reference: &mut Reference, dice: &mut Dice) -> Option<NodeId> {
    let nodes = &reference.top().nodes;
    let index = dice.below(nodes.len().clamp(1, 400));
    if dice.one_in(2) { nodes.keys().nth(index) } else { nodes.keys().nth_back(index) }.copied()
}
