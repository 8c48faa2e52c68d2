//! A small offscreen target, and what the rules say its pixels should be.

use frameweave::prelude::*;

use crate::apps::{app_on, run};

pub(crate) type Pixel = [u8; 4];

pub(crate) const SIDE: u32 = 64;
pub(crate) const BLACK: Pixel = [0, 0, 0, 255];
pub(crate) const RED: Pixel = [255, 0, 0, 255];
pub(crate) const GREEN: Pixel = [0, 255, 0, 255];
pub(crate) const BLUE: Pixel = [0, 0, 255, 255];
pub(crate) const WHITE: Pixel = [255; 4];

pub(crate) fn offscreen(workers: usize) -> App {
    let mut app = app_on(workers);
    app.render_offscreen(Backend::Auto, UVec2::splat(SIDE)).unwrap();
    app
}

/// Runs a frame and reads its picture.
#[track_caller]
pub(crate) fn picture(app: &mut App) -> Image {
    run(app, 1);
    app.screenshot().unwrap()
}

/// Runs a frame and checks pixels, each named by its bottom left corner: from the centre, y up.
#[track_caller]
pub(crate) fn shows(app: &mut App, expected: &[(i32, i32, Pixel)]) {
    let image = picture(app);
    for &(x, y, pixel) in expected {
        let found =
            image.pixel((SIDE / 2).strict_add_signed(x), (SIDE / 2).strict_add_signed(-y - 1));
        assert!(is_close(&found, &pixel), "({x}, {y}) is {found:?}, not {pixel:?}");
    }
}

/// Equal but for the GPU's rounding.
pub(crate) fn is_close(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= 2)
}

/// The pixels that are not black, from the top left.
pub(crate) fn inked(image: &Image) -> Vec<UVec2> {
    let rows = (0..image.size().y).flat_map(|y| (0..image.size().x).map(move |x| UVec2::new(x, y)));
    rows.filter(|at| image.pixel(at.x, at.y) != BLACK).collect()
}

/// The opaque pixel that holds this much linear light.
pub(crate) fn lit(light: [f32; 3]) -> Pixel {
    let [red, green, blue] = light.map(|it| {
        let srgb = if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
        (srgb * 255.0).round() as u8
    });
    [red, green, blue, 255]
}

pub(crate) fn texture(app: &mut App, width: u32, texels: &[Pixel]) -> TextureId {
    let image = Image::from_rgba(width, texels.len() as u32 / width, texels.concat()).unwrap();
    app.get_mut::<Textures>().unwrap().add(image)
}

pub(crate) fn geometry(app: &mut App, geometry: Geometry) -> MeshId {
    app.get_mut::<Meshes>().unwrap().add(geometry)
}

pub(crate) fn placed(x: f32, y: f32, z: f32, scale: f32) -> Transform {
    Transform { translation: Vec3::new(x, y, z), scale: Vec3::splat(scale), ..Transform::IDENTITY }
}

pub(crate) fn draw_calls(app: &App) -> usize {
    app.get::<Stats>().unwrap().draw_calls
}
