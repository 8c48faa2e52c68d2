//! What part of the world is shown.

use frameweave_render::Color;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

/// How far in front of and behind the plane z = 0 a node is still drawn.
const DEPTH_REACH: f32 = 100_000.0;

/// A 2D camera. It starts with the origin at the view's centre, y up and one unit to a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point of the world at the view's centre.
    pub position: Vec2,
    /// Pixels to a unit.
    pub zoom: f32,
    /// Radians, anticlockwise.
    pub rotation: f32,
    /// The colour behind all nodes.
    pub background: Color,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: Vec2::ZERO, zoom: 1.0, rotation: 0.0, background: Color::BLACK }
    }
}

impl Camera {
    /// The point of the world under a pixel, counted from the view's top left.
    pub fn screen_to_world(&self, pixel: Vec2, viewport: &Viewport) -> Vec2 {
        let centred = (pixel - viewport.size() / 2.0) * Vec2::new(1.0, -1.0);
        self.position + Vec2::from_angle(self.rotation).rotate(centred / self.zoom)
    }

    pub(crate) fn view_projection(&self, viewport: &Viewport) -> Mat4 {
        let scale = (2.0 * self.zoom / viewport.size().max(Vec2::ONE)).extend(-0.5 / DEPTH_REACH);
        Mat4::from_translation(Vec3::Z / 2.0)
            * Mat4::from_scale(scale)
            * Mat4::from_rotation_z(-self.rotation)
            * Mat4::from_translation(-self.position.extend(0.0))
    }
}

/// The resource that holds the size of the window or offscreen target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport(pub(crate) UVec2);

impl Viewport {
    /// Width and height in pixels.
    pub fn size(&self) -> Vec2 {
        self.0.as_vec2()
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self(UVec2::new(1280, 720))
    }
}

/// The six planes of a view, four to a SIMD register.
pub(crate) struct Frustum {
    sides: Mat4,
    near_and_far: Mat4,
}

impl Frustum {
    pub(crate) fn new(view_projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        // Scaled so that a cube reaches exactly its half-width towards each plane.
        let planes = |planes: [Vec4; 4]| {
            let [a, b, c, d] = planes.map(|plane| plane / plane.truncate().abs().element_sum());
            Mat4::from_cols(a, b, c, d).transpose()
        };
        Self {
            sides: planes([w + x, w - x, w + y, w - y]),
            near_and_far: planes([z, w - z, z, w - z]),
        }
    }

    /// `cube` is a centre and a half-width.
    #[inline]
    pub(crate) fn touches(&self, cube: Vec4) -> bool {
        let inside = |planes: &Mat4| {
            let distances = planes.x_axis * cube.x + planes.y_axis * cube.y;
            let distances = distances + planes.z_axis * cube.z + planes.w_axis;
            (distances + cube.w).cmpge(Vec4::ZERO).all()
        };
        inside(&self.sides) && inside(&self.near_and_far)
    }
}
