//! Reads the base colour, texture and alpha mode of glTF's materials.

use std::collections::HashMap;

use frameweave::{Blend, Color, Filter, Image};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::source::{Budget, Source, lookup, valid};
use super::{Appearance, Ignored, LoadResult};

const MAX_PIXELS: u64 = 1 << 28;
/// The alpha at and above which [`Blend::Cutout`] draws a fragment.
const CUTOUT: f32 = 0.5;

/// A material's appearance, and what a primitive must do to its vertices to match it.
pub(super) struct Material {
    pub(super) appearance: Appearance,
    /// The index of the `TEXCOORD` attribute that the texture uses.
    pub(super) uv_set: u32,
    /// Whether the file asks for the texture to repeat. Every texture is drawn repeating.
    pub(super) repeats: bool,
    /// The vertex alpha that [`remap_alpha`] must map to [`CUTOUT`].
    pub(super) vertex_cutoff: f32,
}

pub(super) struct Materials<'a> {
    source: &'a Source,
    ignored: &'a Ignored,
    pub(super) images: Vec<Image>,
    /// The index in `images` for each pair of a file's image index and the bits of the cutoff that
    /// its alpha was remapped for.
    places: HashMap<(usize, u32), usize>,
    pixels: Budget,
}

impl<'a> Materials<'a> {
    pub(super) fn new(source: &'a Source, ignored: &'a Ignored) -> Self {
        let pixels = Budget::new(MAX_PIXELS, "pixels of images");
        Self { source, ignored, images: Vec::new(), places: HashMap::new(), pixels }
    }

    pub(super) fn read(&mut self, index: Option<Index<json::Material>>) -> LoadResult<Material> {
        let mut material = Material {
            appearance: Appearance::PLAIN,
            uv_set: 0,
            repeats: true,
            vertex_cutoff: CUTOUT,
        };
        let Some(index) = index else { return Ok(material) };
        let json = lookup(&self.source.root.materials, index, "material")?;
        let [red, green, blue, alpha] = json.pbr_metallic_roughness.base_color_factor.0;
        let cutoff = json.alpha_cutoff.unwrap_or_default().0;
        let (blend, alpha) = match valid(json.alpha_mode, "material's alpha mode")? {
            AlphaMode::Blend => (Blend::Alpha, alpha),
            // The renderer's cutoff is fixed. Scaling the colour's alpha down gives a higher one; a
            // lower one also needs the alphas of the texture or vertices remapped.
            AlphaMode::Mask if cutoff > 0.0 => {
                material.vertex_cutoff = (cutoff / alpha.max(0.0)).min(CUTOUT);
                (Blend::Cutout, alpha * CUTOUT / cutoff)
            }
            AlphaMode::Mask | AlphaMode::Opaque => (Blend::Opaque, 1.0),
        };
        material.appearance = Appearance {
            color: Color::from_linear([red, green, blue, alpha]),
            blend,
            unlit: json.extensions.as_ref().is_some_and(|extensions| extensions.unlit.is_some()),
            two_sided: json.double_sided,
            ..Appearance::PLAIN
        };
        if let Some(info) = &json.pbr_metallic_roughness.base_color_texture {
            self.add_texture(&mut material, info)?;
        }
        Ok(material)
    }

    fn add_texture(&mut self, material: &mut Material, info: &Info) -> LoadResult<()> {
        let root = &self.source.root;
        let texture = lookup(&root.textures, info.index, "texture")?;
        // The `gltf` crate gives this index to a texture that names no image, or names one only in
        // an extension.
        if texture.source.value() == u32::MAX as usize {
            self.ignored.note("textures with no PNG or JPEG image");
            return Ok(());
        }
        if let Some(sampler) = texture.sampler {
            let sampler = lookup(&root.samplers, sampler, "sampler")?;
            material.repeats = [sampler.wrap_s, sampler.wrap_t] == [Valid(WrappingMode::Repeat); 2];
            if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) {
                material.appearance.filter = Filter::Nearest;
            }
        }
        let cutoff = std::mem::replace(&mut material.vertex_cutoff, CUTOUT);
        let key = (texture.source.value(), cutoff.to_bits());
        if !self.places.contains_key(&key) {
            let image = self.decode(lookup(&root.images, texture.source, "image")?, cutoff);
            self.images.push(image.map_err(|cause| format!("image {}: {cause}", key.0))?);
            self.places.insert(key, self.images.len() - 1);
        }
        (material.appearance.image, material.uv_set) = (Some(self.places[&key]), info.tex_coord);
        Ok(())
    }

    fn decode(&self, image: &json::Image, cutoff: f32) -> LoadResult<Image> {
        let image = match (image.buffer_view, &image.uri) {
            (Some(view), _) => Image::decode(self.source.view(view)?.0),
            (None, Some(uri)) => Image::decode(&self.source.resolve(uri)?),
            (None, None) => return Err("it has neither a URI nor a buffer view".into()),
        };
        let image = image.map_err(|cause| cause.to_string())?;
        let size = image.size();
        self.pixels.spend(size.element_product().into())?;
        if cutoff == CUTOUT {
            return Ok(image);
        }
        let mut bytes = image.bytes().to_vec();
        for [.., alpha] in bytes.as_chunks_mut::<4>().0 {
            *alpha = (remap_alpha(f32::from(*alpha) / 255.0, cutoff) * 255.0).round() as u8;
        }
        Image::from_rgba(size.x, size.y, bytes).map_err(|cause| cause.to_string())
    }
}

/// Remaps an alpha so that `cutoff` becomes [`CUTOUT`] and 1 stays 1. The map is linear, so
/// filtering puts a mask's edge in the same place as before.
pub(super) fn remap_alpha(alpha: f32, cutoff: f32) -> f32 {
    1.0 - (1.0 - alpha) * (1.0 - CUTOUT) / (1.0 - cutoff)
}
