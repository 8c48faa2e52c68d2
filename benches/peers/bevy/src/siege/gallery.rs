//! The sample's art, as Bevy's images and sprites.

use bevy::camera::primitives::Aabb;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::art::Art;
pub(super) use crate::prelude::Sprite as Picture;
use crate::prelude::Textures;

#[derive(Resource, Deref)]
pub(super) struct Gallery {
    #[deref]
    art: Art,
    atlases: Vec<Handle<Image>>,
}

/// Bevy would add the box itself, but that moves each new entity to another table.
pub(super) type Look = (Sprite, Anchor, Aabb);

/// A sprite that can be given another picture.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Easel {
    pub(super) sprite: &'static mut Sprite,
    anchor: &'static mut Anchor,
}

impl Gallery {
    pub(super) fn paint(world: &mut World) -> Result<Self> {
        let mut textures = Textures::default();
        let art = Art::paint(&mut textures)?;
        let mut images = world.resource_mut::<Assets<Image>>();
        Ok(Self { art, atlases: textures.0.into_iter().map(|atlas| images.add(atlas)).collect() })
    }

    pub(super) fn atlas(&self, picture: Picture) -> &Handle<Image> {
        &self.atlases[picture.texture]
    }

    pub(super) fn look(&self, picture: Picture) -> Look {
        self.tinted(picture, LinearRgba::WHITE)
    }

    /// A `rect` spares Bevy the look-up in an atlas layout, for each sprite and frame.
    pub(super) fn tinted(&self, picture: Picture, color: LinearRgba) -> Look {
        let sprite = Sprite {
            color: color.into(),
            rect: Some(picture.region.as_rect()),
            custom_size: Some(picture.size),
            ..Sprite::from_image(self.atlas(picture).clone())
        };
        let Picture { size, anchor, .. } = picture;
        let (min, max) = (-anchor * size, (1.0 - anchor) * size);
        (sprite, Anchor(anchor - 0.5), Aabb::from_min_max(min.extend(0.0), max.extend(0.0)))
    }

    /// Touches nothing if the picture is already shown, so that Bevy's change detection rests.
    pub(super) fn show(&self, picture: Picture, easel: &mut EaselItem) {
        let (atlas, rect) = (self.atlas(picture), Some(picture.region.as_rect()));
        if easel.sprite.image != *atlas {
            easel.sprite.image = atlas.clone();
        }
        if easel.sprite.rect != rect {
            (easel.sprite.rect, easel.sprite.custom_size) = (rect, Some(picture.size));
            easel.anchor.0 = picture.anchor - 0.5;
        }
    }
}

/// An opaque colour from `0xRRGGBB`.
pub(super) fn hex(rgb: u32) -> LinearRgba {
    crate::prelude::Color::hex(rgb).0
}
