//! The bind groups through which shaders read textures.

use std::collections::{BTreeMap, HashMap};

use glam::UVec2;
use wgpu::{AddressMode, BindingResource, TextureFormat, TextureUsages};

use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::packet::draw_call::TextureSet;
use crate::{Target, TextureId};

/// The format of targets, and of the picture under HDR.
pub(crate) const FLOAT: TextureFormat = TextureFormat::Rgba16Float;
/// A scene that has gone through this many sets starts again with none.
const MOST_SETS: usize = 4096;

/// A texture that can be read.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) view: wgpu::TextureView,
    pub(crate) group: wgpu::BindGroup,
}

impl Bound {
    /// What has been drawn is premultiplied, and what has been uploaded is not.
    pub(crate) fn is_drawn(view: &wgpu::TextureView) -> bool {
        view.texture().usage().contains(TextureUsages::RENDER_ATTACHMENT)
    }
}

#[derive(Debug)]
pub(crate) struct Bindings {
    gpu: Gpu,
    layouts: Layouts,
    /// A clamping sampler for sprites, and a repeating one for meshes and materials.
    pub(crate) samplers: [wgpu::Sampler; 2],
    /// One transparent texel, in place of a texture that is missing.
    blank: wgpu::TextureView,
    all: BTreeMap<TextureId, Bound>,
    sets: HashMap<TextureSet, wgpu::BindGroup>,
    /// Rises whenever an id gets another texture, or loses its own.
    pub(crate) version: u64,
}

impl Bindings {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let samplers = [AddressMode::ClampToEdge, AddressMode::Repeat].map(|address_mode| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        });
        let blank =
            gpu.texture(UVec2::ONE, TextureFormat::Rgba8UnormSrgb, TextureUsages::TEXTURE_BINDING);
        let (blank, all, sets) =
            (blank.create_view(&Default::default()), BTreeMap::new(), HashMap::new());
        Self { gpu: gpu.clone(), layouts: layouts.clone(), samplers, blank, all, sets, version: 0 }
    }

    pub(crate) fn get(&self, id: TextureId) -> Option<&Bound> {
        self.all.get(&id)
    }

    pub(crate) fn view_or_blank(&self, id: Option<TextureId>) -> &wgpu::TextureView {
        id.and_then(|id| self.get(id)).map_or(&self.blank, |bound| &bound.view)
    }

    pub(crate) fn of_set(&mut self, set: &TextureSet) -> &wgpu::BindGroup {
        if !self.sets.contains_key(set) {
            if self.sets.len() == MOST_SETS {
                self.sets.clear();
            }
            let group =
                self.group(&self.layouts.texture_set, &set.map(|id| self.view_or_blank(id)));
            self.sets.insert(*set, group);
        }
        &self.sets[set]
    }

    /// A target's texture, which is made when it is first drawn to and when its size changes.
    pub(crate) fn target(&mut self, target: Target, view_size: UVec2) -> Bound {
        let (id, size) =
            (target.texture(), target.size(view_size).min(UVec2::splat(self.gpu.max_side)));
        if self.get(id).is_none_or(|bound| size_of_view(&bound.view) != size) {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            self.insert(id, &self.gpu.texture(size, FLOAT, usage));
        }
        self.all[&id].clone()
    }

    /// Makes `texture` the one that is drawn for `id`.
    pub(crate) fn insert(&mut self, id: TextureId, texture: &wgpu::Texture) {
        self.all.insert(id, self.bind(texture));
        self.note_change();
    }

    pub(crate) fn remove(&mut self, id: TextureId) {
        self.all.remove(&id);
        self.note_change();
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(TextureId) -> bool) {
        self.all.retain(|&id, _| keep(id));
        self.note_change();
    }

    pub(crate) fn bind(&self, texture: &wgpu::Texture) -> Bound {
        let view = texture.create_view(&Default::default());
        Bound { group: self.group(&self.layouts.texture, &[&view]), view }
    }

    fn note_change(&mut self) {
        self.sets.clear();
        self.version += 1;
    }

    /// A single texture stands in every place, so its flags do too.
    fn group(
        &self,
        layout: &wgpu::BindGroupLayout,
        views: &[&wgpu::TextureView],
    ) -> wgpu::BindGroup {
        let in_places = || views.iter().copied().cycle().take(TextureId::PER_DRAW);
        let with_mipmaps = bits(in_places().map(|view| view.texture().mip_level_count() > 1));
        let flags = self.gpu.uniforms([bits(in_places().map(Bound::is_drawn)), with_mipmaps, 0, 0]);
        let samplers = self.samplers.iter().map(BindingResource::Sampler);
        let views = views.iter().map(|view| BindingResource::TextureView(view));
        self.gpu.bind(layout, [flags.as_entire_binding()].into_iter().chain(samplers).chain(views))
    }
}

/// The first of `flags` is the lowest bit.
pub(crate) fn bits(flags: impl Iterator<Item = bool>) -> u32 {
    flags.zip(0..).map(|(flag, place)| u32::from(flag) << place).sum()
}

pub(crate) fn size_of_view(view: &wgpu::TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}
