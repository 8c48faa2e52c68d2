//! The mark at the view's centre that a gamepad points with, while its stick moves the view.

use frameweave::prelude::*;

use super::camera::View;
use super::minimap::Pointed;
use super::screen::Pin;
use crate::scenes::demos::siege::art::{Art, z};

pub(super) struct Reticle {
    node: NodeId,
    /// Whether a pad has been used more lately than the mouse.
    is_in_use: bool,
}

pub(super) fn install(app: &mut App, art: &Art) {
    let mut scene = app.scene_mut();
    let ring = Pin::spawn(&mut scene, Vec2::splat(0.5), Vec2::ZERO).global_z(z::PLATES);
    let node = ring.sprite(art.effects.ring.size(Vec2::splat(28.0))).visible(false).id();
    drop(scene);
    app.insert(Reticle { node, is_in_use: false });
    app.mark_cosmetic::<Reticle>();
}

pub(super) fn is_pad_used(input: &Input) -> bool {
    input.gamepads().any(|pad| pad.left_stick() != Vec2::ZERO || pad.right_stick() != Vec2::ZERO)
        || input.events().iter().any(|event| matches!(event, InputEvent::PadButton { .. }))
}

pub(super) fn point(
    (input, view): (Read<Input>, Read<View>),
    (mut reticle, mut pointed): (Write<Reticle>, Write<Pointed>),
    commands: Commands,
) {
    let is_in_use = is_pad_used(&input) || reticle.is_in_use && input.motion() == Vec2::ZERO;
    if std::mem::replace(&mut reticle.is_in_use, is_in_use) != is_in_use {
        commands.change(reticle.node).visible(is_in_use);
    }
    if is_in_use {
        *pointed = Pointed::Field(view.centre);
    }
}
