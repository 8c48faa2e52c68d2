//! A packet's buffers, which stay on the GPU from frame to frame.

use std::any::Any;

use glam::{Mat4, Vec3, Vec4};
use wgpu::BufferUsages;

use super::segmented_buffer::SegmentedBuffer;
use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::packet::buffer_id::{BufferId, Table};
use crate::{Light, Line, Look, Quad, View};

/// A view's uniforms. `View` in `bindings.wgsl` has the same layout.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Uniforms {
    view_projection: Mat4,
    background: [f32; 4],
    to_sun: Vec4,
    sun: [f32; 4],
    ambient: [f32; 4],
    snap: Vec4,
}

impl Uniforms {
    pub(crate) fn new(view: &View, light: &Light) -> Self {
        Self {
            view_projection: view.view_projection,
            background: view.background.to_linear(),
            to_sun: -light.direction.normalize_or_zero().extend(0.0),
            sun: light.color.to_linear(),
            ambient: light.ambient.to_linear(),
            snap: (view.area.size() * u32::from(view.snaps)).as_vec2().extend(0.0).extend(0.0),
        }
    }
}

#[derive(Debug)]
pub(crate) struct ViewBuffers {
    uniforms: SegmentedBuffer,
    pub(crate) order: SegmentedBuffer,
    pub(crate) bindings: wgpu::BindGroup,
}

impl ViewBuffers {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let uniforms = SegmentedBuffer::new::<Uniforms>(gpu, "view", BufferUsages::UNIFORM);
        let bindings = gpu.bind(&layouts.view, [uniforms.segments[0].as_entire_binding()]);
        Self {
            uniforms,
            order: SegmentedBuffer::new::<u32>(gpu, "order", BufferUsages::VERTEX),
            bindings,
        }
    }
}

#[derive(Debug)]
pub(crate) struct PacketBuffers {
    quads: SegmentedBuffer,
    looks: SegmentedBuffer,
    z_axes: SegmentedBuffer,
    numbers: SegmentedBuffer,
    /// By [`Table`]: the records that this frame scatters.
    pub(crate) records: [SegmentedBuffer; Table::ALL.len()],
    /// Whether a z axis was ever written. Until then their buffer does not grow.
    pub(crate) has_z_axes: bool,
    /// Likewise for materials' numbers.
    pub(crate) has_numbers: bool,
    /// For each segment, a bind group of the tables.
    pub(crate) segments: Vec<wgpu::BindGroup>,
    pub(crate) lines: SegmentedBuffer,
    /// The buffers of each view, by its index.
    pub(crate) views: Vec<ViewBuffers>,
}

impl PacketBuffers {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            quads: SegmentedBuffer::new::<Quad>(gpu, "quads", BufferUsages::STORAGE),
            looks: SegmentedBuffer::new::<Look>(gpu, "looks", BufferUsages::STORAGE),
            z_axes: SegmentedBuffer::new::<Vec3>(gpu, "z axes", BufferUsages::STORAGE),
            numbers: SegmentedBuffer::new::<Vec4>(gpu, "numbers", BufferUsages::STORAGE),
            records: Table::ALL.map(|table| {
                let bytes = table.record_words() * size_of::<u32>();
                SegmentedBuffer::of_bytes(gpu, "records", BufferUsages::STORAGE, bytes)
            }),
            has_z_axes: false,
            has_numbers: false,
            segments: Vec::new(),
            lines: SegmentedBuffer::new::<Line>(gpu, "lines", BufferUsages::VERTEX),
            views: Vec::new(),
        }
    }

    /// Recovers their type from a packet's `buffers` field.
    pub(crate) fn of(buffers: Option<&(dyn Any + Send + Sync)>) -> Option<&Self> {
        buffers?.downcast_ref()
    }

    /// Makes room for `slots` instances.
    pub(crate) fn grow(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        encoder: &mut wgpu::CommandEncoder,
        slots: u64,
    ) {
        let grew = self.quads.grow(gpu, encoder, slots)
            | self.looks.grow(gpu, encoder, slots)
            | (self.has_z_axes && self.z_axes.grow(gpu, encoder, slots))
            | (self.has_numbers && self.numbers.grow(gpu, encoder, slots));
        if grew || self.segments.is_empty() {
            self.bind_segments(gpu, layouts);
        }
    }

    pub(crate) fn get(&self, buffer: BufferId) -> &SegmentedBuffer {
        match buffer {
            BufferId::Table(Table::Quads) => &self.quads,
            BufferId::Table(Table::Looks) => &self.looks,
            BufferId::Table(Table::ZAxes) => &self.z_axes,
            BufferId::Table(Table::Numbers) => &self.numbers,
            BufferId::Records(table) => &self.records[table as usize],
            BufferId::Order(view) => &self.views[view as usize].order,
            BufferId::Uniforms(view) => &self.views[view as usize].uniforms,
            BufferId::Lines => &self.lines,
        }
    }

    fn bind_segments(&mut self, gpu: &Gpu, layouts: &Layouts) {
        let bind = |index| {
            // The last two may have fewer segments, if none was written. Nothing reads them then,
            // so their first segment fills the binding.
            let resources = [&self.quads, &self.looks, &self.z_axes, &self.numbers].map(|buffer| {
                buffer.segments.get(index).unwrap_or(&buffer.segments[0]).as_entire_binding()
            });
            gpu.bind(&layouts.segment, resources)
        };
        self.segments = (0..self.quads.segments.len()).map(bind).collect();
    }
}
