//! The camera, and culling against it.

use frameweave_samples::VIEW;
use glam::{Mat4, Vec2, Vec3, Vec3A, Vec4};

/// Half the size of the view.
pub(crate) const HALF_VIEW: Vec2 = Vec2::new(VIEW.x as f32 / 2.0, VIEW.y as f32 / 2.0);
const DEPTH: f32 = 200_000.0;

pub(crate) struct View {
    pub(crate) projection: Mat4,
    /// Six planes, transposed so that four are tested at once.
    planes: [Mat4; 2],
}

impl View {
    pub(crate) fn new() -> Self {
        let scale = HALF_VIEW.recip().extend(-DEPTH.recip());
        let projection = Mat4::from_translation(Vec3::Z / 2.0) * Mat4::from_scale(scale);
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| projection.row(row));
        let planes = [[w + x, w - x, w + y, w - y], [z, w - z, z, w - z]].map(|planes| {
            // Each plane is scaled so that a cube's extent along its normal equals the cube's
            // half-width.
            let [a, b, c, d] = planes.map(|plane| plane / plane.truncate().abs().element_sum());
            Mat4::from_cols(a, b, c, d).transpose()
        });
        Self { projection, planes }
    }

    /// Whether all of a box is in view.
    #[inline(always)]
    pub(crate) fn holds(&self, min: Vec3A, max: Vec3A) -> bool {
        // A little slack lets in a centre that is exactly on an edge, whose sprite is half in view.
        const SLACK: f32 = 0.01;
        let [sides, ends] = self.planes.each_ref().map(|planes| {
            let Mat4 { x_axis, y_axis, z_axis, w_axis } = *planes;
            (x_axis * min.x).min(x_axis * max.x)
                + (y_axis * min.y).min(y_axis * max.y)
                + (z_axis * min.z).min(z_axis * max.z)
                + w_axis
        });
        sides.min(ends).cmpge(Vec4::splat(-SLACK)).all()
    }

    /// Whether any part of a cube may be in view.
    #[inline(always)]
    pub(crate) fn sees(&self, centre: Vec3A, half_width: f32) -> bool {
        let [sides, ends] = self.planes.each_ref().map(|planes| {
            let Mat4 { x_axis, y_axis, z_axis, w_axis } = *planes;
            x_axis * centre.x + y_axis * centre.y + z_axis * centre.z + w_axis
        });
        sides.min(ends).cmpge(Vec4::splat(-half_width)).all()
    }
}
