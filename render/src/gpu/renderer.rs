//! Submits a frame: the packets' copies and then their draws. They go in one command buffer, unless
//! a user's pass comes between.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use wgpu::TextureUsages;

use super::draw::painter::Painter;
use super::readback;
use super::upload::packet::{grow_buffers, record_copies};
use super::upload::scatter::Scatter;
use super::window::handles::WindowHandles;
use super::window::surface::Surface;
use crate::error::DRIVER_HINT;
use crate::gpu::device::Gpu;
use crate::gpu::device::choice::try_backends;
use crate::gpu::device::zones::Zones;
use crate::gpu::upload::staging_pool::StagingPool;
use crate::raw::Passes;
use crate::{Backend, Effects, Error, Fonts, Image, Materials, Meshes, Packet, Result, Textures};

/// The most frames that the GPU may have unfinished. With no display to pace it, the CPU would
/// otherwise run ahead and fill staging memory without end.
const FRAMES_IN_FLIGHT: usize = 3;

/// The milliseconds between tries to open a new device, since a driver takes a while to reset.
const REOPEN_WAITS: [u64; 5] = [100, 200, 400, 800, 1500];

/// Draws packets to a window or to a texture.
#[derive(Debug)]
pub struct Renderer {
    surface: Option<Surface>,
    /// The target when there is no window. It holds the last frame.
    offscreen: Option<wgpu::Texture>,
    size: UVec2,
    is_hidden: bool,
    painter: Painter,
    staging: Arc<StagingPool>,
    scatter: Scatter,
    /// The staging blocks of the frame being submitted. It is a field so that its capacity is
    /// reused.
    sent_blocks: Vec<wgpu::Buffer>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    zones: Zones,
    gpu: Gpu,
}

impl Renderer {
    /// A renderer that draws to a texture. With no adapter, [`Backend::Auto`] logs a warning and
    /// falls back to [`Backend::Noop`].
    pub fn headless(backend: Backend, size: UVec2) -> Result<Self> {
        match try_backends(backend, |descriptor| {
            Ok((Gpu::open(&wgpu::Instance::new(descriptor), None, backend)?, ()))
        }) {
            Ok((gpu, ())) => Self::new(gpu, None, size),
            Err(Error::NoAdapter { backend: Backend::Auto, cause }) => {
                log::warn!(
                    "no graphics adapter ({cause}), so the noop backend runs and draws nothing; {DRIVER_HINT}"
                );
                Self::headless(Backend::Noop, size)
            }
            Err(error) => Err(error),
        }
    }

