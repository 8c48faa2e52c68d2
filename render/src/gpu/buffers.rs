//! A packet's buffers, which stay on the GPU from frame to frame.

use glam::{Mat4, Vec3, Vec4};
use wgpu::BufferUsages;

use super::device::Gpu;
use super::layouts::Layouts;
use super::table::Table;
use crate::writer::Target;
use crate::{Error, Light, Line, Look, Packet, Quad, Result, View};

/// What the shaders know of a view. They mirror this layout.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Uniforms {
    view_projection: Mat4,
    background: [f32; 4],
    to_sun: Vec4,
    sun: [f32; 4],
    ambient: [f32; 4],
}

impl Uniforms {
    fn new(view: &View, light: &Light) -> Self {
        Self {
            view_projection: view.view_projection,
            background: view.background.linear(),
            to_sun: -light.direction.normalize_or_zero().extend(0.0),
            sun: light.color.linear(),
            ambient: light.ambient.linear(),
        }
    }
}

#[derive(Debug)]
pub(super) struct ViewBuffers {
    uniforms: Table,
    pub(super) order: Table,
    pub(super) bindings: wgpu::BindGroup,
}

impl ViewBuffers {
    fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let uniforms = Table::new::<Uniforms>(gpu, "view", BufferUsages::UNIFORM);
        let bindings = gpu.bind(&layouts.view, [uniforms.segments[0].as_entire_binding()]);
        Self { uniforms, order: Table::new::<u32>(gpu, "order", BufferUsages::VERTEX), bindings }
    }
}

#[derive(Debug)]
pub(crate) struct Buffers {
    quads: Table,
    looks: Table,
    z_axes: Table,
    /// Whether a z axis was ever written. Until then their table does not grow.
    has_z_axes: bool,
    /// Binds those three, for each segment.
    pub(super) segments: Vec<wgpu::BindGroup>,
    pub(super) lines: Table,
    /// By view index.
    pub(super) views: Vec<ViewBuffers>,
}

impl Buffers {
    /// Gives `packet` room for this frame, recording the copies that keep what it had.
    pub(super) fn fit(
        packet: &mut Packet,
        gpu: &Gpu,
        layouts: &Layouts,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<()> {
        if packet.slots > Packet::MAX_SLOTS {
            return Err(Error::TooManySlots { slots: packet.slots });
        }
        let slots = u64::from(packet.slots);
        let axes = reach::<Vec3>(packet, Target::ZAxes);
        let quads = reach::<Quad>(packet, Target::Quads);
        let written = reach::<Look>(packet, Target::Looks).max(quads).max(axes);
        // Such a write would otherwise land in spare capacity or fail obscurely.
        if written > slots {
            return Err(Error::SlotOutOfRange { slot: written - 1, slots: packet.slots });
        }

        let mut this = packet.buffers.take().unwrap_or_else(|| Self::new(gpu));
        this.has_z_axes |= axes > 0;
        let grew = this.quads.grow(gpu, encoder, slots)
            | this.looks.grow(gpu, encoder, slots)
            | (this.has_z_axes && this.z_axes.grow(gpu, encoder, slots));
        if grew || this.segments.is_empty() {
            this.bind_segments(gpu, layouts);
        }
        this.lines.grow(gpu, encoder, packet.lines.len() as u64);
        let views = this.views.len().max(packet.views.len()).max(packet.orders.len());
        this.views.resize_with(views, || ViewBuffers::new(gpu, layouts));
        for (view, sent) in this.views.iter_mut().zip(&packet.orders) {
            // Room for every slot, so that it does not grow as more of them come into view.
            view.order.grow(gpu, encoder, sent.map_or(0, |len| slots.max(len.into())));
        }
        // Buffers that failed to allocate are dropped, and the next frame starts from nothing.
        gpu.check()?;
        packet.buffers = Some(this);
        Ok(())
    }

    /// Records the copies of all that `packet` has for the GPU, and moves their blocks to `sent`.
    pub(super) fn fill(
        packet: &mut Packet,
        encoder: &mut wgpu::CommandEncoder,
        sent: &mut Vec<wgpu::Buffer>,
    ) {
        packet.write(|writer| {
            for (index, view) in (0..).zip(&packet.views) {
                writer.put(Target::Uniforms(index), 0, &[Uniforms::new(view, &packet.light)]);
            }
            writer.put(Target::Lines, 0, &packet.lines);
        });
        packet.uploaded = 0;
        let Some(this) = &packet.buffers else { return };
        for writer in packet.writers.reserve(0) {
            packet.uploaded += writer.staged.bytes();
            writer.staged.flush(encoder, this, sent);
        }
    }

    pub(super) fn table(&self, target: Target) -> &Table {
        match target {
            Target::Quads => &self.quads,
            Target::Looks => &self.looks,
            Target::ZAxes => &self.z_axes,
            Target::Order(view) => &self.views[view as usize].order,
            Target::Uniforms(view) => &self.views[view as usize].uniforms,
            Target::Lines => &self.lines,
        }
    }

    fn new(gpu: &Gpu) -> Self {
        Self {
            quads: Table::new::<Quad>(gpu, "quads", BufferUsages::STORAGE),
            looks: Table::new::<Look>(gpu, "looks", BufferUsages::STORAGE),
            z_axes: Table::new::<Vec3>(gpu, "z axes", BufferUsages::STORAGE),
            has_z_axes: false,
            segments: Vec::new(),
            lines: Table::new::<Line>(gpu, "lines", BufferUsages::VERTEX),
            views: Vec::new(),
        }
    }

    fn bind_segments(&mut self, gpu: &Gpu, layouts: &Layouts) {
        let bind = |index| {
            // Only the z axes can run short, and then nothing in the segment reads them.
            let resources = [&self.quads, &self.looks, &self.z_axes].map(|table| {
                table.segments.get(index).unwrap_or(&table.segments[0]).as_entire_binding()
            });
            gpu.bind(&layouts.segment, resources)
        };
        self.segments = (0..self.quads.segments.len()).map(bind).collect();
    }
}

/// The slot just past the last one written to `target`, a table of `T`, in this frame.
fn reach<T>(packet: &mut Packet, target: Target) -> u64 {
    let bytes = packet.writers.reserve(0).iter().map(|writer| writer.staged.reach(target)).max();
    bytes.unwrap_or(0) / size_of::<T>() as u64
}
