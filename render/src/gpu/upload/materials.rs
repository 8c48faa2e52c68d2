//! Materials' uniforms and textures on the GPU.

use std::sync::Arc;

use wgpu::BindingResource;

use super::bindings::{Bindings, Bound, bits};
use crate::assets::materials::Recipe;
use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::{MaterialId, Materials};

#[derive(Debug)]
struct GpuMaterial {
    recipe: Recipe,
    uniforms: wgpu::Buffer,
    /// With the version of the bindings that it was made for.
    group: Option<(wgpu::BindGroup, u64)>,
}

/// A copy of the store, as of the frame that is to be drawn.
#[derive(Debug, Default)]
pub(crate) struct GpuMaterials(Vec<GpuMaterial>);

impl GpuMaterials {
    /// Calls `on_new_shader` for each shader that it had not seen.
    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        materials: &Materials,
        mut on_new_shader: impl FnMut(MaterialId, &Arc<str>),
    ) {
        let recipes =
            (1..=u8::MAX).map(MaterialId).map_while(|id| Some((id, materials.recipe(id)?)));
        for (index, (id, recipe)) in recipes.enumerate() {
            let Some(known) = self.0.get_mut(index) else {
                on_new_shader(id, &recipe.source);
                self.0.push(GpuMaterial {
                    recipe: recipe.clone(),
                    uniforms: gpu.uniforms(recipe.uniforms),
                    group: None,
                });
                continue;
            };
            if !Arc::ptr_eq(&known.recipe.source, &recipe.source) {
                on_new_shader(id, &recipe.source);
            }
            if known.recipe.uniforms != recipe.uniforms {
                gpu.queue.write_buffer(&known.uniforms, 0, bytemuck::bytes_of(&recipe.uniforms));
            }
            known.group.take_if(|_| known.recipe.textures != recipe.textures);
            known.recipe = recipe.clone();
        }
    }

    /// An id that the store lacks, as one from a save may, counts as plain.
    pub(crate) fn known(&self, id: MaterialId) -> MaterialId {
        if usize::from(id.0) <= self.0.len() { id } else { MaterialId::PLAIN }
    }

    pub(crate) fn group(
        &mut self,
        id: MaterialId,
        gpu: &Gpu,
        layouts: &Layouts,
        bindings: &Bindings,
    ) -> Option<&wgpu::BindGroup> {
        let GpuMaterial { recipe, uniforms, group } =
            self.0.get_mut(usize::from(id.0).checked_sub(1)?)?;
        group.take_if(|(_, version)| *version != bindings.version);
        let (group, _) = group.get_or_insert_with(|| {
            let views = recipe.textures.map(|id| bindings.view_or_blank(Some(id)));
            let flags = gpu.uniforms([bits(views.into_iter().map(Bound::is_drawn)), 0, 0, 0]);
            let first = [
                uniforms.as_entire_binding(),
                flags.as_entire_binding(),
                BindingResource::Sampler(&bindings.samplers[1]),
            ];
            let resources = first.into_iter().chain(views.map(BindingResource::TextureView));
            (gpu.bind(&layouts.material, resources), bindings.version)
        });
        Some(group)
    }
}
