//! The animation of soldiers, commanders and their weapons.

use frameweave::prelude::*;

use super::looks::Looks;
use crate::scenes::demos::siege::art::{Art, z};
use crate::scenes::demos::siege::battle::{Aim, Blessed, Burning, Motion, SECOND, Stunned, Weapon};
use crate::scenes::demos::siege::troops::{Kind, Side};

/// The distance that is walked in one frame of the animation.
const PACE: f32 = 7.0;
/// The speed below which a figure is only being jostled, and does not move its legs.
const WALKING: f32 = 0.3;

pub(super) struct Figure {
    /// A commander has none.
    kind: Option<Kind>,
    /// How far through the walk's frames it is.
    stride: f32,
    faces_left: bool,
}

impl Figure {
    pub(super) fn new(kind: Option<Kind>) -> Self {
        Self { kind, stride: 0.0, faces_left: false }
    }
}

impl Behaviour for Figure {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Looks>();
        uses.own::<Side>();
        uses.own::<Motion>();
        uses.own::<Aim>();
        uses.own::<Burning>();
        uses.own::<Stunned>();
        uses.own::<Blessed>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let (Some(&side), Some(&Motion { velocity, .. })) =
            (node.get::<Side>(), node.get::<Motion>())
        else {
            return;
        };
        let army = frame.get::<Art>().army(side);
        let poses = self.kind.map_or(&army.commander, |kind| army.soldier(kind));
        let (speed, steps) = (velocity.length(), frame.time().delta() * SECOND as f32);
        self.stride = (self.stride + speed * steps / PACE) % poses.walking.len() as f32;
        let pose =
            if speed > WALKING { poses.walking[self.stride as usize] } else { poses.standing };

        let heading = node.get::<Aim>().map_or(velocity, |aim| aim.heading);
        if heading.x.abs() > 0.1 {
            self.faces_left = heading.x < 0.0;
        }
        let color = match (node.get::<Burning>(), node.get::<Stunned>(), node.get::<Blessed>()) {
            (Some(_), _, _) => 0xffb080,
            (_, Some(_), _) => 0xa0a0b0,
            (_, _, Some(_)) => 0xffffb8,
            _ => 0xffffff,
        };
        node.set_sprite(
            pose.flip(self.faces_left, false)
                .color(Color::hex(color))
                .material(frame.get::<Looks>().skin),
        );
        node.set_global_z(z::standing(node.position().y));
    }
}

/// Shows a weapon. It takes its bearer's global z, and as a child is drawn just after it.
pub(super) struct Grip;

impl Behaviour for Grip {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Looks>();
        uses.own::<Weapon>();
        uses.any::<Side>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let (Some(weapon), Some(bearer)) = (node.get::<Weapon>(), node.parent()) else { return };
        let (Some(&side), Some(place)) = (frame.behaviour::<Side>(bearer), frame.world(bearer))
        else {
            return;
        };
        let frames = frame.get::<Art>().army(side).weapon(weapon.arms);
        node.set_sprite(
            frames[(weapon.readiness() * 2.99) as usize].material(frame.get::<Looks>().skin),
        );
        node.set_global_z(z::standing(place.translation.y));
    }
}
