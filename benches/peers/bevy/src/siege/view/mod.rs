//! All that is seen. It reads the battle, and changes nothing in it.
//!
//! A component is written only when its value changes, so that Bevy's change detection rests.

mod banner;
mod bar;
mod blend;
mod camera;
mod figure;
mod ground;
mod hud;
mod label;
mod layer;
mod minimap;
mod scenery;
mod sparks;
mod town;

use bevy::prelude::*;

use super::gallery::Gallery;
use super::map::Map;
pub(super) use camera::View;
pub(crate) use ground::Tiles;

pub(super) fn install(app: &mut App, map: &Map, gallery: &Gallery, tiles: Tiles) -> Result {
    let world = app.world_mut();
    ground::spawn(world, map.layout, gallery, tiles)?;
    scenery::spawn(world, map, gallery);
    let camera = camera::spawn(world, map.layout);
    hud::spawn(world, camera);
    minimap::spawn(world, map, camera)?;

    let blend = (blend::walkers, blend::projectiles);
    let dress = (figure::dress_soldiers, figure::dress_weapons, bar::dress);
    let animate = (figure::walk, figure::wield, bar::fill, town::gates, town::flags, town::rings);
    let effects = (sparks::kindle, sparks::play, sparks::lay_down, sparks::fade);
    let overlay = (banner::banners, banner::tallies, minimap::follow, hud::refresh);
    app.add_systems(Startup, (figure::dress_commanders, banner::dress, town::dress))
        .add_systems(Update, (blend, dress, animate, effects, (camera::tour, overlay).chain()));
    Ok(())
}
