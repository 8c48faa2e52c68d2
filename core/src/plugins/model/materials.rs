//! Reads the base colour, texture and alpha mode of glTF's materials.

use std::collections::HashMap;

use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::source::{Budget, Source, lookup, valid};
use super::{Appearance, Ignored, LoadResult};
use crate::glam::{Affine2, Mat2};
use crate::{Blend, Color, Filter, Image, Wrap, math};

const MAX_PIXELS: u64 = 1 << 28;
/// The alpha at and above which [`Blend::Cutout`] draws a fragment.
const CUTOUT: f32 = 0.5;

/// A material's appearance, and what a primitive must do to its vertices to match it.
pub(super) struct Material {
    pub(super) appearance: Appearance,
    /// The index of the `TEXCOORD` attribute that the texture uses.
    pub(super) uv_set: u32,
    /// Maps that attribute to the coordinates at which the texture is sampled.
    pub(super) uv_transform: Affine2,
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
            uv_transform: Affine2::IDENTITY,
            vertex_cutoff: CUTOUT,
        };
        let Some(index) = index else { return Ok(material) };
        let json = lookup(&self.source.root.materials, index, "material")?;
        let ([red, green, blue, alpha], texture) = base_color(json);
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
        if let Some(info) = texture {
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
            material.appearance.wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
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
        material.appearance.image = Some(self.places[&key]);
        let transform = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref());
        material.uv_set = transform.and_then(|it| it.tex_coord).unwrap_or(info.tex_coord);
        material.uv_transform = transform.map_or(Affine2::IDENTITY, uv_transform);
        Ok(())
    }

    fn decode(&self, image: &json::Image, cutoff: f32) -> LoadResult<Image> {
        // glTF asks that an image's EXIF orientation be ignored.
        let image = match (image.buffer_view, &image.uri) {
            (Some(view), _) => Image::decode_as_stored(self.source.view(view)?.0),
            (None, Some(uri)) => Image::decode_as_stored(&self.source.resolve(uri)?),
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

/// The colour and texture of a material. In the specular-glossiness model they are called diffuse.
fn base_color(material: &json::Material) -> ([f32; 4], Option<&Info>) {
    let metallic = &material.pbr_metallic_roughness;
    match material.extensions.as_ref().and_then(|it| it.pbr_specular_glossiness.as_ref()) {
        Some(specular) => (specular.diffuse_factor.0, specular.diffuse_texture.as_ref()),
        None => (metallic.base_color_factor.0, metallic.base_color_texture.as_ref()),
    }
}

/// `KHR_texture_transform`: scale, then rotate, then offset. The rotation is anticlockwise in the
/// image, where v points down, so it takes +u towards -v.
fn uv_transform(transform: &TextureTransform) -> Affine2 {
    let u_axis = math::vec2_from_angle(-transform.rotation.0);
    let [u_scale, v_scale] = transform.scale.0;
    let matrix = Mat2::from_cols(u_axis * u_scale, u_axis.perp() * v_scale);
    Affine2::from_mat2_translation(matrix, transform.offset.0.into())
}

/// Remaps an alpha so that `cutoff` becomes [`CUTOUT`] and 1 stays 1. The map is linear, so
/// filtering puts a mask's edge in the same place as before.
pub(super) fn remap_alpha(alpha: f32, cutoff: f32) -> f32 {
    1.0 - (1.0 - alpha) * (1.0 - CUTOUT) / (1.0 - cutoff)
}
