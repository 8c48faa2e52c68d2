//! How a surface looks, before any app has given ids to its mesh and texture.

use frameweave::{Blend, Color, Filter, Mesh, MeshId, TextureId};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Finish {
    pub(super) color: Color,
    /// An index into the model's images.
    pub(super) image: Option<usize>,
    pub(super) filter: Filter,
    pub(super) blend: Blend,
    pub(super) unlit: bool,
    pub(super) two_sided: bool,
}

impl Finish {
    pub(super) const PLAIN: Self = Self {
        color: Color::WHITE,
        image: None,
        filter: Filter::Linear,
        blend: Blend::Opaque,
        unlit: false,
        two_sided: false,
    };

    /// `textures` has an id for each of the model's images.
    pub(crate) fn on(&self, geometry: MeshId, textures: &[TextureId]) -> Mesh {
        Mesh::new(geometry)
            .color(self.color)
            .texture(self.image.map_or(TextureId::WHITE, |image| textures[image]))
            .filter(self.filter)
            .blend(self.blend)
            .unlit(self.unlit)
            .two_sided(self.two_sided)
    }
}
