//! What a scene is built from: a node count, seeded numbers and textures.

use std::f32::consts::TAU;
#[cfg(feature = "gltf")]
use std::sync::Arc;

#[cfg(feature = "gltf")]
use frameweave::model::Model;
use frameweave::{
    App, Color, Image, Random, Result, Sprite, TextureId, Textures, UVec2, Vec2, math,
};

/// The size of the view that the scenes are laid out for.
pub const VIEW: UVec2 = UVec2::new(1280, 720);

/// Half the size of the view.
pub(crate) const HALF_VIEW: Vec2 = Vec2::new(VIEW.x as f32 / 2.0, VIEW.y as f32 / 2.0);

pub(crate) struct Setup {
    pub(crate) nodes: usize,
    pub(crate) seed: u64,
    /// The image from `--texture`. The sample's first texture takes it.
    pub(crate) image: Option<Image>,
    /// The model from `--scene`. The viewer takes it.
    #[cfg(feature = "gltf")]
    pub(crate) model: Option<Arc<Model>>,
}

impl Setup {
    /// The random numbers for node `index`, which do not depend on the other nodes.
    pub(crate) fn random(&self, index: usize) -> Random {
        Random::new(self.seed, index as u64)
    }

    /// Adds a texture: the user's image if that is still unused, or else a square that `paint`
    /// fills texel by texel.
    pub(crate) fn texture(
        &mut self,
        app: &mut App,
        side: u32,
        paint: impl Fn(u32, u32) -> [u8; 4],
    ) -> Result<TextureId> {
        Ok(app.get_mut::<Textures>()?.add(self.image(side, paint)?))
    }

    /// The image that [`texture`](Self::texture) would add.
    pub(crate) fn image(
        &mut self,
        side: u32,
        paint: impl Fn(u32, u32) -> [u8; 4],
    ) -> Result<Image> {
        let texels = (0..side * side).flat_map(|index| paint(index % side, index / side));
        Ok(self.image.take().map_or_else(|| Image::from_rgba(side, side, texels.collect()), Ok)?)
    }

    /// The benchmarks' 4×4 sprite, with a texture of its own.
    pub(crate) fn dot(&mut self, app: &mut App, color: u32) -> Result<Sprite> {
        let texture = self.texture(app, 4, |_, _| Color::hex(color).to_srgb8())?;
        Ok(Sprite::new(texture, Vec2::splat(4.0)))
    }
}

/// A uniformly random point in the rectangle from `-reach` to `reach`.
pub(crate) fn point(random: &mut Random, reach: Vec2) -> Vec2 {
    Vec2::new(random.range(-1.0..1.0), random.range(-1.0..1.0)) * reach
}

/// A uniformly random unit vector.
pub(crate) fn direction(random: &mut Random) -> Vec2 {
    math::vec2_from_angle(random.range(0.0..TAU))
}
