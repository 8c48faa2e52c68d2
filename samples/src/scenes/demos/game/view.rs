//! Fitting the arena and its text to a view of any size.

use frameweave::prelude::*;

use crate::scenes::setup::HALF_VIEW;

/// Has the scene's camera show the arena, and nothing beyond it.
pub(super) fn frame(scene: &mut Scene) {
    scene.camera_mut().fit = Some(HALF_VIEW * 2.0);
}

/// Spawns text over all else.
pub(super) fn caption(scene: &mut Scene, label: Label, place: Vec2) -> NodeId {
    scene.spawn().at(place).global_z(f32::MAX).label(label).id()
}
