//! The sprite pipeline, and the pass that draws a packet with it.

use wgpu::{BindingType, BufferBindingType, ShaderStages};

use super::upload::Uploaded;
use crate::writer::Target;
use crate::{Color, Packet};

#[derive(Debug)]
pub(super) struct Pipeline {
    pipeline: wgpu::RenderPipeline,
    pub(super) format: wgpu::TextureFormat,
    pub(super) buffer_layout: wgpu::BindGroupLayout,
    pub(super) texture_layout: wgpu::BindGroupLayout,
}

impl Pipeline {
    pub(super) fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let buffers = [buffer(BufferBindingType::Uniform), storage, storage];
        let buffer_layout = layout(device, ShaderStages::VERTEX, &buffers);
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let texture_layout = layout(device, ShaderStages::VERTEX_FRAGMENT, &[texture, sampler]);

        let module = device.create_shader_module(wgpu::include_wgsl!("sprite.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("sprites"),
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&buffer_layout), Some(&texture_layout)],
                ..Default::default()
            })),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<u32>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![0 => Uint32],
                })],
            },
            // No face culling: a negative scale mirrors a sprite.
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment"),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, format, buffer_layout, texture_layout }
    }

    /// Records one instanced draw for each batch.
    pub(super) fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        textures: &Uploaded,
        packets: &[Packet],
    ) {
        let view = wgpu::TextureViewDescriptor { format: Some(self.format), ..Default::default() };
        let [r, g, b, a] =
            packets.first().map_or(Color::BLACK, |first| first.clear).linear().map(f64::from);
        let clear = wgpu::Color { r: r * a, g: g * a, b: b * a, a };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("sprites"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&view),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(clear),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        for packet in packets {
            let Some(buffers) = &packet.buffers else { continue };
            pass.set_bind_group(0, &buffers.bindings, &[]);
            pass.set_vertex_buffer(0, buffers.get(Target::Order).slice(..));
            let mut start = 0;
            for batch in &packet.batches {
                // A texture that is reserved, freed or not yet whole is left out.
                if let Some(texture) = textures.get(batch.texture) {
                    pass.set_bind_group(1, texture, &[]);
                    pass.draw(0..4, start..batch.end);
                }
                start = batch.end;
            }
        }
    }
}

fn layout(
    device: &wgpu::Device,
    visibility: ShaderStages,
    types: &[BindingType],
) -> wgpu::BindGroupLayout {
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}
