//! `game`: a shooter in which shots carve a way through curtains of bullets.
//!
//! Each [`Screen`] is a scene on the stack. Ships are nodes with a [`Hull`], moved in fixed steps
//! and interpolated between them. [`Bullets`] are a plain vector, collided in wide jobs and drawn
//! as one batch. Timers start the waves, and listeners update the [`Round`].

mod art;
mod bullets;
mod collision;
mod enemy;
mod hud;
mod round;
mod scenery;
mod screens;
mod ship;
#[cfg(feature = "sound")]
mod sounds;
mod view;

use frameweave::prelude::*;

use crate::scenes::setup::Setup;
use art::Art;
pub use bullets::{Bullet, Bullets, Side};
pub use collision::Hull;
pub use round::Round;
pub use screens::Screen;
#[cfg(feature = "sound")]
pub(crate) use sounds::add_sounds;

pub(crate) const CONTROLS: &str = "arrows or WASD fly and Space fires, or hold the mouse button to \
    do both; Shift slows; Escape pauses. On a gamepad the left stick flies, South fires and Start pauses";

/// What every scene is built from.
#[derive(Clone, Copy)]
struct Kit {
    art: Art,
    seed: u64,
    max_bullets: usize,
}

pub(crate) fn game(app: &mut App, setup: &mut Setup) -> Result<()> {
    let kit = Kit { art: Art::paint(app, setup)?, seed: setup.seed, max_bullets: setup.nodes };
    screens::menu(&mut app.scene_mut(), kit);
    app.insert(kit);
    app.insert(Screen::Menu);
    app.insert(round::Best(0));
    app.mark_cosmetic::<Kit>();
    round::register(app)?;
    screens::register(app, kit)?;
    app.add_job(Phase::PreUpdate, "navigate", screens::navigate)
}
