//! The images that sprites can show.

use std::sync::Arc;

use glam::UVec2;

use crate::Image;

/// Names an image in [`Textures`]. The default is [`WHITE`](Self::WHITE).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureId(u32);

impl TextureId {
    /// One white pixel, built in, for sprites of a solid colour.
    pub const WHITE: Self = Self(0);

    /// The id as a number: 0 for white, then counting up in the order added.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }
}

/// A store of images. They stay in memory, so that a new renderer can upload them again.
#[derive(Debug, Default)]
pub struct Textures {
    /// Shared with the renderer, which tells by address whether it has uploaded these already.
    pub(crate) images: Vec<Arc<Image>>,
}

impl Textures {
    /// Adds an image. Sprites that use it appear once it is uploaded.
    pub fn add(&mut self, image: Image) -> TextureId {
        self.images.push(Arc::new(image));
        TextureId(self.images.len() as u32)
    }

    /// A texture's size in pixels, if it is in this store.
    pub fn size(&self, id: TextureId) -> Option<UVec2> {
        match id.0.checked_sub(1) {
            Some(index) => self.images.get(index as usize).map(|image| image.size()),
            None => Some(UVec2::ONE),
        }
    }
}
