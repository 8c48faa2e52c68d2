//! Making the pipeline for each way of drawing.

use wgpu::{BlendComponent, BlendState, CompareFunction, PrimitiveTopology, VertexStepMode};

use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::gpu::upload::meshes::Vertex;
use crate::raw::PassContext;
use crate::{Blend, Filter, Line, Material, Wrap};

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

/// Additive blending: colours are added, while alpha accumulates as in alpha blending. So an opaque
/// target stays opaque, and a glow on a transparent target is still visible.
const ADDITIVE: BlendState = BlendState {
    color: BlendComponent { dst_factor: wgpu::BlendFactor::One, ..BlendComponent::OVER },
    alpha: BlendComponent::OVER,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DrawKind {
    Background,
    Line,
    Sprite,
    Mesh { lit: bool, two_sided: bool, mirrored: bool, wrap: [Wrap; 2] },
}

/// Everything in which one pipeline differs from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    kind: DrawKind,
    blend: Blend,
    filter: Filter,
    /// Whether the render pass has a depth texture. A pipeline must declare it even if it does not
    /// use it.
    has_depth: bool,
}

impl PipelineKey {
    pub(super) fn plain(kind: DrawKind, has_depth: bool) -> Self {
        Self { kind, blend: Blend::Alpha, filter: Filter::Linear, has_depth }
    }

    /// All that a scene without meshes can need, and the usual ones of a scene with them.
    pub(super) fn likely() -> impl Iterator<Item = Self> {
        let blends = [Blend::Alpha, Blend::Additive, Blend::Opaque, Blend::Cutout];
        let mesh = DrawKind::Mesh {
            lit: true,
            two_sided: false,
            mirrored: false,
            wrap: Default::default(),
        };
        let meshes = blends.map(|blend| Self { blend, ..Self::plain(mesh, true) });
        let flat = [false, true].into_iter().flat_map(move |has_depth| {
            let sprite = move |filter| {
                blends.map(|blend| Self { kind: DrawKind::Sprite, blend, filter, has_depth })
            };
            let plain = [DrawKind::Background, DrawKind::Line].map(|it| Self::plain(it, has_depth));
            plain.into_iter().chain([Filter::Linear, Filter::Nearest].into_iter().flat_map(sprite))
        });
        flat.chain(meshes)
    }

    pub(super) fn of(material: Material, has_depth: bool) -> Self {
        let mesh = DrawKind::Mesh {
            lit: !material.is_unlit(),
            two_sided: material.is_two_sided(),
            mirrored: material.is_mirrored(),
            wrap: material.wrap(),
        };
        let kind = if material.is_mesh() { mesh } else { DrawKind::Sprite };
        Self { kind, blend: material.blend(), filter: material.filter(), has_depth }
    }
}

#[derive(Debug)]
pub(super) struct PipelineMaker {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    module: wgpu::ShaderModule,
    /// The layout for backgrounds and lines, which bind only the view.
    plain: wgpu::PipelineLayout,
    /// The layout for sprites and meshes, which also bind instance data and a texture.
    instanced: wgpu::PipelineLayout,
}

impl PipelineMaker {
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
        Self { gpu: gpu.clone(), format, module, plain, instanced }
    }

    pub(super) fn make(
        &self,
        PipelineKey { kind, blend, filter, has_depth }: PipelineKey,
    ) -> wgpu::RenderPipeline {
        let (vertex, fragment, layout, buffers): (_, _, _, &[_]) = match kind {
            DrawKind::Background => ("background_vertex", "plain_fragment", &self.plain, &[]),
            DrawKind::Line => ("line_vertex", "plain_fragment", &self.plain, &[LINES]),
            DrawKind::Sprite => ("sprite_vertex", "sprite_fragment", &self.instanced, &[SLOTS]),
            DrawKind::Mesh { .. } => {
                ("mesh_vertex", "mesh_fragment", &self.instanced, &[SLOTS, VERTICES])
            }
        };
        let blend_state = match blend {
            Blend::Opaque | Blend::Cutout => None,
            Blend::Alpha => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Blend::Additive => Some(ADDITIVE),
        };
        let is_mesh = matches!(kind, DrawKind::Mesh { .. });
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
        let wrap = if let DrawKind::Mesh { wrap, .. } = kind { wrap } else { Default::default() };
        let constants = [
            ("SEGMENT_SLOTS", f64::from(self.gpu.segment_slots)),
            ("OPAQUE", f64::from(blend == Blend::Opaque)),
            ("CUTOUT", f64::from(blend == Blend::Cutout)),
            ("NEAREST", f64::from(filter == Filter::Nearest)),
            ("LIT", f64::from(matches!(kind, DrawKind::Mesh { lit: true, .. }))),
            ("WRAP_U", f64::from(wrap[0] as u32)),
            ("WRAP_V", f64::from(wrap[1] as u32)),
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
            primitive: primitive(kind),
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

fn primitive(kind: DrawKind) -> wgpu::PrimitiveState {
    let unculled = |topology| wgpu::PrimitiveState { topology, ..Default::default() };
    match kind {
        DrawKind::Line => unculled(PrimitiveTopology::LineList),
        // Sprites are not culled, because one that a negative scale mirrors must still show.
        DrawKind::Background | DrawKind::Sprite => unculled(PrimitiveTopology::TriangleStrip),
        DrawKind::Mesh { two_sided, mirrored, .. } => wgpu::PrimitiveState {
            front_face: if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!two_sided).then_some(wgpu::Face::Back),
            ..unculled(PrimitiveTopology::TriangleList)
        },
    }
}
