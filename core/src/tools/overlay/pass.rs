//! The render pass that draws what egui laid out.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta};
use egui::{TextureId, TexturesDelta};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use frameweave_render::raw::{Pass, PassContext, wgpu};

#[derive(Default)]
pub(super) struct OverlayPass {
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    /// CPU copies of egui's textures. egui sends each texel only once, so these are needed to
    /// upload them again when the device is replaced.
    textures: BTreeMap<TextureId, Texture>,
    /// Textures that egui has freed. The current picture still uses them, so they go with the next.
    expiring: Vec<TextureId>,
    device: Option<DeviceRenderer>,
}

struct Texture {
    whole: ImageDelta,
    is_uploaded: bool,
}

struct DeviceRenderer {
    number: u64,
    renderer: Renderer,
}

impl OverlayPass {
    pub(super) fn set_picture(
        &mut self,
        primitives: Vec<ClippedPrimitive>,
        pixels_per_point: f32,
        mut changes: TexturesDelta,
    ) {
        (self.primitives, self.pixels_per_point) = (primitives, pixels_per_point);
        for id in self.expiring.drain(..) {
            self.textures.remove(&id);
            self.device.iter_mut().for_each(|device| device.renderer.free_texture(&id));
        }
        self.expiring.extend(changes.free.drain());
        for (id, deltas) in take(&mut changes.set) {
            for delta in deltas {
                match (delta.pos, self.textures.get_mut(&id)) {
                    (Some(corner), Some(texture)) => texture.patch(corner, &delta),
                    (Some(_), None) => {}
                    (None, _) => {
                        self.textures.insert(id, Texture { whole: delta, is_uploaded: false });
                    }
                }
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.primitives.clear();
    }
}

impl Texture {
    fn patch(&mut self, [left, top]: [usize; 2], delta: &ImageDelta) {
        let (ImageData::Color(whole), ImageData::Color(patch)) =
            (&mut self.whole.image, &delta.image);
        let width = whole.width();
        let rows = Arc::make_mut(whole).pixels_mut().chunks_mut(width.max(1)).skip(top);
        for (row, from) in rows.zip(patch.pixels().chunks(patch.width().max(1))) {
            row.iter_mut().skip(left).zip(from).for_each(|(texel, from)| *texel = *from);
        }
        (self.whole.options, self.is_uploaded) = (delta.options, false);
    }
}

impl Pass for OverlayPass {
    fn device_lost(&mut self) {
        self.device = None;
    }

    fn record(&mut self, context: &mut PassContext<'_>) {
        if self.primitives.is_empty() {
            return;
        }
        let PassContext { device, queue, format, size, device_number: number, .. } = *context;
        self.device.take_if(|known| known.number != number);
        let DeviceRenderer { renderer, .. } = self.device.get_or_insert_with(|| {
            self.textures.values_mut().for_each(|texture| texture.is_uploaded = false);
            let options = RendererOptions { dithering: false, ..Default::default() };
            DeviceRenderer { number, renderer: Renderer::new(device, format, options) }
        });
        for (&id, texture) in self.textures.iter_mut().filter(|(_, it)| !it.is_uploaded) {
            renderer.update_texture(device, queue, id, &texture.whole);
            texture.is_uploaded = true;
        }

        let (primitives, pixels_per_point) = (&self.primitives, self.pixels_per_point);
        let screen = ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point };
        let prepared = renderer.update_buffers(device, queue, context.encoder, primitives, &screen);
        if !prepared.is_empty() {
            queue.submit(prepared);
        }
        let pass = context.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("overlay"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: context.target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        renderer.render(&mut pass.forget_lifetime(), primitives, &screen);
    }
}
