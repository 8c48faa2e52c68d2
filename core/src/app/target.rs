//! Giving an app something to draw to, and reading it back.

use frameweave_render::raw::Passes;
use frameweave_render::{Backend, Image, Meshes, Renderer, Textures};
use glam::UVec2;

use super::App;
use crate::draw::{Gpu, Packets, show_held_frame};
use crate::error::{Error, Result};
use crate::scene::Viewport;
use crate::schedule::Write;

impl App {
    /// Draws the following frames to a texture of `size` pixels. An app that has ended draws its
    /// last frame there once more, for a screenshot.
    pub fn render_offscreen(&mut self, backend: Backend, size: UVec2) -> Result<()> {
        self.attach(Renderer::headless(backend, size)?);
        let scale = self.get::<Viewport>()?.scale();
        self.set_viewport(Viewport::new(size, scale)?)?;
        self.engine().redraw_if_ended()
    }

    /// The backend that draws, if any does.
    pub fn backend(&self) -> Option<Backend> {
        self.get::<Gpu>().ok()?.renderer.as_ref().map(Renderer::backend)
    }

    /// Whether each frame is submitted while the next is simulated. It is off by default.
    ///
    /// The main thread's work then overlaps the workers', and the picture comes one frame later.
    /// State, hashes and the order of events stay the same.
    pub fn set_pipelined(&mut self, pipelined: bool) {
        self.engine().resources.built_in::<Gpu>().is_pipelined = pipelined;
    }

    /// See [`set_pipelined`](Self::set_pipelined).
    pub fn is_pipelined(&self) -> bool {
        self.get::<Gpu>().is_ok_and(|gpu| gpu.is_pipelined)
    }

    /// The last frame's picture. The noop backend has none.
    pub fn screenshot(&mut self) -> Result<Image> {
        let from = &self.cell.enter()?.resources;
        show_held_frame(from)?;
        let mut gpu = Write::<Gpu>::from(from)?;
        let renderer = gpu.renderer.as_mut().ok_or(Error::NoRenderer)?;
        let (mut textures, mut passes) =
            (Write::<Textures>::from(from)?, Write::<Passes>::from(from)?);
        renderer.upload_meshes(&mut *Write::<Meshes>::from(from)?)?;
        Ok(renderer.screenshot(
            &mut textures,
            Write::<Packets>::from(from)?.drawn(),
            &mut passes,
        )?)
    }

    pub(crate) fn attach(&mut self, renderer: Renderer) {
        self.set_renderer(Some(renderer));
    }

    #[cfg(feature = "window")]
    pub(crate) fn detach(&mut self) {
        self.set_renderer(None);
    }

    fn set_renderer(&mut self, renderer: Option<Renderer>) {
        let resources = &mut self.engine().resources;
        resources.built_in::<Packets>().write_to(renderer.as_ref());
        let gpu = resources.built_in::<Gpu>();
        *gpu = Gpu { renderer, is_pipelined: gpu.is_pipelined, ..Gpu::default() };
    }
}