    /// A renderer that draws to a window, with vsync. The window is anything that has
    /// `raw-window-handle` 0.6's window and display handles.
    pub fn for_window<W>(window: Arc<W>, backend: Backend, size: UVec2) -> Result<Self>
    where
        W: wgpu::rwh::HasWindowHandle + wgpu::rwh::HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        Self::for_handles(WindowHandles::new(window), backend, size)
    }

    /// As [`for_window`](Self::for_window).
    pub fn for_handles(window: WindowHandles, backend: Backend, size: UVec2) -> Result<Self> {
        if backend == Backend::Noop {
            return Err(Error::NoPixels { action: "draw to a window" });
        }
        let (gpu, surface) = try_backends(backend, |descriptor| {
            // GL can present only if its instance was made with the display.
            let descriptor = descriptor.with_display_handle(Box::new(window.display.clone()));
            Surface::open(wgpu::Instance::new(descriptor), window.clone(), backend)
        })?;
        Self::new(gpu, Some(surface), size)
    }

    /// Whether the device is lost, so that only [`reopen`](Self::reopen) helps. Ask after an error.
    pub fn is_lost(&self) -> bool {
        self.gpu.is_lost()
    }

    /// A renderer with this one's target, backend and settings, on a new device.
    ///
    /// Direct3D 12 opens none while anything of the lost one is left, so first drop the packets, and
    /// tell the passes. Textures, meshes and glyphs are uploaded again.
    pub fn reopen(self) -> Result<Self> {
        let (backend, size, is_hidden) = (self.backend(), self.size, self.is_hidden);
        let window = self.surface.as_ref().map(|surface| (surface.window(), surface.has_vsync()));
        // The old renderer is dropped first, because a window can have only one swap chain.
        drop(self);
        let open = || {
            let Some((window, vsync)) = window.clone() else {
                return Self::headless(backend, size);
            };
            let mut renderer = Self::for_handles(window, backend, size)?;
            renderer.set_vsync(vsync);
            renderer.set_hidden(is_hidden);
            Ok(renderer)
        };
        REOPEN_WAITS.into_iter().fold(open(), |opened, wait| {
            opened.or_else(|_| {
                std::thread::sleep(Duration::from_millis(wait));
                open()
            })
        })
    }

    fn new(gpu: Gpu, surface: Option<Surface>, size: UVec2) -> Result<Self> {
        let format = surface.as_ref().map_or(wgpu::TextureFormat::Rgba8UnormSrgb, Surface::format);
        let is_for_a_window = surface.is_some();
        let mut renderer = Self {
            surface,
            offscreen: None,
            size: UVec2::ZERO,
            is_hidden: false,
            painter: Painter::new(&gpu, format, is_for_a_window),
            staging: StagingPool::new(&gpu),
            scatter: Scatter::new(&gpu),
            sent_blocks: Vec::with_capacity(256),
            in_flight: VecDeque::with_capacity(FRAMES_IN_FLIGHT),
            zones: Zones::default(),
            gpu,
        };
        renderer.resize(size);
        renderer.gpu.check()?;
        Ok(renderer)
    }

    /// Makes `packet` write to this renderer. Its next [`begin`](Packet::begin) returns true.
    pub fn attach(&self, packet: &mut Packet) {
        packet.detach();
        packet.staging = Some(self.staging.clone());
        for view in &mut packet.views {
            view.draw_calls.clear();
            view.texture_sets.clear();
            view.instances = 0;
        }
        packet.order_lengths.clear();
        (packet.is_newly_attached, packet.awaits_submit) = (true, false);
    }

    /// Sets the target's size in pixels from the next submit on, clamped to the device's limit.
    /// While a side is 0, frames update the GPU's data and draw nothing.
    pub fn resize(&mut self, size: UVec2) {
        let size = size.min(UVec2::splat(self.gpu.max_side));
        if size != self.size {
            (self.size, self.offscreen) = (size, None);
        }
    }

    /// Whether nobody can see the window. While so, frames update the GPU's data and draw nothing.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden && self.surface.is_some();
    }

    /// Whether a window's frames wait for the display, from the next submit on.
    pub fn set_vsync(&mut self, vsync: bool) {
        if let Some(surface) = &mut self.surface {
            surface.set_vsync(vsync);
        }
    }

    /// The target's size in pixels, after clamping.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The backend in use, which is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.gpu.backend
    }

    /// Uploads the textures that this renderer does not have yet, as far as a frame's budget goes.
    ///
    /// One that is too large for the device is an error once, and is then left out.
    pub fn upload(&mut self, textures: &mut Textures) -> Result<()> {
        let _driver = self.may_block();
        textures.uploaded_bytes = 0;
        self.gpu.check()?;
        let sent =
            self.painter.textures.update(&self.gpu, &self.staging, textures, textures.budget);
        // The partly uploaded texture is abandoned on an error: it may have got no memory, and
        // would then fail every frame that drew it.
        textures.uploaded_bytes = sent.inspect_err(|_| textures.uploading = None)?;
        Ok(())
    }

    /// Uploads, whole, the meshes that this renderer does not have yet.
    ///
    /// One that is too large for the device is an error once, and is then left out.
    pub fn upload_meshes(&mut self, meshes: &mut Meshes) -> Result<()> {
        let _driver = self.may_block();
        self.painter.meshes.update(&self.gpu, meshes)
    }

    /// Uploads the glyphs that this renderer does not have yet. Call it just before
    /// [`submit`](Self::submit), and new glyphs show in the frame that laid them out.
    pub fn upload_glyphs(&mut self, fonts: &mut Fonts) -> Result<()> {
        let _driver = self.may_block();
        self.painter.textures.update_glyphs(&self.gpu, fonts.pages());
        self.gpu.check()
    }

    /// Takes over the materials and the effects as they are now, for the next [`submit`](Self::submit).
    pub fn upload_materials(&mut self, materials: &Materials, effects: &Effects) {
        self.painter.follow(materials, effects);
    }

    /// Sends a frame to the GPU, first waiting for the oldest if three are in flight.
    ///
    /// The packets are drawn in order, over transparent black. One that is left out keeps its data.
    ///
    /// A pass that fails is left out of the frame, which is submitted all the same. After any other
    /// error no packet counts as submitted, so the next frame writes all their data.
    pub fn submit(&mut self, packets: &mut [Packet], passes: &mut Passes) -> Result<()> {
        let _driver = self.may_block();
        packets.iter_mut().for_each(|packet| packet.awaits_submit = true);
        self.gpu.check()?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for packet in &mut *packets {
            self.check_attached(packet)?;
            grow_buffers(packet, &self.gpu, &self.painter.layouts, &self.scatter, &mut encoder)?;
        }
        let target = self.acquire_target()?;

        self.zones.begin_frame(&self.gpu, &mut encoder);
        // The copies are made even when nothing is drawn, because later frames send only what
        // changes.
        for packet in &mut *packets {
            record_copies(
                packet,
                &self.gpu,
                &mut self.scatter,
                &mut encoder,
                &mut self.sent_blocks,
            );
        }
        self.zones.begin_drawing(&mut encoder);
        let user_passes = target.map_or(Ok(()), |target| {
            self.painter.paint(&self.gpu, &mut encoder, &target, packets, passes)
        });
        self.zones.end_frame(&mut encoder);
        if self.in_flight.len() == FRAMES_IN_FLIGHT {
            let _wait = frameweave_jobs::profile::wait("wait for the GPU");
            let submission_index = self.in_flight.pop_front();
            self.gpu.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        }
        self.in_flight.push_back(self.gpu.queue.submit([encoder.finish()]));
        self.staging.recall(self.sent_blocks.drain(..));
        self.staging.end_frame();
        self.gpu.poll(wgpu::PollType::Poll);
        self.gpu.check()?;
        packets.iter_mut().for_each(|packet| packet.awaits_submit = false);
        user_passes
    }

    /// Shows the frame last submitted, if there is a window.
    pub fn present(&mut self) {
        if let Some(surface) = &mut self.surface {
            surface.present();
        }
    }

    /// Whether a window has shown a frame since the last call.
    pub fn take_presented(&mut self) -> bool {
        self.surface.as_mut().is_some_and(|surface| std::mem::take(&mut surface.has_presented))
    }

    /// Finishes all uploads, and waits for a picture of the packets last submitted.
    ///
    /// Offscreen, with no upload left, that is the frame as it was drawn. Otherwise the frame is
    /// drawn again, and its passes run again.
    pub fn screenshot(
        &mut self,
        textures: &mut Textures,
        packets: &[Packet],
        passes: &mut Passes,
    ) -> Result<Image> {
        if self.gpu.backend == Backend::Noop {
            return Err(Error::NoPixels { action: "take a screenshot" });
        }
        packets.iter().try_for_each(|packet| self.check_attached(packet))?;
        if packets.iter().any(|packet| packet.awaits_submit) {
            return Err(Error::NotSubmitted);
        }
        if self.size.min_element() == 0 {
            return Err(Error::ImageSize { width: self.size.x, height: self.size.y });
        }
        let unlimited = (Duration::MAX, usize::MAX);
        if self.painter.textures.update(&self.gpu, &self.staging, textures, unlimited)? > 0 {
            self.offscreen = None;
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if let Some(drawn) = &self.offscreen {
            return readback::read(&self.gpu, encoder, drawn);
        }
        let target = self.new_target();
        self.painter.pipelines.complete_next_frame();
        let user_passes = self.painter.paint(&self.gpu, &mut encoder, &target, packets, passes);
        let image = readback::read(&self.gpu, encoder, &target);
        user_passes.and(image)
    }

    /// Keeps the time for which a driver blocks out of the job's work. Lavapipe, for one, waits for
    /// the last frame inside a submit.
    fn may_block(&self) -> Option<impl Sized + use<>> {
        (self.gpu.backend != Backend::Noop).then(frameweave_jobs::profile::may_block)
    }

    fn check_attached(&self, packet: &Packet) -> Result<()> {
        match &packet.staging {
            Some(staging) if std::ptr::addr_eq(&**staging, &*self.staging) => Ok(()),
            _ => Err(Error::NotAttached),
        }
    }

    /// The texture to draw this frame on, or `None` if drawing is to be skipped.
    fn acquire_target(&mut self) -> Result<Option<wgpu::Texture>> {
        if self.is_hidden || self.size.min_element() == 0 {
            return Ok(None);
        }
        if let Some(surface) = &mut self.surface {
            return surface.acquire(self.size);
        }
        if self.offscreen.is_none() {
            self.offscreen = Some(self.new_target());
        }
        Ok(self.offscreen.clone())
    }

    fn new_target(&self) -> wgpu::Texture {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        self.gpu.texture(self.size, self.painter.format, usage)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // Waiting lets the mapping callbacks run. Each holds its own staging block, which would
        // otherwise leak.
        self.gpu.wait_idle();
    }
}

#[cfg(test)]
mod tests;
