//! What shows a company as a whole: its strength, its losses, its goal and its dot on the minimap.

use frameweave::prelude::*;

use super::bar::SELECTED;
use super::camera::View;
use super::minimap::Minimap;
use super::player::Player;
use crate::scenes::demos::siege::art::{Art, side_color};
use crate::scenes::demos::siege::battle::Company;

/// The seconds for which a number floats.
const FLOAT: f32 = 1.1;

fn is_selected(company: &Company, frame: &Frame) -> bool {
    frame.get::<Player>().has_selected(company.side, company.index)
}

/// The label over a commander, with the company's number and strength.
pub(super) struct Banner {
    pub(super) company: NodeId,
}

impl Behaviour for Banner {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<View>();
        uses.resource::<Player>();
        uses.any::<Company>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(company) = frame.behaviour::<Company>(self.company) else { return };
        let dark = side_color(company.side) * Color::hex(0x707070);
        let color = if is_selected(company, frame) { Color::hex(0xb88400) } else { dark };
        node.set_sprite(Sprite::solid(color, 1.0).size(Vec2::new(70.0, 16.0)));
        node.transform_mut().scale = frame.get::<View>().label_scale(2.5);
        frame.commands().change(node.id()).text(format!(
            "{} · {}",
            company.index + 1,
            company.strength
        ));
    }
}

/// A number that floats up from a wound, and counts all that the company suffers meanwhile.
pub(super) struct Tally {
    company: NodeId,
    /// The company's wounds when the number set off.
    wounds_before: u32,
    origin: Vec2,
    /// From 0 to 1.
    age: f32,
}

impl Tally {
    pub(super) fn new(company: NodeId) -> Self {
        // Each starts at another age, so that they do not all set off together.
        let age = Random::new(0, company.number()).unit();
        Self { company, wounds_before: 0, origin: Vec2::NAN, age }
    }
}

impl Behaviour for Tally {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<View>();
        uses.any::<Company>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(company) = frame.behaviour::<Company>(self.company) else { return };
        self.age += frame.time().delta() / FLOAT;
        if self.age >= 1.0 || self.origin.is_nan() {
            (self.age, self.origin, self.wounds_before) =
                (self.age.fract(), company.last_wound, company.wounds);
        }
        let wounds = company.wounds.wrapping_sub(self.wounds_before);
        node.set_position(self.origin + Vec2::Y * (24.0 + 40.0 * self.age));
        node.transform_mut().scale = frame.get::<View>().label_scale(1.3);
        node.set_tint(Color::hex(0xfff4c0).with_alpha(4.0 * (1.0 - self.age)));
        node.set_visible(wounds > 0);
        frame.commands().change(node.id()).text(format!("-{wounds}"));
    }
}

/// A company's dot on the minimap.
pub(super) struct Marker {
    pub(super) company: NodeId,
}

impl Behaviour for Marker {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Minimap>();
        uses.resource::<Player>();
        uses.any::<Company>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(company) = frame.behaviour::<Company>(self.company) else { return };
        let color = if is_selected(company, frame) {
            Color::hex(SELECTED)
        } else {
            side_color(company.side)
        };
        let size = Vec2::splat(6.0 * frame.get::<Minimap>().pixel);
        node.set_sprite(frame.get::<Art>().effects.dot.size(size).color(color));
    }
}

/// A ring where a selected company is going. It is a child of the company's node.
pub(super) struct Goal;

impl Behaviour for Goal {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Player>();
        uses.any::<Company>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(company) = node.parent().and_then(|parent| frame.behaviour::<Company>(parent))
        else {
            return;
        };
        let color = Color::hex(SELECTED).with_alpha(if company.obeys_for > 0 { 1.0 } else { 0.3 });
        node.set_sprite(frame.get::<Art>().effects.ring.color(color));
        node.set_visible(is_selected(company, frame));
    }
}
