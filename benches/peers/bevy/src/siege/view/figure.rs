//! The animation of soldiers, commanders and their weapons.

use bevy::prelude::*;

use crate::siege::battle::{
    Aim, Blessed, Burning, Commander, Motion, SECOND, Soldier, Stunned, Weapon, batches,
};
use crate::siege::gallery::{Easel, Gallery, hex};
use crate::siege::troops::{Kind, Side};

const PACE: f32 = 7.0;
const WALKING: f32 = 0.3;

#[derive(Component)]
pub(super) struct Figure {
    /// A commander has none.
    kind: Option<Kind>,
    stride: f32,
}

/// The frame that a weapon shows, if it shows one yet.
#[derive(Component)]
pub(super) struct Grip(Option<usize>);

type Statuses = (Has<Burning>, Has<Stunned>, Has<Blessed>);

pub(super) fn dress_soldiers(
    soldiers: Query<(Entity, &Soldier, &Side), Without<Figure>>,
    gallery: Res<Gallery>,
    mut commands: Commands,
) {
    for (entity, &Soldier { kind, .. }, &side) in soldiers {
        let look = gallery.look(gallery.army(side).soldier(kind).standing);
        commands.entity(entity).insert((Figure { kind: Some(kind), stride: 0.0 }, look));
    }
}

pub(super) fn dress_commanders(
    commanders: Query<(Entity, &Side), With<Commander>>,
    gallery: Res<Gallery>,
    mut commands: Commands,
) {
    for (entity, &side) in commanders {
        let look = gallery.look(gallery.army(side).commander.standing);
        commands.entity(entity).insert((Figure { kind: None, stride: 0.0 }, look));
    }
}

pub(super) fn dress_weapons(
    weapons: Query<(Entity, &Weapon, &ChildOf), Without<Grip>>,
    sides: Query<&Side>,
    gallery: Res<Gallery>,
    mut commands: Commands,
) -> Result {
    for (entity, weapon, child_of) in weapons {
        let frames = gallery.army(*sides.get(child_of.parent())?).weapon(weapon.arms);
        commands.entity(entity).insert((Grip(None), gallery.look(frames[0])));
    }
    Ok(())
}

pub(super) fn walk(
    mut figures: Query<(&mut Figure, Easel, &Side, &Motion, Option<&Aim>, Statuses)>,
    (gallery, time): (Res<Gallery>, Res<Time>),
) {
    let steps = time.delta_secs() * SECOND as f32;
    let [burning, stunned, blessed, well] =
        [0xffb080, 0xa0a0b0, 0xffffb8, 0xffffff].map(|rgb| Color::from(hex(rgb)));
    let figures = figures.par_iter_mut().batching_strategy(batches());
    figures.for_each(|(mut figure, mut easel, &side, motion, aim, statuses)| {
        let (army, speed) = (gallery.army(side), motion.velocity.length());
        let poses = figure.kind.map_or(&army.commander, |kind| army.soldier(kind));
        figure.stride = (figure.stride + speed * steps / PACE) % poses.walking.len() as f32;
        let pose =
            if speed > WALKING { poses.walking[figure.stride as usize] } else { poses.standing };
        gallery.show(pose, &mut easel);

        let heading = aim.map_or(motion.velocity, |aim| aim.heading);
        // Neither of these changes the sprite's box, which is all that Bevy watches it for.
        let sprite = easel.sprite.bypass_change_detection();
        if heading.x.abs() > 0.1 {
            sprite.flip_x = heading.x < 0.0;
        }
        sprite.color = match statuses {
            (true, _, _) => burning,
            (_, true, _) => stunned,
            (_, _, true) => blessed,
            _ => well,
        };
    });
}

/// Both armies' weapons look the same, so the bearer's side is read only when the frame changes.
pub(super) fn wield(
    mut weapons: Query<(&Weapon, &mut Grip, Easel, &ChildOf)>,
    sides: Query<&Side>,
    gallery: Res<Gallery>,
) {
    let weapons = weapons.par_iter_mut().batching_strategy(batches());
    weapons.for_each(|(weapon, mut grip, mut easel, child_of)| {
        let frame = (weapon.readiness() * 2.99) as usize;
        if grip.0 != Some(frame)
            && let Ok(&side) = sides.get(child_of.parent())
        {
            grip.0 = Some(frame);
            gallery.show(gallery.army(side).weapon(weapon.arms)[frame], &mut easel);
        }
    });
}
