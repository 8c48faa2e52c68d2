//! All that is seen, and the player's controls. None of it is simulated.
//!
//! Its nodes and behaviours are cosmetic, so they can come and go at the frame's rate. It reads the
//! battle, and the one way back is the orders that `player` sends.

mod banner;
mod bar;
mod camera;
mod dress;
mod figure;
mod hud;
mod looks;
mod menu;
mod minimap;
mod player;
mod reticle;
mod scenery;
mod screen;
#[cfg(feature = "sound")]
pub(super) mod sounds;
mod sparks;
mod town;

use frameweave::prelude::*;

use super::art::Art;
use super::map::Map;
use crate::scenes::setup::Setup;
pub use player::Player;

pub(super) fn install(app: &mut App, setup: &mut Setup, map: &Map, art: &Art) -> Result<()> {
    let looks = looks::install(app, map)?;
    scenery::spawn(&mut app.scene_mut(), map, art, looks.skin)?;
    app.scene_mut().add_camera(Camera::screen());
    camera::install(app, map);
    minimap::install(app, setup, map)?;
    player::install(app);
    reticle::install(app, art);
    hud::spawn(&mut app.scene_mut());
    app.mark_cosmetic::<camera::View>();
    app.mark_cosmetic::<menu::Menu>();
    app.mark_cosmetic::<minimap::Minimap>();
    app.mark_cosmetic::<minimap::Pointed>();
    app.mark_cosmetic::<player::Marquee>();
    app.mark_cosmetic::<Player>();
    menu::install(app)
}

/// The jobs of each frame. They belong in `PreUpdate`, which goes on during a pause.
pub(super) fn jobs() -> Group {
    Group::new("view")
        .with(Job::new("menu", menu::navigate))
        .with(Job::new("point", minimap::point))
        .with(Job::new("reticle", reticle::point))
        .with(Job::new("select", player::select))
        .with(Job::new("command", player::command))
        .with(Job::new("camera", camera::steer))
        .with(Job::new("minimap", minimap::place))
        .with(Job::new("pins", screen::place))
        .with(Job::new("hud", hud::refresh))
        .with(Job::new("dress soldiers", dress::soldiers))
        .with(Job::new("dress commanders", dress::commanders))
        .with(Job::new("dress town", dress::town))
        .with(Job::new("bursts", sparks::bursts))
}
