//! A window's swap chain, kept working through resizes and losses.

use std::fmt::Debug;
use std::sync::Arc;

use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use super::device::Gpu;
use crate::{Backend, Error, Result};

/// What a surface is made from.
pub(super) trait Window: wgpu::DisplayAndWindowHandle + Debug + Send + Sync {}

impl<W: wgpu::DisplayAndWindowHandle + Debug + Send + Sync> Window for W {}

#[derive(Debug)]
pub(super) struct Surface {
    /// Drawn and not yet presented. First, since it must be dropped before its surface.
    frame: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    instance: wgpu::Instance,
    window: Arc<dyn Window>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Surface {
    /// Opens a device that can draw to `window`.
    pub(super) fn open(
        instance: wgpu::Instance,
        window: Arc<dyn Window>,
        backend: Backend,
    ) -> Result<(Gpu, Self)> {
        // With no driver, it is already this step that fails.
        let surface = instance
            .create_surface(window.clone())
            .map_err(|error| Error::NoAdapter { backend, cause: error.to_string() })?;
        let gpu = Gpu::open(&instance, Some(&surface), backend)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let wanted = [
            TextureFormat::Bgra8UnormSrgb,
            TextureFormat::Rgba8UnormSrgb,
            TextureFormat::Bgra8Unorm,
            TextureFormat::Rgba8Unorm,
        ];
        let format = wanted.into_iter().find(|format| formats.contains(format));
        let (Some(format), Some(mut config)) =
            (format, surface.get_default_config(&gpu.adapter, 1, 1))
        else {
            let cause = format!("it offers the formats {formats:?}, and none is 8-bit RGBA");
            return Err(Error::Surface { cause });
        };
        config.format = format;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        if !format.is_srgb() {
            config.view_formats.push(format.add_srgb_suffix());
        }
        Ok((gpu, Self { frame: None, surface, instance, window, config, configured: false }))
    }

    /// The format to draw in.
    pub(super) fn format(&self) -> TextureFormat {
        self.config.format.add_srgb_suffix()
    }

    /// The texture for this frame, or `None` if the frame is to be skipped.
    pub(super) fn acquire(&mut self, gpu: &Gpu, size: UVec2) -> Result<Option<wgpu::Texture>> {
        // Only one frame can be held, and none while configuring.
        self.present(gpu);
        // One retry hides a rebuild. If the window is still changing, the next frame tries again.
        for _ in 0..2 {
            if !self.configured || size != UVec2::new(self.config.width, self.config.height) {
                (self.config.width, self.config.height) = size.into();
                gpu.drain();
                self.surface.configure(&gpu.device, &self.config);
                self.configured = false;
                gpu.check()?;
                self.configured = true;
            }
            match self.surface.get_current_texture() {
                CurrentSurfaceTexture::Success(frame) => self.frame = Some(frame),
                CurrentSurfaceTexture::Suboptimal(frame) => {
                    (self.frame, self.configured) = (Some(frame), false);
                }
                CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
                CurrentSurfaceTexture::Outdated => {
                    self.configured = false;
                    continue;
                }
                CurrentSurfaceTexture::Lost => {
                    self.configured = false;
                    gpu.drain();
                    let surface = self.instance.create_surface(self.window.clone());
                    self.surface =
                        surface.map_err(|error| Error::Surface { cause: error.to_string() })?;
                    continue;
                }
                CurrentSurfaceTexture::Validation => {
                    self.configured = false;
                    gpu.check()?;
                }
            }
            break;
        }
        Ok(self.frame.as_ref().map(|frame| frame.texture.clone()))
    }

    pub(super) fn present(&mut self, gpu: &Gpu) {
        if let Some(frame) = self.frame.take() {
            gpu.queue.present(frame);
        }
    }
}
