//! Fitting the arena and its text to a view of any size.

use frameweave::prelude::*;

use crate::scenes::setup::HALF_VIEW;

/// Makes the scene's camera show exactly the arena.
pub(super) fn frame(scene: &mut Scene) {
    scene.camera_mut().fit = Some(HALF_VIEW * 2.0);
}

/// Makes a node text that is drawn on top of everything else.
pub(super) fn caption(node: NodeEdit, label: Label, place: Vec2) -> NodeId {
    node.at(place).global_z(f32::MAX).label(label).id()
}
