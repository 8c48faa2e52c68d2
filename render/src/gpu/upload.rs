//! Images on the GPU.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use glam::UVec2;
use wgpu::{BindingResource, TextureUsages};

use super::device::Gpu;
use crate::color::{from_byte, to_byte, to_linear, to_srgb};
use crate::{Error, Image, Result, TextureId, Textures};

/// An sRGB byte times an alpha byte in linear light, indexed by the alpha first.
static PREMULTIPLIED: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
    let scale = |srgb, alpha| to_byte(to_srgb(to_linear(from_byte(srgb)) * from_byte(alpha)));
    (0..=255).map(|alpha| std::array::from_fn(|srgb| scale(srgb as u8, alpha))).collect()
});

#[derive(Debug)]
pub(super) struct Uploaded {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// By texture id.
    bindings: Vec<wgpu::BindGroup>,
    /// The newest image uploaded. A store that lacks it is another store.
    newest: Option<Arc<Image>>,
}

impl Uploaded {
    pub(super) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let mut this = Self { layout: layout.clone(), sampler, bindings: Vec::new(), newest: None };
        this.push(gpu, UVec2::ONE, &[255; 4]);
        this
    }

    pub(super) fn get(&self, id: TextureId) -> Option<&wgpu::BindGroup> {
        self.bindings.get(id.bits() as usize)
    }

    /// Uploads the images that are new since the last call.
    pub(super) fn update(&mut self, gpu: &Gpu, textures: &Textures) -> Result<()> {
        let stored =
            self.bindings.len().checked_sub(2).and_then(|index| textures.images.get(index));
        if stored.map(Arc::as_ptr) != self.newest.as_ref().map(Arc::as_ptr) {
            self.bindings.truncate(1);
            self.newest = None;
        }
        for image in textures.images.iter().skip(self.bindings.len() - 1) {
            let (size, limit) = (image.size(), gpu.max_side);
            self.newest = Some(image.clone());
            if size.max_element() > limit {
                // A blank keeps its id, so that the error comes once and later images still load.
                self.push(gpu, UVec2::ONE, &[0; 4]);
                return Err(Error::TextureTooLarge { width: size.x, height: size.y, limit });
            }
            self.push(gpu, size, &premultiply(&image.bytes));
        }
        gpu.check()
    }

    fn push(&mut self, gpu: &Gpu, size: UVec2, bytes: &[u8]) {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = gpu.texture(size, wgpu::TextureFormat::Rgba8UnormSrgb, usage);
        let rows =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * 4), ..Default::default() };
        gpu.queue.write_texture(texture.as_image_copy(), bytes, rows, texture.size());
        let view = texture.create_view(&Default::default());
        self.bindings.push(gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: BindingResource::Sampler(&self.sampler),
                },
            ],
        }));
    }
}

/// Done before filtering, or the colour of invisible texels would show as a fringe.
fn premultiply(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.as_chunks::<4>().0.iter().all(|pixel| pixel[3] == 255) {
        return bytes.into();
    }
    let (mut bytes, table) = (bytes.to_vec(), &*PREMULTIPLIED);
    for [color @ .., alpha] in bytes.as_chunks_mut::<4>().0 {
        *color = color.map(|srgb| table[usize::from(*alpha)][usize::from(srgb)]);
    }
    bytes.into()
}
