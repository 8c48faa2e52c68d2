//! One frame's target, and the render passes on it. Views share a render pass where they can.

use frameweave_jobs::contain_panic;
use glam::UVec2;
use wgpu::{LoadOp, StoreOp};

use crate::gpu::device::Gpu;
use crate::raw::{InsertedPass, PassContext, PassPlace, Passes};
use crate::{Area, Color, Error, Result, View};

/// A render pass that is being recorded.
pub(super) struct OpenRenderPass {
    pub(super) pass: wgpu::RenderPass<'static>,
    pub(super) has_depth: bool,
}

pub(super) struct Canvas<'a> {
    gpu: &'a Gpu,
    encoder: &'a mut wgpu::CommandEncoder,
    target: wgpu::TextureView,
    format: wgpu::TextureFormat,
    pub(super) whole: Area,
    /// The colour that the first render pass will clear to. It is `None` once that pass has begun.
    clear: Option<Color>,
    open: Option<OpenRenderPass>,
    /// The first failure of a user's pass.
    outcome: Result<()>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        gpu: &'a Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        format: wgpu::TextureFormat,
    ) -> Self {
        let view = wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() };
        Self {
            gpu,
            encoder,
            target: texture.create_view(&view),
            format,
            whole: Area { min: UVec2::ZERO, max: UVec2::new(texture.width(), texture.height()) },
            clear: Some(Color::TRANSPARENT),
            open: None,
            outcome: Ok(()),
        }
    }

    /// Blends `color` over `area` if that needs no draw call: the colour is invisible, or can be
    /// the clear colour. Returns whether it did.
    pub(super) fn try_fill_without_draw(&mut self, area: Area, color: Color) -> bool {
        if color.alpha() == 0.0 {
            return true;
        }
        let is_clear = area == self.whole && self.clear == Some(Color::TRANSPARENT);
        if is_clear {
            self.clear = Some(color);
        }
        is_clear
    }

    /// Returns the open render pass, beginning one if needed. With `depth`, it always begins a new
    /// one, which clears that depth texture.
    pub(super) fn render_pass(&mut self, depth: Option<&wgpu::TextureView>) -> &mut OpenRenderPass {
        self.open.take_if(|_| depth.is_some());
        self.open.get_or_insert_with(|| {
            let load = self.clear.take().map_or(LoadOp::Load, |color| {
                let [r, g, b, a] = color.linear().map(f64::from);
                LoadOp::Clear(wgpu::Color { r: r * a, g: g * a, b: b * a, a })
            });
            let pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("views"),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &self.target,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load, store: StoreOp::Store },
                })],
                depth_stencil_attachment: depth.map(|view| {
                    wgpu::RenderPassDepthStencilAttachment {
                        view,
                        depth_ops: Some(wgpu::Operations {
                            load: LoadOp::Clear(0.0),
                            store: StoreOp::Store,
                        }),
                        stencil_ops: None,
                    }
                }),
                ..Default::default()
            });
            OpenRenderPass { pass: pass.forget_lifetime(), has_depth: depth.is_some() }
        })
    }

    /// Runs the users' passes of `place`. After a camera, `view` and `depth` are that camera's.
    pub(super) fn run_user_passes(
        &mut self,
        passes: &mut Passes,
        place: PassPlace,
        view: Option<&View>,
        depth: Option<&wgpu::TextureView>,
    ) {
        for inserted in passes.0.iter_mut().filter(|inserted| inserted.place == place) {
            self.end_render_pass();
            let next = self.gpu.device.create_command_encoder(&Default::default());
            self.gpu.queue.submit([std::mem::replace(self.encoder, next).finish()]);
            if let Err(cause) = self.run_isolated(inserted, view, depth)
                && self.outcome.is_ok()
            {
                self.outcome = Err(Error::Pass { name: inserted.name, cause });
            }
        }
    }

    /// Ends the frame's drawing, and returns the first failure of a user's pass.
    pub(super) fn finish(mut self) -> Result<()> {
        self.end_render_pass();
        self.outcome
    }

    /// Records and submits a user's pass in a command buffer of its own, so that its failure does
    /// not affect the rest of the frame.
    fn run_isolated(
        &self,
        inserted: &mut InsertedPass,
        view: Option<&View>,
        depth: Option<&wgpu::TextureView>,
    ) -> Result<(), String> {
        let Gpu { device, queue, .. } = self.gpu;
        let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let ran = contain_panic(|| {
            let mut encoder = device.create_command_encoder(&Default::default());
            inserted.pass.record(&mut PassContext {
                device,
                queue,
                encoder: &mut encoder,
                target: &self.target,
                format: self.format,
                size: self.whole.max,
                view_projection: view.map(|view| view.view_projection),
                area: view.map_or(self.whole, |view| view.area.within(self.whole)),
                depth,
                device_number: self.gpu.number,
            });
            queue.submit([encoder.finish()]);
        });
        match pollster::block_on(scope.pop()) {
            Some(refusal) => Err(refusal.to_string()),
            None => ran.map_err(|message| format!("it panicked: {message}")),
        }
    }

    /// Ends the open render pass. If the target is not cleared yet, an empty pass clears it first.
    fn end_render_pass(&mut self) {
        if self.clear.is_some() {
            self.render_pass(None);
        }
        self.open = None;
    }
}
