//! The part of a sprite that says where it is drawn.

use frameweave_render::Quad;
use glam::{Affine3A, Vec2, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

/// A rectangle in a node's xy plane. A negative size mirrors it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub(super) size: Vec2,
    /// The point that lies on the node, as a fraction of the size.
    pub(super) anchor: Vec2,
}

impl Outline {
    /// The rectangle in world space, and its centre.
    #[inline(always)]
    pub(crate) fn quad(self, world: Affine3A) -> (Quad, Vec3A) {
        let (x, y) = (world.matrix3.x_axis * self.size.x, world.matrix3.y_axis * self.size.y);
        let origin = world.translation - x * self.anchor.x - y * self.anchor.y;
        (Quad { x: x.into(), y: y.into(), origin: origin.into() }, origin + (x + y) * 0.5)
    }

    /// The rectangle in world space, and its bounding cube as a centre and a half-width.
    #[inline(always)]
    pub(crate) fn place(self, world: Affine3A) -> (Quad, Vec4) {
        let (quad, centre) = self.quad(world);
        let reach = (world.x_axis * self.size.x).abs() + (world.y_axis * self.size.y).abs();
        (quad, centre.extend(reach.max_element() * 0.5))
    }
}
