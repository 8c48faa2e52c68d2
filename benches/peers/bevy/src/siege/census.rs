//! Counts that show whether this game does the sample's work.

use bevy::prelude::*;
use bevy::sprite_render::TilemapChunk;
use bevy::text::TextLayoutInfo;

use super::art::TILE;
use super::battle::{Land, Luck, Projectile, Soldier};
use super::view::View;

pub(crate) struct Census {
    pub(crate) steps: u64,
    pub(crate) units: usize,
    pub(crate) projectiles: usize,
    labels_in_view: usize,
    glyphs_in_view: usize,
    /// The tiles in view, if a chunk draws them.
    tiles_in_chunk: Option<usize>,
}

impl Census {
    pub(crate) fn take(world: &mut World) -> Self {
        let mut labels = world.query::<(&TextLayoutInfo, &ViewVisibility)>();
        let in_view = labels.iter(world).filter(|(_, visibility)| visibility.get());
        let glyphs: Vec<_> = in_view.map(|(layout, _)| layout.glyphs.len()).collect();
        Self {
            steps: world.resource::<Luck>().step,
            units: count::<Soldier>(world),
            projectiles: count::<Projectile>(world),
            labels_in_view: glyphs.iter().filter(|&&glyphs| glyphs > 0).count(),
            glyphs_in_view: glyphs.iter().sum(),
            tiles_in_chunk: (count::<TilemapChunk>(world) > 0).then(|| tiles_in_view(world)),
        }
    }

    /// What Frameweave would count for this many of Bevy's drawn items. Bevy draws a label or a
    /// chunk as one item, where Frameweave counts each glyph and tile.
    pub(crate) fn sprites(&self, items: usize) -> usize {
        let composites = self.labels_in_view + usize::from(self.tiles_in_chunk.is_some());
        match items.checked_sub(composites) {
            Some(single) => single + self.glyphs_in_view + self.tiles_in_chunk.unwrap_or(0),
            None => items,
        }
    }
}

fn count<C: Component>(world: &mut World) -> usize {
    world.query::<&C>().iter(world).len()
}

fn tiles_in_view(world: &World) -> usize {
    let edge = world.resource::<Land>().layout.edge();
    let map = Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(edge));
    let seen = world.resource::<View>().area().intersect(map);
    ((seen.max / TILE).ceil() - (seen.min / TILE).floor()).element_product() as usize
}
