//! How a surface looks, before any app has given ids to its mesh and texture.

use frameweave::{Blend, Color, Filter, Mesh, MeshId, TextureId, Wrap};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Appearance {
    pub(crate) color: Color,
    /// An index into the model's images.
    pub(crate) image: Option<usize>,
    pub(crate) filter: Filter,
    /// Along u and along v.
    pub(crate) wrap: [Wrap; 2],
    pub(crate) blend: Blend,
    pub(crate) unlit: bool,
    pub(crate) two_sided: bool,
}

impl Appearance {
    pub(crate) const PLAIN: Self = Self {
        color: Color::WHITE,
        image: None,
        filter: Filter::Linear,
        wrap: [Wrap::Repeat; 2],
        blend: Blend::Opaque,
        unlit: false,
        two_sided: false,
    };

    /// A mesh with this appearance. `textures` has an id for each of the model's images.
    pub(crate) fn mesh(&self, geometry: MeshId, textures: &[TextureId]) -> Mesh {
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
