//! The ground's tiles, as sprites or as a tilemap.

use bevy::prelude::*;
use bevy::sprite_render::{TileData, TilemapChunk, TilemapChunkTileData};
use clap::ValueEnum;

use crate::scene::at;
use crate::siege::art::{TILE, z};
use crate::siege::gallery::{Gallery, Picture};
use crate::siege::map::{Layout, random_at};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Tiles {
    /// A `Sprite` for each, under one parent, as in the sample
    Sprites,
    /// One `TilemapChunk`, whose shader looks each tile up
    Chunk,
}

struct Tile {
    corner: Vec2,
    picture: Picture,
    light: LinearRgba,
}

pub(super) fn spawn(world: &mut World, layout: Layout, gallery: &Gallery, mode: Tiles) -> Result {
    let across = (2.0 * layout.edge() / TILE) as i32;
    let tiles = (0..across * across).map(|index| {
        let tile = IVec2::new(index % across, index / across);
        let corner = tile.as_vec2() * TILE - layout.edge();
        let grounds =
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|to| layout.ground(corner + to * TILE));
        let picture = gallery.terrain.tile(grounds, &mut random_at(layout.seed, tile));
        Tile { corner, picture, light: light(layout, corner) }
    });
    let ground = world.spawn((at(Vec2::ZERO, z::GROUND), Visibility::default())).id();
    match mode {
        Tiles::Sprites => {
            world.spawn_batch(tiles.map(|tile| {
                (gallery.tinted(tile.picture, tile.light), at(tile.corner, 0.0), ChildOf(ground))
            }));
        }
        Tiles::Chunk => {
            let chunk = chunk(world, tiles, across as u32, gallery)?;
            world.entity_mut(ground).insert(chunk);
        }
    }
    Ok(())
}

/// Broad patches of warmer and darker ground.
pub(super) fn light(layout: Layout, at: Vec2) -> LinearRgba {
    let (shade, warmth) = (0.78 + 0.22 * layout.noise(8, at, 330.0), layout.noise(9, at, 770.0));
    LinearRgba::rgb(shade * (0.9 + 0.1 * warmth), 0.94 * shade, shade * (1.0 - 0.2 * warmth))
}

fn chunk(
    world: &mut World,
    tiles: impl Iterator<Item = Tile>,
    across: u32,
    gallery: &Gallery,
) -> Result<(TilemapChunk, TilemapChunkTileData)> {
    let mut pictures = Vec::<Picture>::new();
    let data = tiles.map(|Tile { picture, light, .. }| {
        let known = pictures.iter().position(|known| known.region == picture.region);
        let layer = known.unwrap_or(pictures.len());
        pictures.extend(known.is_none().then_some(picture));
        // The chunk stores a colour's sRGB bytes, and its shader takes them for linear.
        let color = Color::srgb(light.red, light.green, light.blue);
        Some(TileData { color, ..TileData::from_tileset_index(layer as u16) })
    });
    let data = TilemapChunkTileData(data.collect());

    let mut images = world.resource_mut::<Assets<Image>>();
    let atlas = images.get(gallery.atlas(pictures[0])).ok_or("the tiles' atlas is missing")?;
    let tileset = tileset(atlas, &pictures)?;
    let chunk = TilemapChunk {
        chunk_size: UVec2::splat(across),
        tile_display_size: UVec2::splat(TILE as u32),
        tileset: images.add(tileset),
        ..default()
    };
    Ok((chunk, data))
}

/// An array texture, with a layer for each of these pictures of one size.
fn tileset(atlas: &Image, pictures: &[Picture]) -> Result<Image> {
    let bytes = atlas.data.as_ref().ok_or("the tiles' atlas has no texels")?;
    let offset = |x: u32, y: u32| 4 * (y * atlas.width() + x) as usize;
    let rows = pictures.iter().flat_map(|picture| {
        let URect { min, max } = picture.region;
        (min.y..max.y).flat_map(move |y| &bytes[offset(min.x, y)..offset(max.x, y)])
    });
    let (size, layers) = (pictures[0].region.size(), pictures.len() as u32);
    let mut stack =
        crate::prelude::Image::from_rgba(size.x, size.y * layers, rows.copied().collect())?;
    stack.reinterpret_stacked_2d_as_array(layers)?;
    Ok(stack)
}
