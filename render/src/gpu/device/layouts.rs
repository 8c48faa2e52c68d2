//! The bind groups that the shaders declare.

use wgpu::{BindingType, BufferBindingType, ShaderStages};

use crate::{Materials, TextureId};

/// The layouts of the bind groups in `bindings.wgsl` and `material.wgsl`.
#[derive(Clone, Debug)]
pub(crate) struct Layouts {
    pub(crate) view: wgpu::BindGroupLayout,
    pub(crate) segment: wgpu::BindGroupLayout,
    pub(crate) texture: wgpu::BindGroupLayout,
    pub(crate) texture_set: wgpu::BindGroupLayout,
    pub(crate) material: wgpu::BindGroupLayout,
}

impl Layouts {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let layout = |visibility, types: &[_]| layout(device, visibility, types);
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform = buffer(BufferBindingType::Uniform);
        let with_textures = |stages, first: [_; 3], count| {
            layout(stages, &[&first[..], &vec![texture; count]].concat())
        };
        Self {
            view: layout(ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            segment: layout(ShaderStages::VERTEX, &[storage; 4]),
            texture: with_textures(ShaderStages::VERTEX_FRAGMENT, [uniform, sampler, sampler], 1),
            texture_set: with_textures(
                ShaderStages::VERTEX_FRAGMENT,
                [uniform, sampler, sampler],
                TextureId::PER_DRAW,
            ),
            material: with_textures(
                ShaderStages::FRAGMENT,
                [uniform, uniform, sampler],
                Materials::TEXTURES,
            ),
        }
    }
}

/// The layout of the bind group in `scatter.wgsl`.
pub(crate) fn scatter_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let storage = |read_only| buffer(BufferBindingType::Storage { read_only });
    layout(device, ShaderStages::COMPUTE, &[storage(true), storage(false)])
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

fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}
