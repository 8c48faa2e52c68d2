//! The score along the top, a line along the bottom, and the news of a day won.
//!
//! These are children of the main camera. A camera of their own, as in the sample, would cost Bevy
//! another pass over every entity.

use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::label::{label, write};
use super::layer;
use crate::scene::{HALF_VIEW, at};
use crate::siege::art::side_color;
use crate::siege::battle::{Batteries, Luck, SECOND, Score};
use crate::siege::gallery::hex;
use crate::siege::troops::Side;

const METER: Vec2 = Vec2::new(250.0, 6.0);
/// The steps for which the winner of a day is shown.
const NEWS: u64 = 5 * SECOND as u64;

#[derive(Component)]
pub(super) enum Readout {
    Standing(Side),
    Day,
    Player,
    News,
}

#[derive(Component)]
pub(super) struct Meter(Side);

#[derive(Component)]
pub(super) struct NewsPanel;

/// A dark plate, at this point from the centre of the screen.
pub(super) fn panel(size: Vec2, place: Vec2) -> (Sprite, Transform) {
    (Sprite::from_color(hex(0x10121a).with_alpha(0.985), size), at(place, layer::HUD))
}

pub(super) fn spawn(world: &mut World, camera: Entity) {
    let (white, gold) = (LinearRgba::WHITE, hex(0xf2c744));
    let strip = |height, y| (panel(Vec2::new(620.0, height), Vec2::Y * y), ChildOf(camera));
    world.spawn(strip(30.0, 26.0 - HALF_VIEW.y)).with_child((label(15.0, white), Readout::Player));
    let mut news = world.spawn((strip(76.0, HALF_VIEW.y - 120.0), NewsPanel));
    news.with_child((label(40.0, gold), Readout::News));

    let mut top = world.spawn(strip(48.0, HALF_VIEW.y - 30.0));
    top.with_child((label(20.0, gold), Readout::Day));
    for (side, sign) in [(Side::Attackers, -1.0), (Side::Defenders, 1.0)] {
        let outer = |y| (at(Vec2::new(sign * 296.0, y), 1.0), Anchor(Vec2::X * sign / 2.0));
        let meter = |alpha| Sprite::from_color(side_color(side).0.with_alpha(alpha), METER);
        let (text, font, color, _) = label(12.0, white);
        top.with_child((text, font, color, outer(8.0), Readout::Standing(side)));
        top.with_child((meter(0.1), outer(-12.0)));
        top.with_child((meter(1.0), outer(-12.0), Meter(side)));
    }
}

pub(super) fn refresh(
    readouts: Query<(&Readout, &mut Text2d)>,
    meters: Query<(&Meter, &mut Sprite)>,
    mut news_panel: Single<&mut Visibility, With<NewsPanel>>,
    (score, batteries, luck): (Res<Score>, Res<Batteries>, Res<Luck>),
) {
    let news = score.last_win.filter(|(_, step)| luck.step < step + NEWS);
    news_panel.set_if_neq(news.map_or(Visibility::Hidden, |_| Visibility::Inherited));
    for (&Meter(side), mut sprite) in meters {
        sprite.custom_size = Some(METER.with_x(METER.x * score.progress(side)));
    }
    for (readout, label) in readouts {
        let text = match *readout {
            Readout::Standing(side) => {
                let (flags, days) = (score.flags[side as usize], score.days[side as usize]);
                format!("{side:?} : flags {flags} : days won {days}")
            }
            Readout::Day => format!("DAY {}", 1 + score.days[0] + score.days[1]),
            Readout::Player => {
                let seconds = batteries.0[Side::Attackers as usize].div_ceil(SECOND);
                format!("The commanders lead the Attackers  :  Next barrage in {seconds} s")
            }
            Readout::News => {
                news.map_or(String::new(), |(side, _)| format!("The {side:?} win the day"))
            }
        };
        write(label, text);
    }
}
