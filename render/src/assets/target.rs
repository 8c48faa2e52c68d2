//! Textures that cameras and effects draw to.

use glam::UVec2;

use crate::TextureId;

/// A texture that is drawn to. It holds linear colours that may exceed 1, and keeps them until it is
/// next drawn to, resized, or its device is lost. See [`Textures::add_target`](crate::Textures::add_target).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(super) texture: TextureId,
    pub(super) size: TargetSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TargetSize {
    Fixed(UVec2),
    /// The view's size divided by this.
    Divided(u32),
}

impl Target {
    /// The most targets in a store at once.
    pub const MAX: usize = 64;

    /// The id by which sprites, meshes, materials and effects read it.
    pub fn texture(&self) -> TextureId {
        self.texture
    }

    /// Its pixels to a logical pixel. One that follows the view shows as much as the view does.
    #[doc(hidden)]
    pub fn scale(&self, view_scale: f32) -> f32 {
        match self.size {
            TargetSize::Fixed(_) => 1.0,
            TargetSize::Divided(divisor) => view_scale / divisor as f32,
        }
    }

    /// Its size in pixels while the window or the offscreen picture has the size `view`.
    pub fn size(&self, view: UVec2) -> UVec2 {
        match self.size {
            TargetSize::Fixed(size) => size,
            TargetSize::Divided(divisor) => view.map(|side| side.div_ceil(divisor).max(1)),
        }
    }
}
