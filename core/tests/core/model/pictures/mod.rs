//! The rule that a changed picture means a changed hash.
//!
//! The hash may cover the time, so comparing one frame with the next would prove nothing. Two apps
//! therefore draw the same random stage, and make the same edit with one value chosen differently.
//! If their pixels then differ, so must their hashes. Each seed tries this on every property.

mod choices;
mod stage;
mod twin;

use std::cell::RefCell;

use frameweave::prelude::*;

use super::dice::Dice;
use super::seeds::{Counts, for_each_seed};
use crate::apps::run;
use crate::canvas::picture;
use choices::Choices;
use stage::{PARTS, Part};
use twin::{Site, Twin};

/// A choice's name, and the part of the stage that makes it. The surroundings have no part.
type Property = (&'static str, Option<Part>);

#[test]
fn a_changed_picture_means_a_changed_hash() {
    // The apps are kept from seed to seed, since compiling their shaders takes long.
    let twins = RefCell::new([Twin::new(0), Twin::new(2)]);
    let properties = properties();
    let counts = for_each_seed(1, |seed, counts| {
        let (twins, dice) = (&mut *twins.borrow_mut(), &mut Dice::new(seed));
        twins[1].app.set_pipelined(dice.one_in(2));
        // Some properties show only on some stages, so each gets several tries.
        let blind = |&&property: &&Property| {
            (0..24).find_map(|_| is_blind_to(property, twins, dice, counts)) == Some(true)
        };
        let missed: Vec<_> = properties.iter().filter(blind).map(|(name, _)| name).collect();
        assert!(missed.is_empty(), "these changed the picture and not the hash: {missed:?}");
    });
    let Some(counts) = counts else { return };
    counts.assert_reached(&properties.iter().map(|&(name, _)| name).collect::<Vec<_>>());
    counts.assert_reached(&["covered scenes", "large scenes"]);
}

/// Finds every choice, by setting a stage once.
fn properties() -> Vec<Property> {
    let (mut twin, mut choices, mut all) = (Twin::new(0), Choices::new(0, None), Vec::new());
    let cast = twin.restart(0);
    for part in PARTS {
        part(&mut twin.app.scene_mut(), &cast, &mut choices);
        all.extend(choices.made.drain(..).map(|name| (name, Some(part))));
    }
    twin.set_surroundings(&mut choices);
    all.extend(choices.made.drain(..).map(|name| (name, None)));
    all
}

/// Returns whether another value of the property left the hash as it was, or `None` if it left the
/// picture as it was.
fn is_blind_to(
    (name, part): Property,
    twins: &mut [Twin; 2],
    dice: &mut Dice,
    counts: &mut Counts,
) -> Option<bool> {
    let (seed, extras) = (dice.bits(), if dice.one_in(12) { 5000 } else { 0 });
    let (job, is_covered) = (Site::Job(dice.phase()), dice.one_in(5));
    let site = dice.pick(&[Site::Host, job, job, job, Site::AfterVisit, Site::AfterDraw]);

    let [first, second] = [(0, None), (1, Some(name))].map(|(index, varied)| {
        let (twin, mut choices) = (&mut twins[index], Choices::new(seed, None));
        let cast = twin.restart(extras);
        PARTS.iter().for_each(|part| part(&mut twin.app.scene_mut(), &cast, &mut choices));
        twin.set_surroundings(&mut choices);
        run(&mut twin.app, 1);
        let before = twin.app.state_hash();

        let mut choices = Choices::new(seed, varied);
        match part {
            Some(part) => twin.edit_at(site, move |scene| part(scene, &cast, &mut choices)),
            None => twin.set_surroundings(&mut choices),
        }
        // An edit that comes late in a frame is drawn by the next.
        run(&mut twin.app, 1);
        if is_covered {
            twin.app.get_mut::<Director>().unwrap().push_transparent(|_| {});
        }
        (before, picture(&mut twin.app), twin.app.state_hash())
    });

    assert_eq!(first.0, second.0, "the hashes differ before `{name}` does");
    let shows = first.1.bytes() != second.1.bytes();
    counts.add(name, shows);
    counts.add("covered scenes", shows && is_covered);
    counts.add("large scenes", shows && extras > 0);
    shows.then_some(first.2 == second.2)
}
