//! Random calls on what steers the frame: the loop, the director and time.

use frameweave::Entry;
use frameweave::prelude::*;

use super::scene_calls;
use super::work::{self, Tally};
use crate::model::dice::{Dice, Journal};

pub(super) fn edit(main_loop: &mut Loop, journal: &mut Journal, dice: &mut Dice) {
    let (path, other) = (any_path(main_loop, dice), any_path(main_loop, dice));
    let place = dice.pick(&[Place::Before, Place::After, Place::Start, Place::End])(&other);
    let unit = dice.pick(&["first unit", "second unit"]);
    let (call, result) = match dice.below(24) {
        0..8 => ("add", main_loop.add(dice.phase(), entry(&path, dice))),
        8..12 => ("insert", main_loop.insert(place, entry(&path, dice))),
        12 | 13 => ("remove", main_loop.remove(&path).map(drop)),
        14 | 15 => ("replace", main_loop.replace(&path, entry(&other, dice)).map(drop)),
        16..19 => ("set_enabled", main_loop.set_enabled(&path, dice.one_in(2))),
        19 | 20 => ("move", main_loop.remove(&path).and_then(|it| main_loop.insert(place, it))),
        21 => {
            let add = |edited: &mut Loop| {
                (0..3).try_for_each(|_| edited.add(dice.phase(), entry(&path, dice)))
            };
            ("add_unit", main_loop.add_unit(unit, add))
        }
        22 => ("remove_unit", main_loop.remove_unit(unit)),
        _ => ("set", main_loop.set(Loop::default()).map(|dropped| journal.note("lost", dropped))),
    };
    journal.note(call, (path, other, result));
}

/// Mostly one of the test's own, or few frames would be left whole.
fn any_path(main_loop: &Loop, dice: &mut Dice) -> String {
    let may_be_built_in = dice.one_in(4);
    let paths = main_loop.paths().filter(|path| may_be_built_in || path.contains("own "));
    // A job in this group is meant to run only while the app is pipelined.
    let paths = paths.filter(|path| !path.contains("pipelined"));
    dice.pick(&paths.chain(["Update/absent".to_owned()]).collect::<Vec<_>>())
}

pub(super) fn entry(neighbour: &str, dice: &mut Dice) -> Entry {
    let job = work::job(&dice.name(), dice.fork());
    let mut own = dice.fork();
    let test = move |tally: Read<Tally<0>>| {
        own.maybe_panic();
        own.fork_by(tally.0).one_in(2)
    };
    let group = Group::new(&dice.name()).with(work::job("first", dice.fork()));
    match dice.below(12) {
        0 => job.after(neighbour).into(),
        1 => job.before(neighbour).into(),
        2 => job.run_always().into(),
        3 => group.with(job).into(),
        4 => group.with(job).run_if(test).into(),
        5 => group.with(job).repeat_while(test).into(),
        _ => job.into(),
    }
}

pub(super) fn direct(director: &mut Director, time: &mut Time, dice: &mut Dice) -> Result<()> {
    let mut own = dice.fork();
    let build = move |scene: &mut Scene| {
        let nodes = own.below(200);
        scene_calls::build(scene, &mut own, nodes);
        own.maybe_fail()
    };
    match dice.below(16) {
        0 => director.push(build),
        1 => director.push_transparent(build),
        2 => director.replace(build),
        3 | 4 if director.depth() > 1 => director.pop(),
        5 => director.pop_to(1),
        6 => director.restart(build),
        7 => director.pause(),
        8 => director.single_step(),
        9 => director.set_playing(false),
        10 => director.stop(),
        11 | 12 => time.set_scale(dice.pick(&[0.0, 0.5, 1.0, 1.0, 2.0, -1.0]))?,
        13 => time.set_fixed_step(dice.pick(&[0.01, 0.02, 0.05, 0.0]))?,
        _ => director.resume(),
    }
    Ok(())
}
