//! What all the stars share, and how the mouse and keys change it.

use frameweave::math;
use frameweave::prelude::*;

use crate::scenes::setup::HALF_VIEW;

pub(super) struct Palette {
    pub(super) background: u32,
    pub(super) core: u32,
    pub(super) middle: u32,
    pub(super) rim: u32,
    pub(super) nebula: u32,
}

#[rustfmt::skip]
const PALETTES: [Palette; 3] = [
    Palette { background: 0x03040c, core: 0xffd9a0, middle: 0x9d8cff, rim: 0x3d8bff, nebula: 0xff5c9e },
    Palette { background: 0x140406, core: 0xfff0b8, middle: 0xff8a3d, rim: 0xe0305a, nebula: 0x6ee7ff },
    Palette { background: 0x020e0c, core: 0xf4ffd0, middle: 0x4de8b0, rim: 0x2a8fd8, nebula: 0xc77dff },
];

pub(super) struct Sky {
    /// The disc's rotation on the screen, as a unit vector.
    roll: Vec2,
    /// The disc's angle from edge-on, in radians. `squash` is its sine, and scales the disc's y.
    tilt: f32,
    squash: f32,
    zoom: f32,
    palette: usize,
    /// Whether the palette changed in this frame.
    pub(super) repaint: bool,
    pub(super) cursor: Option<Vec2>,
    pub(super) sun: Option<Vec2>,
}

impl Default for Sky {
    fn default() -> Self {
        let (roll, tilt) = (math::vec2_from_angle(0.28), 0.6);
        let squash = math::sin(tilt);
        Self { roll, tilt, squash, zoom: 1.0, palette: 0, repaint: false, cursor: None, sun: None }
    }
}

impl Sky {
    pub(super) fn palette(&self) -> &'static Palette {
        &PALETTES[self.palette]
    }

    /// Projects a point of the disc, raised above it by `height`, onto the screen's plane.
    pub(super) fn project(&self, point: Vec2, height: f32) -> Vec2 {
        self.roll.rotate(Vec2::new(point.x, point.y * self.squash + height))
    }
}

pub(super) fn control(
    input: Read<Input>,
    time: Read<Time>,
    mut sky: Write<Sky>,
    mut director: Write<Director>,
) {
    let turn = |less: Key, more: Key| {
        (f32::from(input.held(more)) - f32::from(input.held(less))) * time.delta()
    };
    sky.roll =
        sky.roll.rotate(math::vec2_from_angle(turn(Key::ArrowRight, Key::ArrowLeft))).normalize();
    sky.tilt = (sky.tilt + turn(Key::ArrowDown, Key::ArrowUp)).clamp(0.08, 1.57);
    sky.squash = math::sin(sky.tilt);
    sky.zoom = (sky.zoom * math::powf(1.1, input.wheel().y)).clamp(0.3, 8.0);

    sky.repaint = input.just_pressed(Key::Space);
    sky.palette = (sky.palette + usize::from(sky.repaint)) % PALETTES.len();
    sky.cursor = input.cursor_world();
    if input.just_pressed(Button::Left) || input.held(Button::Left) {
        sky.sun = sky.cursor.or(sky.sun);
    }
    if input.just_pressed(Button::Right) {
        sky.sun = None;
    }
    if input.just_pressed(Key::Escape) {
        director.end();
    }
}

/// Fits the galaxy to a view of any size.
pub(super) fn aim_camera(sky: Read<Sky>, viewport: Read<Viewport>, mut scene: Write<Scene>) {
    let camera = scene.camera_mut();
    camera.zoom =
        sky.zoom * (viewport.logical_size().max(Vec2::ONE) / (HALF_VIEW * 2.0)).min_element();
    camera.background = Color::hex(sky.palette().background);
}
