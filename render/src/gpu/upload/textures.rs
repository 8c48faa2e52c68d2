//! Images on the GPU. They keep straight alpha, so that an opaque material can ignore it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use wgpu::TextureUsages;

use super::bindings::Bindings;
use super::staging_pool::StagingPool;
use crate::gpu::device::layouts::Layouts;
use crate::gpu::device::{Gpu, texture_descriptor};
use crate::packet::staging::BlockSource;
use crate::text::{AtlasPage, PAGE_SIDE};
use crate::{Error, Image, Result, TextureId, Textures};

/// An image is uploaded in slices of at most this many bytes. The time budget is checked between
/// them.
const SLICE_BYTES: usize = 64 << 10;

/// An image that is partly uploaded. Its texture is not drawn until it is complete.
#[derive(Debug)]
struct PartialUpload {
    id: TextureId,
    image: Arc<Image>,
    texture: wgpu::Texture,
    row: u32,
}

#[derive(Debug)]
pub(crate) struct GpuTextures {
    pub(crate) bindings: Bindings,
    /// A token shared with the store that these textures came from. A store without it is a
    /// different one, or has served another renderer since.
    renderer_token: Arc<()>,
    partial: Option<PartialUpload>,
    glyph_pages: Vec<wgpu::Texture>,
}

