//! Upload and draw calls on wgpu's noop backend.
//!
//! Quads are uploaded in node order, and the draw order as a list of indices, so the CPU never
//! copies quads into draw order.

use std::sync::mpsc::{Receiver, Sender, channel};

use frameweave_benches::Result;
use frameweave_samples::VIEW;
use glam::{Mat4, UVec2, Vec3};
use wgpu::{BufferUsages, TextureUsages};

use crate::view::View;

/// A sprite's two edges and its centre.
pub(crate) type Quad = [Vec3; 3];

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const CAMERA_BYTES: u64 = size_of::<Mat4>() as u64;

/// A run of sprites in the draw order that share a texture.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub(crate) texture: u8,
    pub(crate) len: u32,
}

/// One frame's mapped memory: the camera, the quads, then the indices.
pub(crate) struct Staging {
    buffer: wgpu::Buffer,
    indices_at: u64,
}

impl Staging {
    pub(crate) fn quads(&self, first: usize, len: usize) -> wgpu::BufferViewMut {
        self.view::<Quad>(CAMERA_BYTES, first, len)
    }

    pub(crate) fn indices(&self, first: usize, len: usize) -> wgpu::BufferViewMut {
        self.view::<u32>(self.indices_at, first, len)
    }

    fn view<T>(&self, base: u64, first: usize, len: usize) -> wgpu::BufferViewMut {
        let [start, end] = [first, first + len].map(|item| base + (item * size_of::<T>()) as u64);
        self.buffer.get_mapped_range_mut(start..end).expect("tasks take aligned, disjoint ranges")
    }
}

pub(crate) struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    target: wgpu::TextureView,
    camera: wgpu::Buffer,
    quads: wgpu::Buffer,
    indices: wgpu::Buffer,
    buffers: wgpu::BindGroup,
    textures: [wgpu::BindGroup; 4],
    /// Staging buffers come back here once they are mapped again.
    returned: (Sender<wgpu::Buffer>, Receiver<wgpu::Buffer>),
}

impl Gpu {
    pub(crate) fn new(nodes: usize) -> Result<Self> {
        let (device, queue) = open()?;
        let pipeline = pipeline(&device);
        let storage = |bytes, usage| buffer(&device, bytes as u64, usage | BufferUsages::COPY_DST);
        let camera = storage(size_of::<Mat4>(), BufferUsages::UNIFORM);
        let quads = storage(nodes * size_of::<Quad>(), BufferUsages::STORAGE);
        let indices = storage(nodes * size_of::<u32>(), BufferUsages::VERTEX);

        let bind = |group, resources: &[wgpu::BindingResource]| {
            let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(group),
                entries: &(0..).zip(resources.iter().cloned()).map(entry).collect::<Vec<_>>(),
            })
        };
        let buffers = bind(0, &[camera.as_entire_binding(), quads.as_entire_binding()]);
        let textures = std::array::from_fn(|_| {
            let dot = texture(&device, UVec2::splat(4), TextureUsages::TEXTURE_BINDING);
            bind(1, &[wgpu::BindingResource::TextureView(&dot)])
        });
        let (target, returned) =
            (texture(&device, VIEW, TextureUsages::RENDER_ATTACHMENT), channel());
        Ok(Self {
            device,
            queue,
            pipeline,
            target,
            camera,
            quads,
            indices,
            buffers,
            textures,
            returned,
        })
    }

    pub(crate) fn staging(&self) -> Staging {
        let indices_at = (CAMERA_BYTES + self.quads.size()).next_multiple_of(wgpu::MAP_ALIGNMENT);
        let buffer = self.returned.1.try_recv().unwrap_or_else(|_| {
            let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
            buffer(&self.device, indices_at + self.indices.size(), usage)
        });
        Staging { buffer, indices_at }
    }

    /// Submits a frame. `new_indices` is the number of staged indices, or `None` if the draw order
    /// has not changed.
    pub(crate) fn submit(
        &self,
        staging: Staging,
        view: &View,
        new_indices: Option<usize>,
        batches: &[Batch],
    ) -> Result {
        staging.view::<Mat4>(0, 0, 1).copy_from_slice(bytemuck::bytes_of(&view.projection));
        let Staging { buffer, indices_at } = staging;
        buffer.unmap();

        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&buffer, 0, &self.camera, 0, CAMERA_BYTES);
        encoder.copy_buffer_to_buffer(&buffer, CAMERA_BYTES, &self.quads, 0, self.quads.size());
        if let Some(len) = new_indices {
            let bytes = (len * size_of::<u32>()) as u64;
            encoder.copy_buffer_to_buffer(&buffer, indices_at, &self.indices, 0, bytes);
        }
        self.draw(&mut encoder, batches);
        self.queue.submit([encoder.finish()]);

        let returned = self.returned.0.clone();
        buffer.clone().map_async(wgpu::MapMode::Write, .., move |mapped| {
            if mapped.is_ok() {
                _ = returned.send(buffer);
            }
        });
        self.device.poll(wgpu::PollType::Poll)?;
        Ok(())
    }

    fn draw(&self, encoder: &mut wgpu::CommandEncoder, batches: &[Batch]) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.buffers, &[]);
        pass.set_vertex_buffer(0, self.indices.slice(..));
        let mut start = 0;
        for &Batch { texture, len } in batches {
            pass.set_bind_group(1, &self.textures[usize::from(texture)], &[]);
            pass.draw(0..4, start..start + len);
            start += len;
        }
    }
}

fn open() -> Result<(wgpu::Device, wgpu::Queue)> {
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
    options.backends = wgpu::Backends::NOOP;
    options.flags = wgpu::InstanceFlags::empty();
    options.backend_options.noop.enable = true;
    let adapter =
        pollster::block_on(wgpu::Instance::new(options).request_adapter(&Default::default()))?;
    Ok(pollster::block_on(adapter.request_device(&Default::default()))?)
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("sprite.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<u32>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Uint32],
            })],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..FORMAT.into()
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation })
}

fn texture(device: &wgpu::Device, size: UVec2, usage: TextureUsages) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
