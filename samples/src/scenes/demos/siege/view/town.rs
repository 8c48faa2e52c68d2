//! The looks of gates, towers and flags.

use frameweave::prelude::*;

use super::looks::Looks;
use crate::scenes::demos::siege::art::{Art, side_color, z};
use crate::scenes::demos::siege::battle::{Flag, Gate, Health};
use crate::scenes::demos::siege::map::Map;

/// The frames of a flag's wave that are shown in a second.
const FLUTTER: u128 = 9;

pub(super) enum Structure {
    Gate,
    Tower,
    Flag,
}

impl Structure {
    fn sprite(&self, node: &NodeMut, frame: &Frame) -> Option<Sprite> {
        let art = frame.get::<Art>();
        Some(match self {
            Self::Tower => art.buildings.tower,
            Self::Gate => {
                let lane = frame.get::<Map>().layout.lane(node.get::<Gate>()?.lane);
                let health = node.get::<Health>()?.fraction();
                let state = usize::from(health < 0.5) + usize::from(health == 0.0);
                art.buildings.gates[usize::from(lane.outward.y == 0.0)][state]
            }
            Self::Flag => {
                let frames = &art.army(node.get::<Flag>()?.holder).flag;
                frames
                    [(frame.time().elapsed().as_millis() * FLUTTER / 1000) as usize % frames.len()]
            }
        })
    }
}

impl Behaviour for Structure {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Looks>();
        uses.resource::<Map>();
        uses.own::<Gate>();
        uses.own::<Health>();
        uses.own::<Flag>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(sprite) = self.sprite(node, frame) else { return };
        let is_wreckage = node.get::<Health>().is_some_and(|health| health.points == 0);
        node.set_sprite(sprite.material(frame.get::<Looks>().skin));
        node.set_global_z(if is_wreckage { z::FALLEN } else { z::standing(node.position().y) });
    }
}

/// Colours a child of a flag.
pub(super) enum Ring {
    /// In the holder's colour.
    Held,
    /// In the other side's colour. It grows as they take the flag.
    Contested,
}

impl Behaviour for Ring {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.any::<Flag>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(flag) = node.parent().and_then(|parent| frame.behaviour::<Flag>(parent)) else {
            return;
        };
        let (side, scale) = match self {
            Self::Held => (flag.holder, 1.0),
            Self::Contested => (flag.holder.enemy(), flag.danger()),
        };
        node.set_tint(side_color(side));
        node.transform_mut().scale = Vec3::splat(scale);
    }
}