impl GpuTextures {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let mut this = Self {
            bindings: Bindings::new(gpu, layouts),
            renderer_token: Arc::default(),
            partial: None,
            glyph_pages: Vec::new(),
        };
        let white = new_texture(gpu, UVec2::ONE, 0);
        gpu.queue.write_texture(white.as_image_copy(), &[255; 4], Default::default(), white.size());
        this.bindings.insert(TextureId::WHITE, &white);
        this
    }

    /// Uploads waiting images until the budget is spent, and returns the bytes sent.
    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        staging: &Arc<StagingPool>,
        textures: &mut Textures,
        (time, bytes): (Duration, usize),
    ) -> Result<usize> {
        let start = Instant::now();
        // A quarter of the budget is kept for finishing the last slice and for submitting.
        let time = time / 4 * 3;
        self.sync_with(textures);
        let (mut sent, mut is_budget_spent) = (0, false);
        while !is_budget_spent && self.start_next(gpu, textures)? {
            let Some((block, mut view)) = staging.take() else { break };
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let (mut used, mut more) = (0, Ok(true));
            while let Some(partial) = &mut self.partial {
                let size = partial.image.size();
                let width = size.x as usize * 4;
                let pitch = width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
                let allowed = (bytes.saturating_sub(sent) / width).max(usize::from(sent == 0));
                let room = SLICE_BYTES.min(view.len() - used) / pitch;
                let rows = allowed.min(room).min((size.y - partial.row) as usize);
                is_budget_spent = allowed == 0 || (sent > 0 && start.elapsed() >= time);
                if is_budget_spent || rows == 0 {
                    break;
                }
                let source = partial.image.bytes()[partial.row as usize * width..].chunks(width);
                for (index, row) in source.take(rows).enumerate() {
                    let at = used + index * pitch;
                    view.slice(at..at + width).copy_from_slice(row);
                }
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: used as u64,
                    bytes_per_row: Some(pitch as u32),
                    rows_per_image: None,
                };
                let mut to = partial.texture.as_image_copy();
                to.origin.y = partial.row;
                let extent = wgpu::Extent3d { height: rows as u32, ..partial.texture.size() };
                encoder.copy_buffer_to_texture(
                    wgpu::TexelCopyBufferInfo { buffer: &block, layout },
                    to,
                    extent,
                );
                partial.row += rows as u32;
                (used, sent) = (used + rows * pitch, sent + rows * width);
                if let Some(whole) = self.partial.take_if(|partial| partial.row == size.y) {
                    sent += whole.write_mipmaps(gpu);
                    self.bindings.insert(whole.id, &whole.texture);
                    more = self.start_next(gpu, textures);
                }
            }
            drop(view);
            block.unmap();
            gpu.queue.submit([encoder.finish()]);
            staging.recall(std::iter::once(block));
            more?;
        }
        gpu.check().map(|()| sent)
    }

    /// Uploads the changed rows of the glyph atlas, and the whole of any page that this renderer
    /// does not have yet.
    pub(crate) fn update_glyphs(&mut self, gpu: &Gpu, pages: &mut [AtlasPage]) {
        for (number, page) in pages.iter_mut().enumerate() {
            let mut rows = std::mem::take(&mut page.changed_rows);
            if number == self.glyph_pages.len() {
                let texture = new_texture(gpu, UVec2::splat(PAGE_SIDE), 0);
                self.bindings.insert(TextureId::glyph_page(number as u32), &texture);
                self.glyph_pages.push(texture);
                rows = 0..PAGE_SIDE;
            }
            if rows.is_empty() {
                continue;
            }
            let (texture, pitch) = (&self.glyph_pages[number], PAGE_SIDE * 4);
            let layout = wgpu::TexelCopyBufferLayout {
                offset: u64::from(rows.start * pitch),
                bytes_per_row: Some(pitch),
                rows_per_image: None,
            };
            let mut to = texture.as_image_copy();
            to.origin.y = rows.start;
            let extent = wgpu::Extent3d { height: rows.end - rows.start, ..texture.size() };
            gpu.queue.write_texture(to, &page.pixels, layout, extent);
        }
    }

    /// Drops what the store has freed, or everything if it is not the store last seen.
    fn sync_with(&mut self, textures: &mut Textures) {
        if !textures
            .renderer_token
            .as_ref()
            .is_some_and(|token| Arc::ptr_eq(token, &self.renderer_token))
        {
            textures.skip_uploads();
            textures.waiting.extend(textures.images.keys());
            self.renderer_token = Arc::default();
            textures.renderer_token = Some(self.renderer_token.clone());
            self.bindings.retain(|id| id == TextureId::WHITE || id >= TextureId::glyph_page(0));
        }
        for id in textures.freed.drain(..) {
            self.bindings.remove(id);
        }
        self.partial.take_if(|partial| Some(partial.id) != textures.uploading);
    }

    /// Starts the next waiting image unless an upload is under way, and returns whether one now is.
    /// An image that is replaced during its upload is still finished, or a texture replaced in
    /// every frame would never show.
    fn start_next(&mut self, gpu: &Gpu, textures: &mut Textures) -> Result<bool> {
        while self.partial.is_none() {
            textures.uploading = None;
            let Some(id) = textures.waiting.pop_front() else { return Ok(false) };
            let Some(Some(image)) = textures.images.get(&id).cloned() else { continue };
            let (size, limit) = (image.size(), gpu.max_side);
            if size.max_element() > limit {
                return Err(Error::TextureTooLarge { width: size.x, height: size.y, limit });
            }
            let texture = new_texture(gpu, size, image.mipmaps.len());
            // A texture that could not be allocated must never be bound.
            gpu.check()?;
            self.partial = Some(PartialUpload { id, image, texture, row: 0 });
            textures.uploading = Some(id);
        }
        Ok(true)
    }
}

impl PartialUpload {
    /// They go with the last slice, whatever the budget. Returns their bytes.
    fn write_mipmaps(&self, gpu: &Gpu) -> usize {
        for (mip_level, bytes) in (1..).zip(&self.image.mipmaps) {
            let size = self.texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(size.width * 4),
                ..Default::default()
            };
            let to = wgpu::TexelCopyTextureInfo { mip_level, ..self.texture.as_image_copy() };
            gpu.queue.write_texture(to, bytes, layout, size);
        }
        self.image.mipmaps.iter().map(Vec::len).sum()
    }
}

fn new_texture(gpu: &Gpu, size: UVec2, mipmaps: usize) -> wgpu::Texture {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let plain = texture_descriptor(size, wgpu::TextureFormat::Rgba8UnormSrgb, usage);
    gpu.device
        .create_texture(&wgpu::TextureDescriptor { mip_level_count: 1 + mipmaps as u32, ..plain })
}
