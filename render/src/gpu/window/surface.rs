//! A window's swap chain, kept working through resizes and losses.

use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};

use super::handles::WindowHandles;
use super::swap_chain::{Acquired, Recovery, SwapChain};
use crate::gpu::device::Gpu;
use crate::{Backend, Error, Result};

#[derive(Debug)]
pub(crate) struct Surface {
    /// The frame that is acquired and not yet presented.
    frame: Option<wgpu::SurfaceTexture>,
    chain: WindowSwapChain,
    recovery: Recovery,
    /// Whether a frame has been shown since this was last cleared.
    pub(crate) has_presented: bool,
}

#[derive(Debug)]
struct WindowSwapChain {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    instance: wgpu::Instance,
    window: WindowHandles,
}

impl Surface {
    /// Opens a device that can draw to `window`.
    pub(crate) fn open(
        instance: wgpu::Instance,
        window: WindowHandles,
        backend: Backend,
    ) -> Result<(Gpu, Self)> {
        // With no driver installed, this step already fails, so it is reported as a missing
        // adapter.
        let surface = instance
            .create_surface(window.window.clone())
            .map_err(|error| Error::NoAdapter { backend, cause: error.to_string() })?;
        let gpu = Gpu::open(&instance, Some(&surface), backend)?;
        let wgpu::SurfaceCapabilities { formats, usages, .. } =
            surface.get_capabilities(&gpu.adapter);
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
        // For users' passes that copy the picture.
        config.usage |= usages & wgpu::TextureUsages::COPY_SRC;
        config.present_mode = PresentMode::AutoVsync;
        if !format.is_srgb() {
            config.view_formats.push(format.add_srgb_suffix());
        }
        let chain = WindowSwapChain { surface, config, gpu: gpu.clone(), instance, window };
        Ok((gpu, Self { frame: None, chain, recovery: Recovery::default(), has_presented: false }))
    }

    pub(crate) fn window(&self) -> WindowHandles {
        self.chain.window.clone()
    }

    /// The format to draw in.
    pub(crate) fn format(&self) -> TextureFormat {
        self.chain.config.format.add_srgb_suffix()
    }

    pub(crate) fn has_vsync(&self) -> bool {
        self.chain.config.present_mode == PresentMode::AutoVsync
    }

    pub(crate) fn set_vsync(&mut self, vsync: bool) {
        if vsync != self.has_vsync() {
            // The two `Auto` modes fall back to one that the surface has; any other could be
            // refused.
            self.chain.config.present_mode =
                if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
            self.recovery.mark_outdated();
        }
    }

    /// The texture for this frame, or `None` if the frame is to be skipped.
    pub(crate) fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::Texture>> {
        // Any earlier frame is presented first: only one can be held, and none while the surface is
        // configured anew.
        self.present();
        self.frame = self.recovery.acquire(&mut self.chain, size)?;
        Ok(self.frame.as_ref().map(|frame| frame.texture.clone()))
    }

    pub(crate) fn present(&mut self) {
        let Some(frame) = self.frame.take() else { return };
        let WindowSwapChain { gpu, window, .. } = &self.chain;
        (window.before_present)();
        match gpu.catch_validation_error(|| release_frame(frame, |frame| gpu.queue.present(frame)))
        {
            None => self.has_presented = true,
            Some(refusal) => {
                log::warn!("the window did not show a frame: {refusal}");
                self.recovery.mark_lost();
            }
        }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        if let Some(frame) = self.frame.take() {
            release_frame(frame, drop);
        }
    }
}

/// Presents or drops a frame through `how`, and then destroys its texture. A lost device neither
/// presents nor discards a frame, and wgpu's Vulkan backend panics when a surface is dropped while
/// one is held. Destroying the texture frees it, and is harmless otherwise.
fn release_frame(frame: wgpu::SurfaceTexture, how: impl FnOnce(wgpu::SurfaceTexture)) {
    let texture = frame.texture.clone();
    how(frame);
    texture.destroy();
}

impl SwapChain for WindowSwapChain {
    type Frame = wgpu::SurfaceTexture;

    fn rebuild(&mut self) -> Result<()> {
        self.gpu.wait_idle();
        self.gpu.check()?;
        let surface = self.instance.create_surface(self.window.window.clone());
        self.surface = surface.map_err(|error| Error::Surface { cause: error.to_string() })?;
        Ok(())
    }

    fn configure(&mut self, size: UVec2) -> Result<bool> {
        (self.config.width, self.config.height) = size.into();
        self.gpu.wait_idle();
        let refusal = self
            .gpu
            .catch_validation_error(|| self.surface.configure(&self.gpu.device, &self.config));
        self.gpu.check()?;
        if let Some(refusal) = &refusal {
            log::warn!("the window's surface refused the size {}x{}: {refusal}", size.x, size.y);
        }
        Ok(refusal.is_none())
    }

    fn next(&mut self) -> Result<Acquired<Self::Frame>> {
        let _wait = frameweave_jobs::profile::wait("wait for the swap chain");
        Ok(match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => Acquired::Frame(frame),
            CurrentSurfaceTexture::Suboptimal(frame) => Acquired::Suboptimal(frame),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {
                Acquired::Unavailable
            }
            CurrentSurfaceTexture::Outdated => Acquired::Outdated,
            CurrentSurfaceTexture::Lost => Acquired::Lost,
            // A validation failure with no error reported means a lost device. It is treated as
            // outdated, since configuring the surface then finds the loss.
            CurrentSurfaceTexture::Validation => self.gpu.check().map(|()| Acquired::Outdated)?,
        })
    }
}
