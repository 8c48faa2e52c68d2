//! The local player: which companies are selected, and the orders that they are given.

use frameweave::prelude::*;

use super::minimap::Pointed;
use crate::scenes::demos::siege::art::z;
use crate::scenes::demos::siege::battle::{Body, Order};
use crate::scenes::demos::siege::troops::Side;

/// How far beyond the box a soldier's feet may be, so that a click on one selects it.
const GRACE: f32 = 12.0;

/// The resource that holds the local player's choices.
#[derive(Debug)]
pub struct Player {
    /// The army that the player leads.
    pub side: Side,
    /// The selected companies of that army, with a bit for each one's index.
    pub selected: u64,
    /// Whether somebody else leads the other army.
    has_opponent: bool,
}

impl Player {
    #[cfg(feature = "net")]
    pub(crate) fn keep_to(&mut self, side: Side) {
        *self = Self { side, selected: 0, has_opponent: true };
    }

    pub(super) fn change_sides(&mut self) {
        if !self.has_opponent {
            (self.side, self.selected) = (self.side.enemy(), 0);
        }
    }

    pub(super) fn has_selected(&self, side: Side, company: u8) -> bool {
        side == self.side && self.selected >> company & 1 == 1
    }
}

/// The box that is dragged around soldiers.
pub(super) struct Marquee {
    node: NodeId,
    /// Where the drag began and where it is now, in the world.
    corners: Option<[Vec2; 2]>,
}

pub(super) fn install(app: &mut App) {
    let node = app.scene_mut().spawn_cosmetic().global_z(z::PLATES).id();
    app.insert(Marquee { node, corners: None });
    app.insert(Player { side: Side::Attackers, selected: 0, has_opponent: false });
}

/// Selects each company that has a soldier in the box, when the drag ends.
pub(super) fn select(
    input: Read<Input>,
    pointed: Read<Pointed>,
    mut soldiers: Query<(&Body, &Side, &Transform)>,
    mut marquee: Write<Marquee>,
    mut player: Write<Player>,
    commands: Commands,
) {
    if let Pointed::Field(at) = *pointed {
        let start = if input.just_pressed(Button::Left) || input.just_pressed(PadButton::South) {
            Some(at)
        } else {
            marquee.corners.map(|[start, _]| start)
        };
        marquee.corners = start.map(|start| [start, at]);
    }
    let Some([start, end]) = marquee.corners else { return };
    let area = Rect::new(start, end);
    if input.held(Button::Left) || input.held(PadButton::South) {
        let shade = Sprite::solid(Color::hex(0xfff0a0).with_alpha(0.18), 1.0).size(area.size());
        commands.change(marquee.node).at(start.midpoint(end)).sprite(shade);
        return;
    }

    marquee.corners = None;
    commands.change(marquee.node).draw_nothing();
    let (area, own) = (Rect::new(area.min - GRACE, area.max + GRACE), player.side);
    let caught = soldiers.reduce(
        |(body, &side, transform)| match body.company {
            Some(company) if side == own && area.contains(transform.translation.truncate()) => {
                1 << company
            }
            _ => 0,
        },
        |first: u64, second| first | second,
    );
    let is_adding = input.held(Key::ShiftLeft)
        || input.held(Key::ShiftRight)
        || input.held(PadButton::LeftBumper);
    player.selected = caught.unwrap_or(0) | if is_adding { player.selected } else { 0 };
}

/// Turns the frame's presses into orders.
pub(super) fn command(
    input: Read<Input>,
    pointed: Read<Pointed>,
    player: Read<Player>,
    mut players: Write<Players<Order>>,
) {
    let (side, companies) = (player.side, player.selected);
    let point = match *pointed {
        Pointed::Field(at) | Pointed::Minimap(at) => Some(at.round().as_ivec2()),
        Pointed::Nothing => None,
    };
    let orders = [
        point
            .filter(|_| input.just_pressed(Button::Right) || input.just_pressed(PadButton::West))
            .map(|to| Order::March { companies, to }),
        point
            .filter(|_| input.just_pressed(Key::Space) || input.just_pressed(PadButton::North))
            .map(|at| Order::Barrage { at }),
        (input.just_pressed(Key::R) || input.just_pressed(PadButton::East))
            .then_some(Order::Release { companies }),
    ];
    orders.into_iter().flatten().for_each(|order| players.send(side as usize, order));
}
