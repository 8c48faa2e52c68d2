//! Writing slots that lie apart with one dispatch, where each would otherwise take a copy.

use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::scatter_layout;
use crate::packet::buffer_id::Table;

/// Fewer records than this are quicker as copies.
const LEAST_RECORDS: u64 = 32;
/// As in `scatter.wgsl`.
const WORKGROUP: u64 = 64;

#[derive(Debug)]
pub(crate) struct Scatter {
    /// By [`Table`]. Each is made when it is first needed.
    pipelines: [Option<(wgpu::ComputePipeline, wgpu::BindGroupLayout)>; Table::ALL.len()],
    /// The most that one dispatch can take. It is 0 on a device with no compute shaders.
    most_records: u64,
}

impl Scatter {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let flags = gpu.adapter.get_downlevel_capabilities().flags;
        let has_compute = flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        let workgroups = gpu.device.limits().max_compute_workgroups_per_dimension;
        // A record is longer than a quad, so only half a segment's count is sure to fit a binding.
        let most = (u64::from(workgroups) * WORKGROUP).min(u64::from(gpu.segment_slots) / 2);
        Self { pipelines: Default::default(), most_records: if has_compute { most } else { 0 } }
    }

    pub(super) fn suits(&self, records: u64) -> bool {
        (LEAST_RECORDS..=self.most_records).contains(&records)
    }

    /// Scatters the first `count` of `records` over `items`.
    pub(super) fn dispatch(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass<'_>,
        table: Table,
        (records, count): (&wgpu::Buffer, u64),
        items: &wgpu::Buffer,
    ) {
        let (pipeline, layout) =
            self.pipelines[table as usize].get_or_insert_with(|| make(gpu, table));
        let size = wgpu::BufferSize::new(count * (table.record_words() * size_of::<u32>()) as u64);
        let records = wgpu::BufferBinding { buffer: records, offset: 0, size };
        let resources = [wgpu::BindingResource::Buffer(records), items.as_entire_binding()];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.bind(layout, resources), &[]);
        pass.dispatch_workgroups(count.div_ceil(WORKGROUP) as u32, 1, 1);
    }
}

#[cold]
fn make(gpu: &Gpu, table: Table) -> (wgpu::ComputePipeline, wgpu::BindGroupLayout) {
    let constants = &[("RECORD_WORDS", table.record_words() as f64)];
    let layout = scatter_layout(&gpu.device);
    let bind_group_layouts = &[Some(&layout)];
    let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("scatter"),
        layout: Some(&gpu.device.create_pipeline_layout(&descriptor)),
        module: &gpu.device.create_shader_module(wgpu::include_wgsl!("scatter.wgsl")),
        entry_point: None,
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    });

    (pipeline, layout)
}
