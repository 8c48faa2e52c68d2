//! The order of a frame on the GPU: targets, then views, with effects and users' passes between them.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::canvas::{Canvas, Sheet};
use super::pipeline::PipelineMaker;
use super::pipelines::Pipelines;
use super::recorder::DrawRecorder;
use super::scratch::{ScratchKey, ScratchTextures};
use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::gpu::upload::bindings::{FLOAT, size_of_view};
use crate::gpu::upload::materials::GpuMaterials;
use crate::gpu::upload::meshes::GpuMeshes;
use crate::gpu::upload::packet_buffers::PacketBuffers;
use crate::gpu::upload::textures::GpuTextures;
use crate::raw::{PassContext, PassPlace, Passes};
use crate::{Effects, Materials, Packet, Result, View};

const MSAA_SAMPLES: u32 = 4;

/// The GPU objects that all packets share.
#[derive(Debug)]
pub(crate) struct Painter {
    pub(super) gpu: Gpu,
    /// That of the window, or of the offscreen picture.
    pub(crate) format: TextureFormat,
    pub(crate) layouts: Layouts,
    pub(crate) textures: GpuTextures,
    pub(crate) meshes: GpuMeshes,
    pub(crate) pipelines: Pipelines,
    pub(super) materials: GpuMaterials,
    pub(super) effects: Effects,
    pub(super) scratch: ScratchTextures,
}

/// Each view, with its packet and its index there.
fn views(packets: &[Packet]) -> impl Iterator<Item = (&Packet, usize, &View)> + Clone {
    packets.iter().flat_map(|packet| {
        packet.views.iter().enumerate().map(move |(index, view)| (packet, index, view))
    })
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat, is_for_a_window: bool) -> Self {
        let layouts = Layouts::new(&gpu.device);
        let maker = PipelineMaker { gpu: gpu.clone(), layouts: layouts.clone() };
        Self {
            gpu: gpu.clone(),
            format,
            textures: GpuTextures::new(gpu, &layouts),
            meshes: GpuMeshes::default(),
            pipelines: Pipelines::new(maker, is_for_a_window),
            materials: GpuMaterials::default(),
            effects: Effects::default(),
            scratch: ScratchTextures::default(),
            layouts,
        }
    }

    pub(crate) fn follow(&mut self, materials: &Materials, effects: &Effects) {
        self.materials
            .update(&self.gpu, materials, |id, source| self.pipelines.set_shader(id, source));
        self.effects.copy_from(effects);
        self.prepare_effects();
    }

    /// Draws `packets` on `screen`. An error comes only from a user's pass, and `encoder` must be
    /// submitted all the same.
    pub(crate) fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        screen: &wgpu::Texture,
        packets: &[Packet],
        passes: &mut Passes,
    ) -> Result<()> {
        // A pass may copy the picture, which not every window allows.
        let suits_passes = passes.0.is_empty() || screen.usage().contains(TextureUsages::COPY_SRC);
        let screen = Sheet::of(screen, self.format);
        let size = size_of_view(&screen.view);
        self.paint_targets(gpu, encoder, packets, size);

        let mut views = views(packets).filter(|(_, _, view)| view.target.is_none());
        let is_read = self.effects.enabled().next().is_some() || views.clone().any(|it| it.2.msaa);
        let is_direct = suits_passes && !is_read && !self.effects.is_hdr();
        let first =
            if is_direct { screen.clone() } else { self.scratch(size, self.picture_format(), 1) };
        let mut canvas = Canvas::new(gpu, encoder, first);
        canvas.run_user_passes(passes, PassPlace::First, None, None);
        while let Some((packet, index, view)) = views.next() {
            let depth = self.paint_view(&mut canvas, packet, index);
            if (is_read || !passes.0.is_empty())
                && views.clone().all(|later| later.2.order != view.order)
            {
                self.run_effects(&mut canvas, Some(view.order));
                let depth = depth.as_ref().filter(|_| !view.msaa);
                canvas.run_user_passes(
                    passes,
                    PassPlace::AfterCamera(view.order),
                    Some(view),
                    depth,
                );
            }
        }
        self.run_effects(&mut canvas, None);

        // The last passes, such as the overlay, always get 8 bits a channel.
        if suits_passes {
            self.move_picture(&mut canvas, &screen);
        } else if canvas.sheet.format != self.format {
            let stand_in = self.scratch(size, self.format, 1);
            self.move_picture(&mut canvas, &stand_in);
        }
        canvas.run_user_passes(passes, PassPlace::Last, None, None);
        self.move_picture(&mut canvas, &screen);
        self.pipelines.end_frame();
        self.scratch.end_frame();
        canvas.finish()
    }

    pub(super) fn picture_format(&self) -> TextureFormat {
        if self.effects.is_hdr() { FLOAT } else { self.format }
    }

    fn move_picture(&mut self, canvas: &mut Canvas<'_>, to: &Sheet) {
        if canvas.sheet.view != to.view {
            self.copy(canvas, to);
            canvas.sheet = to.clone();
        }
    }

    fn scratch(&mut self, size: UVec2, format: TextureFormat, samples: u32) -> Sheet {
        let key = ScratchKey { size, format, samples, is_second: false };
        self.scratch.get(key, &self.gpu, &self.textures.bindings)
    }

    /// The views of one turn have the same target.
    fn paint_targets(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        packets: &[Packet],
        size: UVec2,
    ) {
        for turn in 0.. {
            let due =
                views(packets).filter(|(_, _, view)| view.target.is_some() && view.turn == turn);
            let Some(target) = due.clone().find_map(|it| it.2.target) else { break };
            let mut canvas =
                Canvas::new(gpu, encoder, self.textures.bindings.target(target, size).into());
            due.for_each(|(packet, index, _)| _ = self.paint_view(&mut canvas, packet, index));
            // No pass of a user's has run on it, so nothing can have failed.
            _ = canvas.finish();
        }
    }

    /// Draws the packet's view of this index, and returns the depth texture if the view used one.
    fn paint_view(
        &mut self,
        canvas: &mut Canvas<'_>,
        packet: &Packet,
        index: usize,
    ) -> Option<wgpu::TextureView> {
        let (view, buffers) = (&packet.views[index], PacketBuffers::of(packet.buffers.as_deref())?);
        let view_buffers = buffers.views.get(index)?;
        let area = Some(view.area.within(canvas.whole)).filter(|area| !area.is_empty())?;
        let has_background = !canvas.try_fill_without_draw(area, view.background);
        let lines = if view.shows_lines { packet.lines.len() as u32 } else { 0 };
        let (size, count) = (canvas.whole.max, if view.msaa { MSAA_SAMPLES } else { 1 });
        let attachments = canvas.sheet.attachments(view.has_meshes);
        self.pipelines.expect(super::pipeline::Attachments { samples: count, ..attachments });
        if !has_background && view.draw_calls.is_empty() && lines == 0 {
            return None;
        }
        let depth =
            view.has_meshes.then(|| self.scratch(size, PassContext::DEPTH_FORMAT, count).view);
        let samples = view.msaa.then(|| self.scratch(size, canvas.sheet.format, count));
        if let Some(samples) = samples.as_ref().filter(|_| !canvas.is_blank()) {
            self.copy(canvas, samples);
        }

        let pass = canvas.render_pass(depth.as_ref(), samples.as_ref());
        let mut recorder = DrawRecorder::new(pass, self, view_buffers, area);
        if has_background {
            recorder.background();
        }
        recorder.instances(view, &view_buffers.order, &buffers.segments);
        recorder.lines(&buffers.lines, lines);
        depth
    }
}
