//! What part of the world is shown, and where.

mod frustum;
pub(super) mod list;
mod mask;
pub(super) mod param;
mod viewport;

use frameweave_render::{Area, Color, Target, math};
use glam::{Affine3A, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

pub(crate) use frustum::{Frustum, SpreadPlanes};
pub use mask::Mask;
pub use viewport::{Rect, Viewport};

/// How a camera flattens the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Parallel. At zoom 1 and with no `fit`, a unit is a logical pixel.
    Orthographic,
    /// With this vertical field of view at zoom 1, in radians.
    Perspective(f32),
}

/// A view of a scene. It looks along its own negative z axis, with y up.
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// let mut scene = app.scene_mut();
/// *scene.camera_mut() = Camera::perspective(1.0);
/// scene.camera_mut().position = Vec3::new(0.0, 5.0, 10.0);
/// scene.camera_mut().look_at(Vec3::ZERO, Vec3::Y);
///
/// scene.add_camera(Camera::screen());
/// scene.spawn().mask(Mask::SCREEN).at(Vec2::new(60.0, 20.0)).label(Label::new("Score: 0"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is in the world.
    pub position: Vec3,
    /// How it is turned. Of unit length.
    pub rotation: Quat,
    /// How it flattens the world.
    pub projection: Projection,
    /// Magnifies the picture.
    pub zoom: f32,
    /// The least distance ahead at which it sees. It must be above 0 for a perspective.
    pub near: f32,
    /// The greatest distance ahead at which it sees.
    pub far: f32,
    /// The part of the viewport that it draws to, from (0, 0) at the bottom left to (1, 1).
    pub area: Rect,
    /// A size in units to show in any viewport. It then draws to the largest part of its area
    /// that has this shape, and an orthographic camera at zoom 1 shows exactly this much.
    pub fit: Option<Vec2>,
    /// The point of its area that it looks straight at, from (0, 0) at the bottom left to (1, 1).
    pub anchor: Vec2,
    /// Blended over its area before its nodes.
    pub background: Color,
    /// It draws the nodes that share a layer with this.
    pub mask: Mask,
    /// Higher is drawn later. Equal ones are drawn in the order added.
    pub order: i32,
    /// Whether it draws at all.
    pub enabled: bool,
    /// Whether nodes out of view are skipped. It changes the cost, never the picture.
    pub culling: bool,
    /// Whether neighbours share draw calls. It changes the cost, never the picture.
    pub batching: bool,
    /// A texture that it draws to in place of the view. Its area is then a part of that.
    pub target: Option<Target>,
    /// Whether it takes four samples of each pixel, which smooths the edges of meshes and sprites.
    pub msaa: bool,
    /// Whether it and the corners of its sprites keep to whole pixels, for pixel art. A perspective
    /// camera ignores this.
    pub snap: bool,
}

