//! What the sample's painters make: atlases, and sprites that are parts of them.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::{LinearRgba, Result, Srgba, URect, UVec2, Vec2};
use bevy::render::render_resource::{Extent3d, TextureDimension};

use crate::scene::FORMAT;

/// An index into [`Textures`].
pub(crate) type TextureId = usize;

#[derive(Default)]
pub(crate) struct Textures(pub(crate) Vec<bevy::image::Image>);

impl Textures {
    pub(crate) fn reserve(&mut self) -> TextureId {
        self.0.push(Default::default());
        self.0.len() - 1
    }

    pub(crate) fn replace(&mut self, texture: TextureId, image: bevy::image::Image) -> Result {
        *self.0.get_mut(texture).ok_or("the texture was never reserved")? = image;
        Ok(())
    }
}

pub(crate) struct Image;

impl Image {
    pub(crate) fn from_rgba(width: u32, height: u32, bytes: Vec<u8>) -> Result<bevy::image::Image> {
        let size = Extent3d { width, height, depth_or_array_layers: 1 };
        let usage = RenderAssetUsages::all();
        Ok(bevy::image::Image::new(size, TextureDimension::D2, bytes, FORMAT, usage))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Sprite {
    pub(crate) texture: TextureId,
    /// In texels, from the top left.
    pub(crate) region: URect,
    pub(crate) size: Vec2,
    /// The point that is on the node, from (0, 0) at the bottom left to (1, 1).
    pub(crate) anchor: Vec2,
}

impl Sprite {
    pub(crate) fn new(texture: TextureId, size: Vec2) -> Self {
        Self { texture, region: URect::EMPTY, size, anchor: Vec2::splat(0.5) }
    }

    pub(crate) fn region(self, corner: UVec2, size: UVec2) -> Self {
        Self { region: URect::from_corners(corner, corner + size), ..self }
    }

    pub(crate) fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }
}

/// Linear, so that Bevy need not convert it for each sprite and frame.
#[derive(Clone, Copy)]
pub(crate) struct Color(pub(crate) LinearRgba);

impl Color {
    pub(crate) fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self(Srgba::rgb_u8(red, green, blue).into())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Rect {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Rect {
    pub(crate) fn new(first: Vec2, second: Vec2) -> Self {
        Self { min: first.min(second), max: first.max(second) }
    }

    pub(crate) fn size(self) -> Vec2 {
        self.max - self.min
    }
}
