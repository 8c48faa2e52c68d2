//! Health bars.

use frameweave::prelude::*;

use super::player::Player;
use crate::scenes::demos::siege::art::{Art, side_color};
use crate::scenes::demos::siege::battle::{Body, Health};
use crate::scenes::demos::siege::troops::Side;

/// The colour of whatever is selected.
pub(super) const SELECTED: u32 = 0xffe860;

/// Shows its parent's health while that is hurt or selected.
pub(super) struct Bar;

impl Behaviour for Bar {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Player>();
        uses.any::<Health>();
        uses.any::<Side>();
        uses.any::<Body>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(owner) = node.parent() else { return };
        let (Some(health), Some(&side)) =
            (frame.behaviour::<Health>(owner), frame.behaviour::<Side>(owner))
        else {
            return;
        };
        let company = frame.behaviour::<Body>(owner).and_then(|body| body.company);
        let is_selected =
            company.is_some_and(|company| frame.get::<Player>().has_selected(side, company));
        let levels = &frame.get::<Art>().effects.bar;
        let level = levels[(health.fraction() * (levels.len() - 1) as f32) as usize];
        let highlighted = level.color(Color::hex(SELECTED)).size(Vec2::new(13.0, 4.5));
        node.set_sprite(if is_selected { highlighted } else { level.color(side_color(side)) });
        node.set_visible(health.points > 0 && (is_selected || health.fraction() < 0.6));
    }
}
