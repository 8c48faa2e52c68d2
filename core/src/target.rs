//! Giving an app something to draw to, and reading it back.

use frameweave_render::{Backend, Image, Renderer, Textures};
use glam::UVec2;

use crate::app::App;
use crate::camera::Viewport;
use crate::error::{Error, Result};
use crate::stack::Packets;
use crate::submit::Gpu;

impl App {
    /// Draws the following frames to a texture of `size` pixels. An app that has ended draws its
    /// last frame there once more, for a screenshot.
    pub fn render_offscreen(&mut self, backend: Backend, size: UVec2) -> Result<()> {
        self.attach(Renderer::headless(backend, size)?);
        self.resize(size);
        self.engine().redraw_if_ended()
    }

    /// The backend that draws, if any does.
    pub fn backend(&self) -> Option<Backend> {
        self.get::<Gpu>().ok()?.0.as_ref().map(Renderer::backend)
    }

    /// The last frame's picture. The noop backend has none.
    pub fn screenshot(&mut self) -> Result<Image> {
        let resources = &mut self.engine().resources;
        let mut renderer = resources.built_in::<Gpu>().0.take().ok_or(Error::NoRenderer)?;
        let mut textures = std::mem::take(resources.built_in::<Textures>());
        let packets = resources.built_in::<Packets>().drawn();
        let image = renderer.screenshot(&mut textures, packets);
        *resources.built_in::<Textures>() = textures;
        resources.built_in::<Gpu>().0 = Some(renderer);
        Ok(image?)
    }

    pub(crate) fn attach(&mut self, renderer: Renderer) {
        let resources = &mut self.engine().resources;
        resources.built_in::<Packets>().all.iter_mut().for_each(|packet| renderer.attach(packet));
        resources.insert(Gpu(Some(renderer)));
    }

    #[cfg(feature = "window")]
    pub(crate) fn detach(&mut self) {
        let resources = &mut self.engine().resources;
        resources.built_in::<Packets>().all.fill_with(Default::default);
        resources.insert(Gpu(None));
    }

    pub(crate) fn resize(&mut self, size: UVec2) {
        let resources = &mut self.engine().resources;
        resources.insert(Viewport(size));
        if let Some(renderer) = &mut resources.built_in::<Gpu>().0 {
            renderer.resize(size);
        }
    }
}
