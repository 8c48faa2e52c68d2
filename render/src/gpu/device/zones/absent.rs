//! The same calls as in `tracy.rs`, doing nothing, for builds without the `tracy` feature.

use crate::gpu::device::Gpu;

#[derive(Debug, Default)]
pub(crate) struct Zones {}

impl Zones {
    pub(crate) fn features(_: &wgpu::Adapter) -> wgpu::Features {
        wgpu::Features::empty()
    }

    pub(crate) fn begin_frame(&mut self, _: &Gpu, _: &mut wgpu::CommandEncoder) {}

    pub(crate) fn begin_drawing(&mut self, _: &mut wgpu::CommandEncoder) {}

    pub(crate) fn end_frame(&mut self, _: &mut wgpu::CommandEncoder) {}
}
