//! What the GPU holds for each instance. The shaders mirror these layouts.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::{Color, TextureId};

/// Where a sprite is in the world: the points `origin + u * x + v * y`, for `u` and `v` in `0..1`.
///
/// For a mesh these are the x, y and translation columns of its matrix. The z column is written
/// with [`z_axes`](crate::Writer::z_axes).
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// From the image's left edge to its right.
    pub x: Vec3,
    /// From the image's bottom edge to its top.
    pub y: Vec3,
    /// The image's bottom left corner.
    pub origin: Vec3,
}

/// What an instance shows of its texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Look {
    /// Multiplies the texture.
    pub color: Color,
    /// Left, top, width and height in texels. A width of 0 means the whole texture, which is
    /// what a mesh always uses.
    pub region: [u16; 4],
}

impl Look {
    /// Tells a draw that binds several textures which one this instance shows. The place goes in the
    /// top bits of the left edge, which no texture is wide enough to need.
    #[inline]
    #[must_use]
    pub fn of_texture(mut self, texture: TextureId) -> Self {
        self.region[0] = self.region[0].min(0x1fff) | (texture.place() as u16) << 13;
        self
    }
}

/// A straight line in the world, one pixel wide and never hidden by depth.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    from: Vec3,
    to: Vec3,
    color: Color,
}

impl Line {
    /// A line between two points.
    #[inline]
    pub const fn new(from: Vec3, to: Vec3, color: Color) -> Self {
        Self { from, to, color }
    }
}

const _: () = assert!(size_of::<Quad>() == 36 && size_of::<Look>() == 16);
