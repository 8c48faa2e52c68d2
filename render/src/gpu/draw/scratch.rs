//! The textures that a frame draws to on the way: depth, samples, and the picture between effects.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::canvas::Sheet;
use crate::gpu::device::{Gpu, texture_descriptor};
use crate::gpu::upload::bindings::Bindings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ScratchKey {
    pub(super) size: UVec2,
    pub(super) format: TextureFormat,
    pub(super) samples: u32,
    /// Tells apart two that are alike.
    pub(super) is_second: bool,
}

/// A texture that goes unused for this many frames is freed.
const IDLE_FRAMES: u32 = 120;

/// Each is made when it is first needed, and has the count of frames since it was last.
#[derive(Debug, Default)]
pub(super) struct ScratchTextures(Vec<(ScratchKey, Sheet, u32)>);

impl ScratchTextures {
    pub(super) fn get(&mut self, key: ScratchKey, gpu: &Gpu, bindings: &Bindings) -> Sheet {
        if let Some((_, sheet, idle)) = self.0.iter_mut().find(|it| it.0 == key) {
            *idle = 0;
            return sheet.clone();
        }
        // A new one often comes of a resize, which would leave one behind in each frame.
        self.0.retain(|&(_, _, idle)| idle <= 1);
        let ScratchKey { size, format, samples, .. } = key;
        let is_picture = samples == 1 && !format.is_depth_stencil_format();
        let mut usage = TextureUsages::RENDER_ATTACHMENT;
        usage.set(TextureUsages::TEXTURE_BINDING, samples == 1);
        usage.set(TextureUsages::COPY_SRC, is_picture);
        let descriptor = wgpu::TextureDescriptor {
            sample_count: samples,
            ..texture_descriptor(size, format, usage)
        };
        let texture = gpu.device.create_texture(&descriptor);
        let sheet =
            if is_picture { bindings.bind(&texture).into() } else { Sheet::of(&texture, format) };
        self.0.push((key, sheet.clone(), 0));
        sheet
    }

    pub(super) fn end_frame(&mut self) {
        self.0.iter_mut().for_each(|(_, _, idle)| *idle += 1);
        self.0.retain(|&(_, _, idle)| idle < IDLE_FRAMES);
    }
}
