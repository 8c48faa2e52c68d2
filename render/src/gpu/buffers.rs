//! The buffers that stay on the GPU from frame to frame.

use glam::Mat4;
use wgpu::BufferUsages;

use super::device::Gpu;
use crate::writer::Target;
use crate::{Error, Look, Quad, Result};

const QUAD: u64 = size_of::<Quad>() as u64;
const LOOK: u64 = size_of::<Look>() as u64;
const INDEX: u64 = size_of::<u32>() as u64;

#[derive(Debug)]
pub(crate) struct Buffers {
    capacity: u64,
    view: wgpu::Buffer,
    quads: wgpu::Buffer,
    looks: wgpu::Buffer,
    order: wgpu::Buffer,
    pub(super) bindings: wgpu::BindGroup,
}

impl Buffers {
    pub(super) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, capacity: u64) -> Self {
        let copied = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let view = gpu.buffer("view", size_of::<Mat4>() as u64, copied | BufferUsages::UNIFORM);
        let quads = gpu.buffer("quads", capacity * QUAD, copied | BufferUsages::STORAGE);
        let looks = gpu.buffer("looks", capacity * LOOK, copied | BufferUsages::STORAGE);
        let order = gpu.buffer("order", capacity * INDEX, copied | BufferUsages::VERTEX);
        let entries = [(0, &view), (1, &quads), (2, &looks)].map(|(binding, buffer)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        });
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        let bindings = gpu.device.create_bind_group(&descriptor);
        Self { capacity, view, quads, looks, order, bindings }
    }

    /// Makes room for `slots`, recording the copies that keep the contents.
    pub(super) fn grow(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        encoder: &mut wgpu::CommandEncoder,
        slots: u64,
    ) -> Result<()> {
        if slots <= self.capacity {
            return Ok(());
        }
        let limit = gpu.max_buffer_bytes / QUAD;
        if slots > limit {
            return Err(Error::TooManySlots { slots, limit });
        }
        // An eighth keeps growth amortised without doubling a large scene's memory.
        let grown = Self::new(gpu, layout, slots.max(self.capacity + self.capacity / 8).min(limit));
        gpu.check()?;
        for target in [Target::Quads, Target::Looks, Target::Order] {
            let old = self.get(target);
            encoder.copy_buffer_to_buffer(old, 0, grown.get(target), 0, old.size());
        }
        *self = grown;
        Ok(())
    }

    pub(super) fn get(&self, target: Target) -> &wgpu::Buffer {
        match target {
            Target::Quads => &self.quads,
            Target::Looks => &self.looks,
            Target::Order => &self.order,
            Target::View => &self.view,
        }
    }
}

/// Refuses a write past `slots`, which would otherwise land in spare capacity or fail obscurely.
pub(super) fn check_reach(staged: &super::Staged, slots: u32) -> Result<()> {
    let reach = (staged.reach(Target::Quads) / QUAD).max(staged.reach(Target::Looks) / LOOK);
    if reach > u64::from(slots) {
        return Err(Error::SlotOutOfRange { slot: reach - 1, slots });
    }
    Ok(())
}
