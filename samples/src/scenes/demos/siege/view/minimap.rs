//! The minimap: a second camera, which sees a chart of the town and the markers above it.

use frameweave::glam::IVec2;
use frameweave::prelude::*;

use super::camera::View;
use super::scenery;
use super::screen::{self, Pin};
use crate::scenes::demos::siege::art::{color_of, z};
use crate::scenes::demos::siege::map::{Map, PLOT, Plot, centre_of};
use crate::scenes::setup::Setup;

/// The mask of the nodes that show on the minimap.
pub(super) const LAYER: Mask = Mask::layer::<1>();
/// The minimap's side and its margin, in logical pixels.
const SIDE: f32 = 190.0;
const MARGIN: f32 = 12.0;
/// How many plots beyond the walls it shows.
const OUTSKIRTS: i32 = 26;

pub(super) struct Minimap {
    camera: CameraId,
    /// The rectangle that stands for the main camera's view.
    window: NodeId,
    /// The units in one of its logical pixels.
    pub(super) pixel: f32,
}

/// The resource that says which point of the world is under the cursor.
#[derive(Clone, Copy)]
pub(super) enum Pointed {
    Nothing,
    Field(Vec2),
    Minimap(Vec2),
}

pub(super) fn install(app: &mut App, setup: &mut Setup, map: &Map) -> Result<()> {
    let reach = (map.layout.wall() / PLOT) as i32 + OUTSKIRTS;
    let chart = setup.texture(app, 2 * reach as u32, |x, y| {
        chart_color(map, IVec2::new(x as i32 - reach, reach - 1 - y as i32)).to_srgb8()
    })?;
    let width = 2.0 * reach as f32 * PLOT;
    let mut camera = Camera::orthographic();
    (camera.mask, camera.order, camera.zoom) = (LAYER, Camera::screen().order + 1, SIDE / width);

    let mut scene = app.scene_mut();
    let border = screen::panel(Vec2::splat(SIDE + 8.0));
    Pin::spawn(&mut scene, Vec2::ZERO, Vec2::splat(MARGIN + SIDE / 2.0)).sprite(border);
    scene.spawn_cosmetic().mask(LAYER).sprite(Sprite::new(chart, Vec2::splat(width)));
    let window = scene.spawn_cosmetic().mask(LAYER).global_z(z::LABELS).id();
    let minimap = Minimap { camera: scene.add_camera(camera), window, pixel: width / SIDE };
    drop(scene);
    app.insert(minimap);
    app.insert(Pointed::Nothing);
    Ok(())
}

fn chart_color(map: &Map, plot: IVec2) -> Color {
    let color = Color::hex(match map.plot(plot) {
        Plot::Wall => 0xffffff,
        Plot::House => 0x9c6c50,
        Plot::Tree => 0x3c6c3c,
        Plot::Open | Plot::Water | Plot::Gate(_) => color_of(map.layout.ground(centre_of(plot))),
    });
    color * scenery::light(map.layout, centre_of(plot)) * Color::hex(0xb0b0b0)
}

/// Keeps the minimap square in a view of any shape, and moves the window on it.
pub(super) fn place(
    minimap: Read<Minimap>,
    view: Read<View>,
    viewport: Read<Viewport>,
    mut cameras: Cameras,
    commands: Commands,
) {
    let size = viewport.logical_size().max(Vec2::ONE);
    if let Some(camera) = cameras.get_mut(minimap.camera) {
        camera.area = Rect::new(MARGIN / size, (MARGIN + SIDE) / size);
        camera.enabled = size.min_element() > MARGIN + SIDE;
    }
    let window = Sprite::solid(Color::WHITE.with_alpha(0.07), 1.0).size(size / view.zoom);
    commands.change(minimap.window).at(view.centre).sprite(window);
}

pub(super) fn point(
    input: Read<Input>,
    viewport: Read<Viewport>,
    minimap: Read<Minimap>,
    cameras: Cameras,
    mut pointed: Write<Pointed>,
) {
    *pointed = input.cursor().map_or(Pointed::Nothing, |cursor| {
        let from_bottom_left = Vec2::new(cursor.x, viewport.size().y - cursor.y) / viewport.size();
        match cameras.get(minimap.camera) {
            Some(camera) if camera.enabled && camera.area.contains(from_bottom_left) => {
                Pointed::Minimap(camera.screen_to_world(cursor, &viewport))
            }
            _ => Pointed::Field(cameras.main().screen_to_world(cursor, &viewport)),
        }
    });
}
