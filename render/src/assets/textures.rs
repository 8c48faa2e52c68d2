//! The store of images that sprites and meshes can show.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::digests::Digests;
use super::target::TargetSize;
use crate::{Error, Image, Result, Target};

/// Names an image in [`Textures`]. The default is [`WHITE`](Self::WHITE).
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TextureId(pub(crate) u32);

impl TextureId {
    /// One white pixel, built in, for sprites of a solid colour.
    pub const WHITE: Self = Self(0);

    /// How many textures one draw of sprites can bind.
    pub(crate) const PER_DRAW: usize = 8;

    /// Its place among those. It is fixed, so that an instance can carry it. Glyph pages count down,
    /// away from the first textures.
    #[inline]
    pub(crate) const fn place(self) -> usize {
        (if self.0 >> 31 == 0 { self.0 } else { !self.0 }) as usize % Self::PER_DRAW
    }

    /// A page of the glyph atlas. These ids lie above any that [`Textures`] gives out.
    pub(crate) const fn glyph_page(page: u32) -> Self {
        Self(1 << 31 | page)
    }

    /// The id as a number: 0 for white, then counting up in the order added.
    #[inline]
    #[doc(hidden)]
    pub const fn bits(self) -> u32 {
        self.0
    }
}

/// A store of images. They stay in memory, so that a new renderer can upload them again.
#[derive(Debug)]
pub struct Textures {
    /// An image is `None` while its id is only reserved.
    pub(crate) images: BTreeMap<TextureId, Option<Arc<Image>>>,
    targets: BTreeMap<TextureId, Target>,
    digests: Digests,
    /// The number of the id given out last.
    last: u32,
    released: Vec<TextureId>,
    /// Textures added or replaced that the renderer has not begun to upload, oldest first.
    pub(crate) waiting: VecDeque<TextureId>,
    /// Textures whose GPU copies the renderer has yet to drop.
    pub(crate) freed: Vec<TextureId>,
    /// A token shared with the renderer that has all but the `waiting` and `freed` changes. Any
    /// other renderer must upload the whole store.
    pub(crate) renderer_token: Option<Arc<()>>,
    /// The texture that is partly uploaded.
    pub(crate) uploading: Option<TextureId>,
    pub(crate) budget: (Duration, usize),
    pub(crate) uploaded_bytes: usize,
}

impl Default for Textures {
    fn default() -> Self {
        Self {
            images: BTreeMap::new(),
            targets: BTreeMap::new(),
            digests: Digests::default(),
            last: 0,
            released: Vec::new(),
            waiting: VecDeque::new(),
            freed: Vec::new(),
            renderer_token: None,
            uploading: None,
            budget: (Duration::from_millis(2), 16 << 20),
            uploaded_bytes: 0,
        }
    }
}

impl Textures {
    /// Adds an image. Sprites that use it appear once it is wholly uploaded.
    pub fn add(&mut self, image: Image) -> TextureId {
        let id = self.reserve();
        self.images.insert(id, Some(Arc::new(image)));
        self.waiting.push_back(id);
        id
    }

    /// An id whose sprites are not drawn until [`replace`](Self::replace) gives it an image.
    pub fn reserve(&mut self) -> TextureId {
        self.last += 1;
        self.images.insert(TextureId(self.last), None);
        TextureId(self.last)
    }

    /// Adds a texture for cameras or effects to draw to, of 1 to 8,192 pixels a side. Free it as any
    /// other, with [`release`](Self::release).
    pub fn add_target(&mut self, size: UVec2) -> Result<Target> {
        super::image::check_size(size.x, size.y)?;
        self.insert_target(TargetSize::Fixed(size))
    }

    /// As [`add_target`](Self::add_target), for one that follows the view: its sides are the view's
    /// divided by `divisor`. 0 counts as 1.
    pub fn add_view_target(&mut self, divisor: u32) -> Result<Target> {
        self.insert_target(TargetSize::Divided(divisor.max(1)))
    }

