//! The draw calls of one view.

use std::mem::replace;

use super::canvas::OpenRenderPass;
use super::painter::Painter;
use super::pipeline::{Attachments, DrawKind, PipelineKey};
use crate::gpu::upload::packet_buffers::ViewBuffers;
use crate::gpu::upload::segmented_buffer::SegmentedBuffer;
use crate::packet::draw_call::DrawState;
use crate::{Area, View};

/// Records into a render pass, and sets only the state that changes.
pub(super) struct DrawRecorder<'a> {
    pass: &'a mut wgpu::RenderPass<'static>,
    attachments: Attachments,
    painter: &'a mut Painter,
    area: Area,
    key: Option<PipelineKey>,
    scissor: Option<Area>,
}

impl<'a> DrawRecorder<'a> {
    /// Starts a view, whose `area` is inside the target and not empty.
    pub(super) fn new(
        OpenRenderPass { pass, attachments }: &'a mut OpenRenderPass,
        painter: &'a mut Painter,
        view: &ViewBuffers,
        area: Area,
    ) -> Self {
        let (corner, size) = (area.min.as_vec2(), area.size().as_vec2());
        pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        pass.set_bind_group(0, &view.bindings, &[]);
        Self { pass, attachments: *attachments, painter, area, key: None, scissor: None }
    }

    pub(super) fn background(&mut self) {
        if self.set(PipelineKey::plain(DrawKind::Background, self.attachments), self.area) {
            self.pass.draw(0..4, 0..1);
        }
    }

    /// Records the view's draw calls. A call is split where it crosses from one segment of `order`
    /// into the next.
    pub(super) fn instances(
        &mut self,
        view: &View,
        order: &SegmentedBuffer,
        segments: &[wgpu::BindGroup],
    ) {
        let (mut start, mut bound_segment, mut bound_mesh, mut bound_order) = (0, None, 0, None);
        let mut sets = view.texture_sets.iter().peekable();
        for (index, call) in view.draw_calls.iter().enumerate() {
            let DrawState { material, segment } = call.state;
            let instances = replace(&mut start, call.end)..call.end;
            let set = sets.next_if(|(of, _)| *of == index).map(|(_, set)| set);
            let shader = self.painter.materials.known(material.shader());
            let key = PipelineKey::of(material, set.is_some(), self.attachments).shaded(shader);
            let scissor = self.clip(view, material.clip());
            if scissor.is_empty() || !self.set(key, scissor) {
                continue;
            }

            // A call is skipped if its texture or mesh is only reserved, freed or not fully
            // uploaded.
            let Painter { gpu, layouts, textures, meshes, materials, .. } = &mut *self.painter;
            if let Some(group) = materials.group(shader, gpu, layouts, &textures.bindings) {
                self.pass.set_bind_group(3, group, &[]);
            }
            let texture = match set {
                Some(set) => Some(textures.bindings.of_set(set)),
                None => textures.bindings.get(material.texture()).map(|bound| &bound.group),
            };
            let (Some(texture), Some(slots)) = (texture, segments.get(segment as usize)) else {
                continue;
            };
            let mesh = meshes.get(material.mesh_number());
            if mesh.is_some() != material.is_mesh() {
                continue;
            }
            if bound_segment.replace(segment) != Some(segment) {
                self.pass.set_bind_group(1, slots, &[]);
            }
            self.pass.set_bind_group(2, texture, &[]);
            if let Some(mesh) = mesh
                && replace(&mut bound_mesh, material.mesh_number()) != material.mesh_number()
            {
                self.pass.set_vertex_buffer(1, mesh.vertices.slice(..));
                self.pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            for (buffer, instances) in order.locate(instances) {
                if bound_order.replace(buffer) != Some(buffer) {
                    self.pass.set_vertex_buffer(0, buffer.slice(..));
                }
                match mesh {
                    Some(mesh) => self.pass.draw_indexed(0..mesh.index_count, 0, instances),
                    None => self.pass.draw(0..4, instances),
                }
            }
        }
    }

    pub(super) fn lines(&mut self, lines: &SegmentedBuffer, count: u32) {
        for (buffer, instances) in lines.locate(0..count) {
            if !self.set(PipelineKey::plain(DrawKind::Line, self.attachments), self.area) {
                return;
            }
            self.pass.set_vertex_buffer(0, buffer.slice(..));
            self.pass.draw(0..2, instances);
        }
    }

    fn clip(&self, view: &View, clip: u32) -> Area {
        if clip == 0 {
            return self.area;
        }
        let found = view.clips.binary_search_by_key(&clip, |(id, _)| *id);
        found.map_or(self.area, |index| view.clips[index].1.within(self.area))
    }

    /// Returns false if the pipeline is not ready.
    fn set(&mut self, key: PipelineKey, scissor: Area) -> bool {
        if self.key != Some(key) {
            let Some(pipeline) = self.painter.pipelines.get(key) else { return false };
            self.pass.set_pipeline(pipeline);
            self.key = Some(key);
        }
        if self.scissor.replace(scissor) != Some(scissor) {
            let (corner, size) = (scissor.min, scissor.size());
            self.pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        }
        true
    }
}
