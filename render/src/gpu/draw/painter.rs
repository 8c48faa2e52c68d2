//! The order of a frame on the GPU: views, and users' passes between them.

use glam::UVec2;
use wgpu::TextureUsages;

use super::canvas::Canvas;
use super::pipeline::PipelineMaker;
use super::pipelines::Pipelines;
use super::recorder::DrawRecorder;
use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::gpu::upload::meshes::GpuMeshes;
use crate::gpu::upload::packet_buffers::PacketBuffers;
use crate::gpu::upload::textures::GpuTextures;
use crate::raw::{PassContext, PassPlace, Passes};
use crate::{Packet, Result};

/// The GPU objects that all packets share: textures, meshes, pipelines and the depth texture.
#[derive(Debug)]
pub(crate) struct Painter {
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) layouts: Layouts,
    pub(crate) textures: GpuTextures,
    pub(crate) meshes: GpuMeshes,
    pub(crate) pipelines: Pipelines,
    /// The depth texture and its size. It is made for the first view that has meshes, and shared by
    /// all views.
    depth: Option<(UVec2, wgpu::TextureView)>,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, is_for_a_window: bool) -> Self {
        let layouts = Layouts::new(&gpu.device);
        Self {
            format,
            textures: GpuTextures::new(gpu, &layouts.texture),
            meshes: GpuMeshes::default(),
            pipelines: Pipelines::new(
                gpu,
                PipelineMaker::new(gpu, &layouts, format),
                is_for_a_window,
            ),
            depth: None,
            layouts,
        }
    }

    /// Draws `packets` on `target`. An error comes only from a user's pass, and `encoder` must be
    /// submitted all the same.
    pub(crate) fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        packets: &[Packet],
        passes: &mut Passes,
    ) -> Result<()> {
        let mut canvas = Canvas::new(gpu, encoder, target, self.format);
        self.depth.take_if(|(size, _)| *size != canvas.whole.max);
        canvas.run_user_passes(passes, PassPlace::First, None, None);
        for (position, packet) in packets.iter().enumerate() {
            for (index, view) in packet.views.iter().enumerate() {
                let depth = self.paint_view(gpu, &mut canvas, packet, index);
                let above = packets[position + 1..].iter().flat_map(|packet| &packet.views);
                let mut later = packet.views[index + 1..].iter().chain(above);
                if !passes.0.is_empty() && later.all(|later| later.order != view.order) {
                    canvas.run_user_passes(
                        passes,
                        PassPlace::AfterCamera(view.order),
                        Some(view),
                        depth,
                    );
                }
            }
        }
        canvas.run_user_passes(passes, PassPlace::Last, None, None);
        self.pipelines.end_frame();
        canvas.finish()
    }

    /// Draws the packet's view of this index, and returns the depth texture if the view used it.
    fn paint_view(
        &mut self,
        gpu: &Gpu,
        canvas: &mut Canvas<'_>,
        packet: &Packet,
        index: usize,
    ) -> Option<&wgpu::TextureView> {
        let (view, buffers) = (&packet.views[index], PacketBuffers::of(packet.buffers.as_deref())?);
        let view_buffers = buffers.views.get(index)?;
        let area = Some(view.area.within(canvas.whole)).filter(|area| !area.is_empty())?;
        let has_background = !canvas.try_fill_without_draw(area, view.background);
        let lines = if view.shows_lines { packet.lines.len() as u32 } else { 0 };
        if !has_background && view.draw_calls.is_empty() && lines == 0 {
            return None;
        }
        let size = canvas.whole.max;
        if view.has_meshes && self.depth.is_none() {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let texture = gpu.texture(size, PassContext::DEPTH_FORMAT, usage);
            self.depth = Some((size, texture.create_view(&Default::default())));
        }
        let depth = self.depth.as_ref().filter(|_| view.has_meshes).map(|(_, depth)| depth);

        let mut recorder =
            DrawRecorder::new(canvas.render_pass(depth), &mut self.pipelines, view_buffers, area);
        if has_background {
            recorder.background();
        }
        recorder.instances(
            view,
            &view_buffers.order,
            &buffers.segments,
            &self.textures,
            &self.meshes,
        );
        recorder.lines(&buffers.lines, lines);
        depth
    }
}
