//! Materials, targets, effects and the like, by pixels whose values follow from the rules.

mod effects;
mod materials;
mod sampling;
mod targets;

use frameweave::prelude::*;

use crate::apps::{app_on, run};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

/// An app whose view is 64 pixels a side.
fn studio(workers: usize) -> App {
    let mut app = app_on(workers);
    app.render_offscreen(Backend::Auto, UVec2::splat(64)).unwrap();
    app
}

/// A material whose `shade` returns this expression.
fn shader(app: &mut App, color: &str) -> MaterialId {
    let text = format!("fn shade(in: Surface) -> vec4<f32> {{ return {color}; }}");
    app.get_mut::<Materials>().unwrap().add(&text).unwrap()
}

fn texture(app: &mut App, width: u32, pixels: &[[u8; 4]]) -> TextureId {
    let image = Image::from_rgba(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    app.get_mut::<Textures>().unwrap().add(image)
}

fn picture(app: &mut App) -> Image {
    run(app, 1);
    app.screenshot().unwrap()
}

/// Runs a frame, and reads the pixels to the upper right of these points of the world.
fn draw<const N: usize>(app: &mut App, points: [(i32, i32); N]) -> [[u8; 4]; N] {
    let image = picture(app);
    let centre = image.size() / 2;
    points.map(|(x, y)| {
        image.pixel(centre.x.strict_add_signed(x), centre.y.strict_add_signed(-y - 1))
    })
}

/// The opaque pixel of this linear colour.
fn linear(red: f32, green: f32, blue: f32) -> [u8; 4] {
    Color::from_linear([red, green, blue, 1.0]).to_srgb8()
}

#[track_caller]
fn assert_near<const N: usize>(found: [[u8; 4]; N], expected: [[u8; 4]; N]) {
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(pairs.all(|(a, b)| a.abs_diff(*b) <= 2), "{found:?} is not {expected:?}");
}
