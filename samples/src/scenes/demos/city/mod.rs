//! `city`: rings of blocks that turn against each other, with traffic, turbines and glass.

mod builder;
mod minimap;
mod motion;

use frameweave::prelude::*;

use crate::scenes::demos::orbit::Orbit;
use crate::scenes::setup::Setup;
use builder::{Builder, Kit};

pub(crate) fn city(app: &mut App, setup: &mut Setup) -> Result<()> {
    let windows = setup.image(32, |x, y| {
        let is_window = (2..7).contains(&(x % 8)) && (2..6).contains(&(y % 8));
        let is_lit = Random::new(1, u64::from(x / 8 + y / 8 * 4)).below(4) == 0;
        let window = if is_lit { 0xfff2b8 } else { 0x6f7f9c };
        Color::hex(if is_window { window } else { 0xdcd8d4 }).to_srgb8()
    })?;
    let windows = app.get_mut::<Textures>()?.add(windows.with_mipmaps());
    let [cube, sphere] = {
        let mut meshes = app.get_mut::<Meshes>()?;
        [Geometry::cube(), Geometry::sphere()].map(|geometry| Mesh::new(meshes.add(geometry)))
    };
    let kit = Kit { cube, sphere, storeys: cube.texture(windows) };
    let radius = Builder::new(&mut app.scene_mut(), setup, kit).build();

    let sun = Vec3::new(-3.0, -2.2, -1.0);
    *app.scene_mut().light_mut() = Light::new(sun, Color::hex(0xffe6c0), Color::hex(0x7380a8));
    let view = (radius * 0.11).max(30.0);
    Orbit::around(Vec3::Y * view * 0.3, view, 0.33).install(app, Color::hex(0x1b2440))?;
    minimap::install(app, radius)
}
