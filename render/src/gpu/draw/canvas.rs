//! One picture, and the render passes on it. Views share a render pass where they can.

use frameweave_jobs::contain_panic;
use glam::UVec2;
use wgpu::{LoadOp, StoreOp};

use super::pipeline::Attachments;
use crate::gpu::device::Gpu;
use crate::gpu::upload::bindings::{Bound, size_of_view};
use crate::raw::{InsertedPass, PassContext, PassPlace, Passes};
use crate::{Area, Color, Error, Result, View};

/// A render pass that is being recorded.
pub(super) struct OpenRenderPass {
    pub(super) pass: wgpu::RenderPass<'static>,
    pub(super) attachments: Attachments,
}

/// A texture to draw on.
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    pub(super) view: wgpu::TextureView,
    pub(super) format: wgpu::TextureFormat,
    /// `None` if shaders cannot read it.
    pub(super) group: Option<wgpu::BindGroup>,
}

impl Sheet {
    pub(super) fn of(texture: &wgpu::Texture, format: wgpu::TextureFormat) -> Self {
        let view = wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() };
        Self { view: texture.create_view(&view), format, group: None }
    }

    pub(super) fn attachments(&self, has_depth: bool) -> Attachments {
        Attachments { format: self.format, samples: self.view.texture().sample_count(), has_depth }
    }
}

impl From<Bound> for Sheet {
    fn from(Bound { view, group }: Bound) -> Self {
        Self { format: view.texture().format(), view, group: Some(group) }
    }
}

pub(super) struct Canvas<'a> {
    gpu: &'a Gpu,
    encoder: &'a mut wgpu::CommandEncoder,
    /// The picture so far.
    pub(super) sheet: Sheet,
    pub(super) whole: Area,
    /// The colour that the first render pass will clear to. It is `None` once that pass has begun.
    clear: Option<Color>,
    open: Option<OpenRenderPass>,
    /// The first failure of a user's pass.
    outcome: Result<()>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(gpu: &'a Gpu, encoder: &'a mut wgpu::CommandEncoder, sheet: Sheet) -> Self {
        Self {
            gpu,
            encoder,
            whole: Area { min: UVec2::ZERO, max: size_of_view(&sheet.view) },
            sheet,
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
    /// one, which clears that depth texture. With `samples` it draws on those, and resolves them.
    pub(super) fn render_pass(
        &mut self,
        depth: Option<&wgpu::TextureView>,
        samples: Option<&Sheet>,
    ) -> &mut OpenRenderPass {
        self.open
            .take_if(|open| depth.is_some() || samples.is_some() || open.attachments.samples > 1);
        let drawn = samples.unwrap_or(&self.sheet);
        self.open.get_or_insert_with(|| {
            let load = self.clear.take().map_or(LoadOp::Load, |color| {
                let [r, g, b, a] = color.to_linear().map(f64::from);
                LoadOp::Clear(wgpu::Color { r: r * a, g: g * a, b: b * a, a })
            });
            let pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("views"),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &drawn.view,
                    depth_slice: None,
                    resolve_target: samples.map(|_| &self.sheet.view),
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
            OpenRenderPass {
                pass: pass.forget_lifetime(),
                attachments: drawn.attachments(depth.is_some()),
            }
        })
    }

    /// Whether nothing but the colour to clear to has been drawn.
    pub(super) fn is_blank(&self) -> bool {
        self.clear.is_some()
    }

    /// Finishes the picture so far, and begins a pass that replaces all of `other`.
    pub(super) fn pass_over(&mut self, other: &Sheet) -> wgpu::RenderPass<'_> {
        self.end_render_pass();
        let ops = wgpu::Operations {
            load: LoadOp::Clear(wgpu::Color::TRANSPARENT),
            store: StoreOp::Store,
        };
        let attachment = wgpu::RenderPassColorAttachment {
            view: &other.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("effect"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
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
                target: &self.sheet.view,
                format: self.sheet.format,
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
            self.render_pass(None, None);
        }
        self.open = None;
    }
}
