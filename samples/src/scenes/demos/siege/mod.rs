//! `siege`: two armies fight for a walled town, and the player leads one of them.
//!
//! The `battle` runs in fixed steps, and all that reaches it from outside is one [`Order`] for
//! each side and step. The `view` shows it, and turns input into orders. Commanders lead whatever
//! has no orders, so with no input the game plays itself.
//!
//! Each module uses only those before it: `troops`, `map`, `art`, `battle`, `view`.

mod art;
mod battle;
mod map;
mod troops;
mod view;

use frameweave::prelude::*;

use crate::scenes::FRAME;
use crate::scenes::setup::Setup;
pub use battle::{
    Blessed, Body, Burning, Commander, Company, Health, Order, Projectile, Route, Score, Soldier,
    Stunned,
};
pub use troops::Side;
pub use view::Player;
#[cfg(feature = "sound")]
pub(crate) use view::sounds::add_sounds;

pub(crate) const CONTROLS: &str = "drag to select companies, right-click to send them, R releases \
    them; Space calls a barrage; arrows or WASD pan and the wheel zooms; Escape opens the menu. On a \
    gamepad the sticks pan and zoom, South selects, West sends, East releases and North bombards";

pub(crate) fn siege(app: &mut App, setup: &mut Setup) -> Result<()> {
    app.get_mut::<Time>()?.set_fixed_step(FRAME.as_secs_f64())?;
    let map = map::Map::new(setup.nodes, setup.seed);
    let art = art::Art::paint(&mut *app.get_mut::<Textures>()?)?;
    battle::install(app, &map, setup.nodes)?;
    view::install(app, setup, &map, &art)?;
    app.insert(map);
    app.insert(art);
    app.mark_cosmetic::<art::Art>();

    let mut main_loop = app.get_mut::<Loop>()?;
    main_loop.insert(Place::Before("FixedUpdate/buckets"), battle::jobs())?;
    main_loop.add(Phase::PreUpdate, view::jobs())
}

/// Plays against another app that has the same battle. Player 0 leads the attackers.
#[cfg(feature = "net")]
pub fn connect(app: &mut App, link: frameweave::Link) -> Result<()> {
    app.connect::<Order>(link)?;
    app.get_mut::<Player>()?.keep_to(Side::BOTH[link.player()]);
    Ok(())
}