    fn insert_target(&mut self, size: TargetSize) -> Result<Target> {
        if self.targets.len() == Target::MAX {
            return Err(Error::TooMany { what: "targets", limit: Target::MAX });
        }
        let texture = self.reserve();
        Ok(*self.targets.entry(texture).or_insert(Target { texture, size }))
    }

    /// Changes a texture's image. The old one shows until the new one is wholly uploaded.
    pub fn replace(&mut self, id: TextureId, image: Image) -> Result<()> {
        if self.targets.contains_key(&id) {
            return Err(Error::NoTexture { id: id.0 });
        }
        *self.image_mut(id)? = Some(Arc::new(image));
        self.digests.forget(id.0);
        if !self.waiting.contains(&id) {
            self.waiting.push_back(id);
        }
        Ok(())
    }

    /// Frees a texture at the end of the frame. Its id is never used again.
    pub fn release(&mut self, id: TextureId) -> Result<()> {
        self.image_mut(id)?;
        self.released.push(id);
        Ok(())
    }

    /// Frees the released textures. The GPU's copies go with the next upload.
    #[doc(hidden)]
    pub fn end_frame(&mut self) {
        if self.released.is_empty() {
            return;
        }
        for id in self.released.drain(..) {
            self.images.remove(&id);
            self.targets.remove(&id);
            self.digests.forget(id.0);
            self.uploading.take_if(|uploading| *uploading == id);
            if self.renderer_token.is_some() {
                self.freed.push(id);
            }
        }
        self.waiting.retain(|id| self.images.contains_key(id));
    }

    /// Limits the time and bytes of each frame's uploads; the default is 2 ms and 16 MB. A frame
    /// uploads at least one row of pixels, however small the budget.
    pub fn set_upload_budget(&mut self, time: Duration, bytes: usize) {
        self.budget = (time, bytes);
    }

    /// The most time and bytes that a frame's uploads take.
    pub fn upload_budget(&self) -> (Duration, usize) {
        self.budget
    }

    /// Whether any image is not yet wholly uploaded.
    pub fn is_uploading(&self) -> bool {
        self.uploading.is_some() || !self.waiting.is_empty()
    }

    /// The bytes of pixels uploaded in the last frame.
    #[doc(hidden)]
    pub fn uploaded_bytes(&self) -> usize {
        self.uploaded_bytes
    }

    /// Empties the upload queue in a frame with no renderer, so that
    /// [`is_uploading`](Self::is_uploading) does not stay true for ever. A later renderer still
    /// gets every image.
    #[doc(hidden)]
    pub fn skip_uploads(&mut self) {
        self.waiting.clear();
        self.freed.clear();
        (self.renderer_token, self.uploading, self.uploaded_bytes) = (None, None, 0);
    }

    /// A texture's size in pixels, if it is in this store and has an image.
    pub fn size(&self, id: TextureId) -> Option<UVec2> {
        if id == TextureId::WHITE {
            return Some(UVec2::ONE);
        }
        self.images.get(&id)?.as_deref().map(Image::size)
    }

    /// Hashes the ids and the images. How far the uploads have got is left out, since that depends on
    /// the device and on measured time.
    #[doc(hidden)]
    pub fn hash_contents(&self, hasher: &mut impl Hasher) {
        self.last.hash(hasher);
        self.targets.values().for_each(|target| target.hash(hasher));
        for (id, image) in &self.images {
            let digest = |image: &Image| {
                self.digests.get(id.0, || xxh3_64(image.bytes()) ^ u64::from(image.has_mipmaps()))
            };
            (id, image.as_deref().map(|image| (image.size().x, digest(image)))).hash(hasher);
        }
    }

    fn image_mut(&mut self, id: TextureId) -> Result<&mut Option<Arc<Image>>> {
        self.images.get_mut(&id).ok_or(Error::NoTexture { id: id.0 })
    }
}
