//! How a surface looks, before any app has given ids to its mesh and texture.

use crate::{Blend, Color, Filter, Mesh, MeshId, TextureId, Wrap};

#[derive(Clone, Copy, Debug)]
pub(super) struct Appearance {
    pub(super) color: Color,
    /// An index into the model's images.
    pub(super) image: Option<usize>,
    pub(super) filter: Filter,
    /// Along u and along v.
    pub(super) wrap: [Wrap; 2],
    pub(super) blend: Blend,
    pub(super) unlit: bool,
    pub(super) two_sided: bool,
}

impl Appearance {
    pub(super) const PLAIN: Self = Self {
        color: Color::WHITE,
        image: None,
        filter: Filter::Linear,
        wrap: [Wrap::Repeat; 2],
        blend: Blend::Opaque,
        unlit: false,
        two_sided: false,
    };

    /// A mesh with this appearance. `textures` has an id for each of the model's images.
    pub(super) fn mesh(&self, geometry: MeshId, textures: &[TextureId]) -> Mesh {
        Mesh::new(geometry)
            .color(self.color)
            .texture(self.image.map_or(TextureId::WHITE, |image| textures[image]))
            .filter(self.filter)
            .wrap(self.wrap[0], self.wrap[1])
            .blend(self.blend)
            .unlit(self.unlit)
            .two_sided(self.two_sided)
    }
}
