//! Making the pipeline for each way of drawing.

use wgpu::{BlendComponent, BlendState, CompareFunction, PrimitiveTopology, VertexStepMode};

use crate::assets::shader;
use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::gpu::upload::meshes::Vertex;
use crate::raw::PassContext;
use crate::{Blend, Filter, Line, Material, MaterialId, TextureId, Wrap};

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
    Sprite { has_texture_set: bool },
    Effect,
    Copy,
    Mesh { lit: bool, two_sided: bool, mirrored: bool, wrap: [Wrap; 2] },
}

/// What a render pass draws to. A pipeline must declare it all, even a depth that it does not use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attachments {
    pub(super) format: wgpu::TextureFormat,
    pub(super) samples: u32,
    pub(super) has_depth: bool,
}

/// Everything in which one pipeline differs from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    kind: DrawKind,
    blend: Blend,
    filter: Filter,
    pub(super) shader: MaterialId,
    attachments: Attachments,
}

impl PipelineKey {
    pub(super) fn plain(kind: DrawKind, attachments: Attachments) -> Self {
        Self {
            kind,
            blend: Blend::Alpha,
            filter: Filter::Linear,
            shader: MaterialId::PLAIN,
            attachments,
        }
    }

    pub(super) fn shaded(self, shader: MaterialId) -> Self {
        Self { shader, ..self }
    }

    /// Those that a shader is likely to need: any for a sprite, and the usual ones for a mesh. A
    /// user's shader gets fewer, since there may be many.
    pub(super) fn likely(shader: MaterialId, attachments: Attachments) -> Vec<Self> {
        let mesh = DrawKind::Mesh {
            lit: true,
            two_sided: false,
            mirrored: false,
            wrap: Default::default(),
        };
        let sprites = [false, true].map(|has_texture_set| DrawKind::Sprite { has_texture_set });
        let usual = sprites.map(|kind| Self::plain(kind, attachments).shaded(shader));
        let mesh =
            attachments.has_depth.then_some(Self { kind: mesh, blend: Blend::Opaque, ..usual[0] });
        if shader != MaterialId::PLAIN {
            return usual.into_iter().chain(mesh).collect();
        }
        let nearest = usual.map(|key| Self { filter: Filter::Nearest, ..key });
        let in_each_blend = |key| {
            [Blend::Alpha, Blend::Additive, Blend::Opaque, Blend::Cutout]
                .map(|blend| Self { blend, ..key })
        };
        let plain =
            [DrawKind::Background, DrawKind::Line].map(|kind| Self::plain(kind, attachments));
        usual.into_iter().chain(nearest).chain(mesh).flat_map(in_each_blend).chain(plain).collect()
    }

    pub(super) fn of(material: Material, has_texture_set: bool, attachments: Attachments) -> Self {
        let mesh = DrawKind::Mesh {
            lit: !material.is_unlit(),
            two_sided: material.is_two_sided(),
            mirrored: material.is_mirrored(),
            wrap: material.wrap(),
        };
        let kind = if material.is_mesh() { mesh } else { DrawKind::Sprite { has_texture_set } };
        Self {
            blend: material.blend(),
            filter: material.filter(),
            ..Self::plain(kind, attachments)
        }
    }
}

#[derive(Debug)]
pub(super) struct PipelineMaker {
    pub(super) gpu: Gpu,
    pub(super) layouts: Layouts,
}

impl PipelineMaker {
    /// `source` is the text of the key's shader, unless that is plain.
    pub(super) fn make(&self, key: PipelineKey, source: Option<&str>) -> wgpu::RenderPipeline {
        let PipelineKey { kind, blend, filter, attachments, .. } = key;
        let Attachments { format, samples, has_depth } = attachments;
        let (device, layouts) = (&self.gpu.device, &self.layouts);
        let has_texture_set = kind == DrawKind::Sprite { has_texture_set: true };
        let (textures, images) = if has_texture_set {
            (&layouts.texture_set, TextureId::PER_DRAW)
        } else {
            (&layouts.texture, 1)
        };
        let [view, segment, textures] = [&layouts.view, &layouts.segment, textures].map(Some);
        let material = source.map(|_| &layouts.material);
        let (vertex, fragment, groups, buffers): (_, _, _, &[_]) = match kind {
            DrawKind::Background => {
                ("background_vertex", "plain_fragment", [view, None, None, None], &[])
            }
            DrawKind::Line => ("line_vertex", "plain_fragment", [view, None, None, None], &[LINES]),
            DrawKind::Sprite { .. } => {
                ("sprite_vertex", "sprite_fragment", [view, segment, textures, material], &[SLOTS])
            }
            DrawKind::Mesh { .. } => (
                "mesh_vertex",
                "mesh_fragment",
                [view, segment, textures, material],
                &[SLOTS, VERTICES],
            ),
            DrawKind::Effect => {
                ("effect_vertex", "effect_fragment", [None, None, textures, material], &[])
            }
            DrawKind::Copy => ("effect_vertex", "copy_fragment", [None, None, textures, None], &[]),
        };
        let bind_group_layouts = &groups[..=groups.iter().rposition(Option::is_some).unwrap_or(0)];
        let layout = &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts,
            ..Default::default()
        });
        let is_mesh = matches!(kind, DrawKind::Mesh { .. });
        let text = shader::module(source.unwrap_or(shader::PLAIN), images, is_mesh);
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(fragment),
            source: wgpu::ShaderSource::Wgsl(text.into()),
        });
        let blend_state = match blend {
            _ if matches!(kind, DrawKind::Effect | DrawKind::Copy) => None,
            Blend::Opaque | Blend::Cutout => None,
            Blend::Alpha => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Blend::Additive => Some(ADDITIVE),
        };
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
            ("IS_MESH", f64::from(is_mesh)),
            ("HAS_MATERIAL", f64::from(source.is_some())),
            ("WRAP_U", f64::from(wrap[0] as u32)),
            ("WRAP_V", f64::from(wrap[1] as u32)),
        ];
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let target = wgpu::ColorTargetState { blend: blend_state, ..format.into() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers,
            },
            primitive: primitive(kind),
            depth_stencil,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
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
        DrawKind::Background | DrawKind::Sprite { .. } | DrawKind::Effect | DrawKind::Copy => {
            unculled(PrimitiveTopology::TriangleStrip)
        }
        DrawKind::Mesh { two_sided, mirrored, .. } => wgpu::PrimitiveState {
            front_face: if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!two_sided).then_some(wgpu::Face::Back),
            ..unculled(PrimitiveTopology::TriangleList)
        },
    }
}