/// The half-line under a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts, at the camera's `near`.
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Camera {
    /// A 2D camera over black, with the origin at the view's centre. Every scene starts with one.
    pub fn orthographic() -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            projection: Projection::Orthographic,
            zoom: 1.0,
            near: -100_000.0,
            far: 100_000.0,
            area: Rect::new(Vec2::ZERO, Vec2::ONE),
            fit: None,
            anchor: Vec2::splat(0.5),
            background: Color::BLACK,
            mask: Mask::WORLD,
            order: 0,
            enabled: true,
            culling: true,
            batching: true,
            target: None,
            msaa: false,
            snap: false,
        }
    }

    /// A 3D camera that sees from 0.1 to 100,000 units ahead, with a vertical field of view.
    pub fn perspective(radians: f32) -> Self {
        Self { projection: Projection::Perspective(radians), near: 0.1, ..Self::orthographic() }
    }

    /// Draws [`Mask::SCREEN`] at order 1,000, in logical pixels from the view's bottom left.
    pub fn screen() -> Self {
        Self {
            anchor: Vec2::ZERO,
            background: Color::TRANSPARENT,
            mask: Mask::SCREEN,
            order: 1000,
            ..Self::orthographic()
        }
    }

    /// Turns towards `target`, with `up` as nearly up as can be.
    pub fn look_at(&mut self, target: Vec3, up: Vec3) {
        let back = (self.position - target).normalize_or(Vec3::Z);
        let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
        self.rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    }

    /// The ray under a pixel, which is counted from the viewport's top left.
    pub fn screen_to_ray(&self, pixel: Vec2, viewport: &Viewport) -> Ray {
        let aside = (pixel - self.focus(viewport)) * Vec2::new(1.0, -1.0) / self.scale(viewport);
        let (origin, direction) = match self.projection {
            Projection::Orthographic => (aside.extend(-self.near), Vec3::NEG_Z),
            Projection::Perspective(_) => (aside.extend(-1.0) * self.near, aside.extend(-1.0)),
        };
        Ray {
            origin: self.position + math::quat_mul_vec3(self.rotation, origin),
            direction: math::quat_mul_vec3(self.rotation, direction.normalize()),
        }
    }

    /// The point of the plane z = 0 under a pixel. Past the horizon, it is the ray's far end.
    pub fn screen_to_world(&self, pixel: Vec2, viewport: &Viewport) -> Vec2 {
        let Ray { origin, direction } = self.screen_to_ray(pixel, viewport);
        let along = Some(-origin.z / direction.z).filter(|along| (0.0..f32::MAX).contains(along));
        (origin + direction * along.unwrap_or(self.far - self.near)).truncate()
    }

    /// The pixel that shows a point, unless the point is behind a perspective camera.
    pub fn world_to_screen(&self, point: Vec3, viewport: &Viewport) -> Option<Vec2> {
        let seen = math::quat_mul_vec3(self.rotation.inverse(), point - self.position);
        let distance = if self.projection == Projection::Orthographic { 1.0 } else { -seen.z };
        let aside = seen.truncate() * self.scale(viewport) / distance;
        (distance > 0.0).then(|| self.focus(viewport) + aside * Vec2::new(1.0, -1.0))
    }

    /// How far ahead of the camera a point is.
    #[inline]
    pub(crate) fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.position).dot(math::quat_mul_vec3(self.rotation, Vec3::NEG_Z))
    }

    /// The matrix from world to clip space. Depth runs from 1 at `near` to 0 at `far`, which
    /// spreads a float's precision evenly.
    pub(crate) fn view_projection(&self, viewport: &Viewport) -> Mat4 {
        let Self { near, far, .. } = *self;
        let scale = 2.0 * self.scale(viewport) / self.pixels(viewport).size().max(Vec2::ONE);
        let shift = self.anchor_on_pixel(viewport) * 2.0 - 1.0;
        let (z, w) = match self.projection {
            Projection::Orthographic => {
                (Vec4::Z / (far - near), Vec4::new(shift.x, shift.y, far / (far - near), 1.0))
            }
            Projection::Perspective(_) => (
                Vec4::new(-shift.x, -shift.y, near / (far - near), -1.0),
                Vec4::Z * near / (1.0 - near / far),
            ),
        };
        Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, z, w)
            * Mat4::from_quat(self.rotation.inverse())
            * Mat4::from_translation(-self.snapped_position(viewport))
    }

    pub(crate) fn snaps(&self) -> bool {
        self.snap && self.projection == Projection::Orthographic
    }

    /// If the camera did not snap too, still sprites would move a pixel in different frames.
    fn snapped_position(&self, viewport: &Viewport) -> Vec3 {
        let snapped =
            (self.position.truncate() * self.scale(viewport)).round() / self.scale(viewport);
        if self.snaps() && snapped.is_finite() {
            snapped.extend(self.position.z)
        } else {
            self.position
        }
    }

    /// An orthographic camera looks at a corner of a pixel, or whole coordinates would fall between
    /// pixels in a view with an odd side. The spare pixel goes right, or below.
    fn anchor_on_pixel(&self, viewport: &Viewport) -> Vec2 {
        let size = self.pixels(viewport).size().max(Vec2::ONE);
        let exact = self.anchor * size;
        let corner = Vec2::new((exact.x - 0.5).ceil(), (exact.y + 0.5).floor());
        let is_as_given = self.projection != Projection::Orthographic || corner == exact;
        if is_as_given { self.anchor } else { corner / size }
    }

    /// The rectangle that the camera draws to, in whole pixels from the top left.
    pub(crate) fn pixels(&self, viewport: &Viewport) -> Rect {
        let area = self.whole_area(viewport);
        let spare = self.fit.map_or(Vec2::ZERO, |fit| area.size() - fit * self.density(viewport));
        let bars = (spare.max(Vec2::ZERO) / 2.0).round();
        Rect::new(area.min + bars, area.max - bars)
    }

    /// The pixels per unit that the camera would have if it were orthographic and at zoom 1.
    pub(crate) fn density(&self, viewport: &Viewport) -> f32 {
        let room = self.whole_area(viewport).size().max(Vec2::ONE);
        let scale = self.target.map_or(viewport.scale(), |it| it.scale(viewport.scale()));
        self.fit.map_or(scale, |fit| (room / fit).min_element())
    }

    fn whole_area(&self, viewport: &Viewport) -> Rect {
        let size = self.target.map_or(viewport.pixels, |it| it.size(viewport.pixels)).as_vec2();
        let pixel = |share: Vec2| {
            (Vec2::new(share.x, 1.0 - share.y).clamp(Vec2::ZERO, Vec2::ONE) * size).round()
        };
        Rect::new(pixel(self.area.min), pixel(self.area.max))
    }

    /// The pixels that bound a rectangle of a node's xy plane.
    pub(crate) fn cover(&self, world: Affine3A, rect: Rect, viewport: &Viewport) -> Rect {
        let mut cover = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        for corner in rect.corners() {
            let corner = world.transform_point3(corner.extend(0.0));
            let Some(pixel) = self.world_to_screen(corner, viewport).map(Vec2::round) else {
                return self.pixels(viewport);
            };
            cover = Rect { min: cover.min.min(pixel), max: cover.max.max(pixel) };
        }
        cover
    }

    /// The pixel that the camera looks straight at.
    fn focus(&self, viewport: &Viewport) -> Vec2 {
        let (pixels, anchor) = (self.pixels(viewport), self.anchor_on_pixel(viewport));
        let focus = pixels.min + pixels.size() * Vec2::new(anchor.x, 1.0 - anchor.y);
        if self.projection == Projection::Orthographic { focus.round() } else { focus }
    }

    /// Pixels per unit. For a perspective camera, this is measured one unit ahead.
    fn scale(&self, viewport: &Viewport) -> f32 {
        self.zoom
            * match self.projection {
                Projection::Orthographic => self.density(viewport),
                Projection::Perspective(radians) => {
                    self.pixels(viewport).size().y.max(1.0) / 2.0 / math::tan(radians / 2.0)
                }
            }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::orthographic()
    }
}

/// Converts a rectangle of whole pixels to the renderer's type.
pub(crate) fn to_area(pixels: Rect) -> Area {
    Area { min: pixels.min.as_uvec2(), max: pixels.max.max(pixels.min).as_uvec2() }
}
