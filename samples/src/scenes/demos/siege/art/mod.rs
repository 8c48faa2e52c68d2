//! Every picture, painted by code into four atlases: one for each army, the scenery and the effects.

mod army;
mod atlas;
mod buildings;
mod canvas;
mod effects;
mod terrain;
mod weapons;

use frameweave::prelude::*;

use super::troops::Side;
use army::Army;
use atlas::Atlas;
pub(super) use buildings::Buildings;
pub(super) use effects::Effects;
pub(super) use terrain::{TILE, Terrain, color_of};

/// The resource that holds the sprites.
pub(super) struct Art {
    armies: [Army; 2],
    pub(super) terrain: Terrain,
    pub(super) buildings: Buildings,
    pub(super) effects: Effects,
}

impl Art {
    pub(super) fn paint(textures: &mut Textures) -> Result<Self> {
        let (terrain, buildings) =
            Atlas::pack(textures, |atlas| (Terrain::paint(atlas), Buildings::paint(atlas)))?;
        let mut army = |side| Atlas::pack(textures, |atlas| Army::paint(atlas, side));
        let armies = [army(Side::Attackers)?, army(Side::Defenders)?];
        Ok(Self { armies, terrain, buildings, effects: Atlas::pack(textures, Effects::paint)? })
    }

    pub(super) fn army(&self, side: Side) -> &Army {
        &self.armies[side as usize]
    }
}

/// The colour that stands for a side in bars, labels and markers.
pub(super) fn side_color(side: Side) -> Color {
    Color::hex(if side == Side::Attackers { 0xff5a48 } else { 0x58b0ff })
}

/// The global z of everything that is drawn, from the bottom up.
pub(super) mod z {
    pub(crate) const GROUND: f32 = -3.0;
    pub(crate) const FALLEN: f32 = -2.0;
    pub(crate) const MARKS: f32 = -1.0;

    /// For whatever stands on the ground at this y. What is lower on the screen is nearer.
    pub(crate) fn standing(y: f32) -> f32 {
        10_000.0 - y
    }

    pub(crate) const AIR: f32 = 20_000.0;
    pub(crate) const SPARKS: f32 = 20_001.0;
    pub(crate) const BARS: f32 = 20_002.0;
    pub(crate) const FOG: f32 = 20_003.0;
    pub(crate) const PLATES: f32 = 20_004.0;
    pub(crate) const LABELS: f32 = 20_005.0;
    pub(crate) const MENU: f32 = 20_006.0;
}
