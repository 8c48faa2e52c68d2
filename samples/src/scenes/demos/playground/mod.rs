//! `playground`: rigid bodies to drag, topple and blow up.
//!
//! `yard` builds a wrecking ball, a pyramid of bricks and a pool of marbles that a paddle stirs.
//! `hand` is the mouse. All of it runs in fixed steps, so it can be saved and rolled back.

mod hand;
mod yard;

use frameweave::physics::{self, Physics};
use frameweave::prelude::*;
use frameweave::tween::Tweens;

use crate::scenes::setup::{HALF_VIEW, Setup};

pub(crate) const CONTROLS: &str =
    "drag anything with the left button; the right one sets off a blast; L shows the colliders";

const UNITS_IN_A_METRE: f32 = 80.0;

pub(crate) fn playground(app: &mut App, setup: &mut Setup) -> Result<()> {
    app.add_plugin(Physics::new(UNITS_IN_A_METRE))?;
    app.add_plugin(Tweens)?;
    yard::build(app, setup)?;
    hand::install(app)?;
    app.scene_mut().camera_mut().fit = Some(HALF_VIEW * 2.0);
    app.scene_mut().camera_mut().background = Color::hex(0x171b26);
    app.add_job(Phase::PreUpdate, "show colliders", show_colliders)
}

fn show_colliders(input: Read<Input>, mut main_loop: Write<Loop>) -> Result<()> {
    let is_on = main_loop.is_enabled(physics::DEBUG_LINES)?;
    main_loop.set_enabled(physics::DEBUG_LINES, is_on != input.just_pressed(Key::L))
}
