//! Reads a drawn texture back into an image.

use wgpu::BufferUsages;

use crate::assets::color::{from_byte, to_byte, to_linear, to_srgb};
use crate::gpu::device::Gpu;
use crate::{Error, Image, Result};

/// Submits `encoder`, waits for the GPU, and returns the pixels of `texture`.
pub(super) fn read(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> Result<Image> {
    let (width, height) = (texture.width(), texture.height());
    let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
    let buffer = gpu.buffer("screenshot", u64::from(stride * height), usage);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);

    // The result is ignored here, because `get_mapped_range` below fails if mapping did.
    buffer.map_async(wgpu::MapMode::Read, .., |_| ());
    gpu.wait_idle();
    gpu.check()?;
    let rows =
        buffer.get_mapped_range(..).map_err(|error| Error::Device { cause: error.to_string() })?;
    let mut bytes = Vec::with_capacity((width * height * 4) as usize);
    for row in rows.chunks(stride as usize) {
        bytes.extend_from_slice(&row[..width as usize * 4]);
    }

    let blue_first = texture.format() == wgpu::TextureFormat::Bgra8UnormSrgb;
    for [color @ .., alpha] in bytes.as_chunks_mut::<4>().0 {
        if blue_first {
            color.reverse();
        }
        // The target is premultiplied, and image files are not.
        if (1..255).contains(alpha) {
            *color =
                color.map(|srgb| to_byte(to_srgb(to_linear(from_byte(srgb)) / from_byte(*alpha))));
        }
    }
    Image::from_rgba(width, height, bytes)
}
