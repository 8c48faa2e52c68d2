//! The `siege` sample, playing itself. The rules are the sample's, and its comments explain them.
//!
//! The map, the troops' numbers and the art are the sample's own files. The `battle` and the `view`
//! follow the sample's modules of the same names. What only a player would use is left out: orders,
//! selection and the menu.

#[allow(dead_code)]
#[path = "../../../../../samples/src/scenes/demos/siege/art/mod.rs"]
mod art;
mod battle;
mod census;
mod gallery;
#[path = "../../../../../samples/src/scenes/demos/siege/map/mod.rs"]
pub(crate) mod map;
#[path = "../../../../../samples/src/scenes/demos/siege/troops.rs"]
pub(crate) mod troops;
mod view;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

use crate::{FRAME, START_UP};
pub(crate) use census::Census;
pub(crate) use view::Tiles;

pub(crate) fn build(app: &mut App, units: usize, seed: u64, tiles: Tiles) -> Result {
    let (map, gallery) = (map::Map::new(units, seed), gallery::Gallery::paint(app.world_mut())?);
    battle::install(app, &map, units);
    view::install(app, &map, &gallery, tiles)?;
    app.insert_resource(gallery).insert_resource(Time::<Fixed>::from_duration(FRAME));

    // The battle waits out the start-up, so that the timed frames hold the sample's steps.
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.add_systems(PostUpdate, |frames: Res<FrameCount>, mut time: ResMut<Time<Virtual>>| {
        if frames.0 as usize + 1 == START_UP {
            time.unpause();
        }
    });
    Ok(())
}
