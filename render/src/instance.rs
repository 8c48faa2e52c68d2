//! What the GPU keeps for each slot. The shader mirrors these layouts.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::Color;

/// Where a sprite is in the world: the points `origin + u * x + v * y`, for `u` and `v` in `0..1`.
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

/// What a sprite shows of its texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Look {
    /// Multiplies the texture.
    pub color: Color,
    /// Left, top, width and height in texels. A width of 0 means the whole texture.
    pub region: [u16; 4],
}

const _: () = assert!(size_of::<Quad>() == 36 && size_of::<Look>() == 16);
