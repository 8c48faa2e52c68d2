//! The surface that cameras draw to, and rectangles.

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::error::{Result, within};

/// The resource that holds the size and pixel density of the window or offscreen target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub(crate) pixels: UVec2,
    scale: f32,
}

impl Viewport {
    /// A viewport for [`App::set_viewport`](crate::App::set_viewport), with `scale` pixels to a
    /// logical pixel, from 1/16 to 16.
    pub fn new(pixels: UVec2, scale: f32) -> Result<Self> {
        within("the viewport's scale", scale.into(), 0.0625, 16.0).map(|_| Self { pixels, scale })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> Vec2 {
        self.pixels.as_vec2()
    }

    /// Pixels to a logical pixel: 1 on an ordinary display, and often 2 on a dense one.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Width and height in logical pixels, the unit of an orthographic camera.
    pub fn logical_size(&self) -> Vec2 {
        self.size() / self.scale
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self { pixels: UVec2::new(1280, 720), scale: 1.0 }
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The corner with the lowest x and y.
    pub min: Vec2,
    /// The corner opposite.
    pub max: Vec2,
}

impl Rect {
    /// The rectangle between two opposite corners.
    pub fn new(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// Width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Whether a point is inside or on the edge.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// Whether the two have a point in common, if only on their edges.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// As [`contains`](Self::contains), but `max` is outside, as it is in a rectangle of whole
    /// pixels.
    pub(crate) fn covers(self, pixel: Vec2) -> bool {
        pixel.cmpge(self.min).all() && pixel.cmplt(self.max).all()
    }

    pub(crate) fn corners(self) -> [Vec2; 4] {
        let Self { min, max } = self;
        [min, min.with_x(max.x), max, min.with_y(max.y)]
    }
}
