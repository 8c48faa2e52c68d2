//! A pipeline for each way of drawing, made when it is first needed.

use wgpu::{BlendComponent, BlendState, CompareFunction, PrimitiveTopology, VertexStepMode};

use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::gpu::upload::meshes::Vertex;
use crate::raw::PassContext;
use crate::{Blend, Filter, Line, Material};

const SHADERS: &str = concat!(
    include_str!("shaders/bindings.wgsl"),
    include_str!("shaders/texture.wgsl"),
    include_str!("shaders/sprite.wgsl"),
    include_str!("shaders/mesh.wgsl"),
    include_str!("shaders/plain.wgsl"),
);

const SLOTS: Option<wgpu::VertexBufferLayout<'_>> = Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<u32>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Uint32],
});
const VERTICES: Option<wgpu::VertexBufferLayout<'_>> = Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![1 => Float32x3, 2 => Float32x3, 3 => Float32x2, 4 => Unorm16x4],
});
const LINES: Option<wgpu::VertexBufferLayout<'_>> = Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Line>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm16x4],
});

/// Light adds up, while coverage builds as in alpha blending. So an opaque target stays opaque, and
/// a glow on a transparent one is not invisible.
const ADDITIVE: BlendState = BlendState {
    color: BlendComponent { dst_factor: wgpu::BlendFactor::One, ..BlendComponent::OVER },
    alpha: BlendComponent::OVER,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Background,
    Line,
    Sprite,
    Mesh { lit: bool, two_sided: bool, mirrored: bool },
}

/// All that tells one pipeline from another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mode {
    shape: Shape,
    blend: Blend,
    filter: Filter,
    /// Whether the render pass has a depth texture, be it used or not.
    has_depth: bool,
}

impl Mode {
    pub(super) fn plain(shape: Shape, has_depth: bool) -> Self {
        Self { shape, blend: Blend::Alpha, filter: Filter::Linear, has_depth }
    }

    pub(super) fn of(material: Material, has_depth: bool) -> Self {
        let mesh = Shape::Mesh {
            lit: !material.is_unlit(),
            two_sided: material.is_two_sided(),
            mirrored: material.is_mirrored(),
        };
        let shape = if material.is_mesh() { mesh } else { Shape::Sprite };
        Self { shape, blend: material.blend(), filter: material.filter(), has_depth }
    }
}

#[derive(Debug)]
pub(super) struct Pipelines {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    module: wgpu::ShaderModule,
    /// For shapes that bind only the view, and for those that have slots and textures.
    plain: wgpu::PipelineLayout,
    instanced: wgpu::PipelineLayout,
    /// Few enough to search.
    made: Vec<(Mode, wgpu::RenderPipeline)>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu, layouts: &Layouts, format: wgpu::TextureFormat) -> Self {
        let groups = [&layouts.view, &layouts.segment, &layouts.texture].map(Some);
        let [plain, instanced] = [&groups[..1], &groups].map(|bind_group_layouts| {
            gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts,
                ..Default::default()
            })
        });
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("shapes"),
            source: wgpu::ShaderSource::Wgsl(SHADERS.into()),
        });
        Self { gpu: gpu.clone(), format, module, plain, instanced, made: Vec::new() }
    }

    pub(super) fn get(&mut self, mode: Mode) -> &wgpu::RenderPipeline {
        let index = self.made.iter().position(|(made, _)| *made == mode).unwrap_or_else(|| {
            self.made.push((mode, self.make(mode)));
            self.made.len() - 1
        });
        &self.made[index].1
    }

    #[cold]
    fn make(&self, Mode { shape, blend, filter, has_depth }: Mode) -> wgpu::RenderPipeline {
        let (vertex, fragment, layout, buffers): (_, _, _, &[_]) = match shape {
            Shape::Background => ("background_vertex", "plain_fragment", &self.plain, &[]),
            Shape::Line => ("line_vertex", "plain_fragment", &self.plain, &[LINES]),
            Shape::Sprite => ("sprite_vertex", "sprite_fragment", &self.instanced, &[SLOTS]),
            Shape::Mesh { .. } => {
                ("mesh_vertex", "mesh_fragment", &self.instanced, &[SLOTS, VERTICES])
            }
        };
        let blend_state = match blend {
            Blend::Opaque | Blend::Cutout => None,
            Blend::Alpha => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Blend::Additive => Some(ADDITIVE),
        };
        let is_mesh = matches!(shape, Shape::Mesh { .. });
        let depth_stencil = has_depth.then(|| wgpu::DepthStencilState {
            format: PassContext::DEPTH_FORMAT,
            depth_write_enabled: Some(is_mesh && blend_state.is_none()),
            depth_compare: Some(if is_mesh {
                CompareFunction::GreaterEqual
            } else {
                CompareFunction::Always
            }),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let constants = [
            ("SEGMENT_SLOTS", f64::from(self.gpu.segment_slots)),
            ("OPAQUE", f64::from(blend == Blend::Opaque)),
            ("CUTOUT", f64::from(blend == Blend::Cutout)),
            ("NEAREST", f64::from(filter == Filter::Nearest)),
            ("LIT", f64::from(matches!(shape, Shape::Mesh { lit: true, .. }))),
        ];
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let target = wgpu::ColorTargetState { blend: blend_state, ..self.format.into() };
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers,
            },
            primitive: primitive(shape),
            depth_stencil,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn primitive(shape: Shape) -> wgpu::PrimitiveState {
    let unculled = |topology| wgpu::PrimitiveState { topology, ..Default::default() };
    match shape {
        Shape::Line => unculled(PrimitiveTopology::LineList),
        // A negative scale mirrors a sprite, and it must still show.
        Shape::Background | Shape::Sprite => unculled(PrimitiveTopology::TriangleStrip),
        Shape::Mesh { two_sided, mirrored, .. } => wgpu::PrimitiveState {
            front_face: if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!two_sided).then_some(wgpu::Face::Back),
            ..unculled(PrimitiveTopology::TriangleList)
        },
    }
}
