//! The score along the top, the player's state along the bottom, and the news of a day won.

use frameweave::prelude::*;

use super::player::Player;
use super::screen::{self, Pin};
use crate::scenes::demos::siege::art::side_color;
use crate::scenes::demos::siege::battle::{Batteries, SECOND, Score};
use crate::scenes::demos::siege::troops::Side;

const METER: Vec2 = Vec2::new(250.0, 6.0);
/// The steps for which the winner of a day is shown.
const NEWS: u64 = 5 * SECOND as u64;

/// A part of the HUD.
#[derive(Clone, Copy)]
pub(super) enum Readout {
    Standing(Side),
    /// A bar that grows towards the middle, and wins the day when it gets there.
    Meter(Side),
    Day,
    Player,
    News,
}

impl Behaviour for Readout {
    const COSMETIC: bool = true;
}

pub(super) fn spawn(scene: &mut Scene) {
    let (top, bottom) = (Vec2::new(0.5, 1.0), Vec2::new(0.5, 0.0));
    Pin::spawn(scene, top, Vec2::Y * -30.0).sprite(screen::panel(Vec2::new(620.0, 48.0)));
    for (side, sign) in [(Side::Attackers, -1.0), (Side::Defenders, 1.0)] {
        let (x, outer) = (sign * 296.0, Vec2::new(0.5 + sign / 2.0, 0.5));
        let label = Label::new("").size(15.0).anchor(outer);
        Pin::spawn(scene, top, Vec2::new(x, -22.0)).label(label).behaviour(Readout::Standing(side));
        Pin::spawn(scene, top, Vec2::new(x, -42.0))
            .sprite(meter(side, 1.0))
            .tint(Color::WHITE.with_alpha(0.1));
        Pin::spawn(scene, top, Vec2::new(x, -42.0)).behaviour(Readout::Meter(side));
    }
    let gold = Label::new("").color(Color::hex(0xf2c744));
    Pin::spawn(scene, top, Vec2::Y * -30.0).label(gold.clone().size(20.0)).behaviour(Readout::Day);
    let news =
        Pin::spawn(scene, top, Vec2::Y * -120.0).sprite(screen::panel(Vec2::new(620.0, 76.0)));
    news.label(gold.size(40.0)).behaviour(Readout::News);
    let state =
        Pin::spawn(scene, bottom, Vec2::Y * 26.0).sprite(screen::panel(Vec2::new(620.0, 30.0)));
    state.label(Label::new("").size(15.0)).behaviour(Readout::Player);
}

fn meter(side: Side, fraction: f32) -> Sprite {
    let outer = Vec2::new(f32::from(side == Side::Defenders), 0.5);
    Sprite::solid(side_color(side), 1.0).size(METER.with_x(METER.x * fraction)).anchor(outer)
}

/// Setting the text that a label already has costs no layout, so each is simply written anew.
pub(super) fn refresh(
    (time, score, batteries): (Read<Time>, Read<Score>, Read<Batteries>),
    player: Read<Player>,
    mut readouts: Query<(NodeId, &Readout)>,
    commands: Commands,
) {
    readouts.for_each(|(node, readout)| {
        let node = commands.change(node);
        match *readout {
            Readout::Standing(side) => {
                let (flags, days) = (score.flags[side as usize], score.days[side as usize]);
                node.text(format!("{side:?}  ·  flags {flags}  ·  days won {days}"))
            }
            Readout::Meter(side) => node.sprite(meter(side, score.progress(side))),
            Readout::Day => node.text(format!("DAY {}", 1 + score.days[0] + score.days[1])),
            Readout::Player => node.text(describe(&player, &batteries)),
            Readout::News => match score.last_win.filter(|(_, step)| time.step() < step + NEWS) {
                Some((side, _)) => node.visible(true).text(format!("The {side:?} win the day")),
                None => node.visible(false),
            },
        };
    });
}

fn describe(player: &Player, batteries: &Batteries) -> String {
    let selection = match player.selected.count_ones() {
        0 => "Drag to select".to_owned(),
        count => format!("{count} selected: right-click to send"),
    };
    let barrage = match batteries.0[player.side as usize].wait.div_ceil(SECOND) {
        0 => "Space: barrage".to_owned(),
        seconds => format!("Barrage in {seconds} s"),
    };
    format!("You lead the {:?}   ·   {selection}   ·   {barrage}   ·   Esc: menu", player.side)
}
