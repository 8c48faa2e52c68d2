//! `gallery`: one image, pixel for pixel.

use frameweave::prelude::*;

use crate::scenes::setup::Setup;

pub(crate) const CONTROLS: &str = "Escape quits";

const CARD: u32 = 512;

pub(crate) fn gallery(app: &mut App, setup: &mut Setup) -> Result<()> {
    let texture = setup.texture(app, CARD, |x, y| test_card(x, y).to_srgb8())?;
    let size = app.get::<Textures>()?.size(texture).unwrap_or_default().as_vec2();
    let sprite = Sprite::new(texture, size).anchor(Vec2::Y).filter(Filter::Nearest);
    app.scene_mut().spawn().sprite(sprite);

    // The sprite and the camera are both anchored at their top left, so a margin of whole pixels
    // puts each texel exactly on a pixel.
    let centre = move |viewport: Read<Viewport>, mut scene: Write<Scene>| {
        let margin = ((viewport.size() - size) / 2.0).floor();
        let camera = scene.camera_mut();
        camera.anchor = Vec2::Y;
        camera.position = Vec3::new(-margin.x, margin.y, 0.0);
        camera.zoom = viewport.scale().recip();
    };
    app.add_job(Phase::PreLateUpdate, "camera", centre)?;
    app.add_job(
        Phase::PreUpdate,
        "controls",
        |input: Read<Input>, mut director: Write<Director>| {
            if input.just_pressed(Key::Escape) {
                director.end();
            }
        },
    )
}

/// One texel of the default image: colour bars, hues, greys, fading white, and patterns that any
/// resampling would blur.
fn test_card(x: u32, y: u32) -> Color {
    const BARS: [u32; 8] =
        [0xffffff, 0xffff00, 0x00ffff, 0x00ff00, 0xff00ff, 0xff0000, 0x0000ff, 0x000000];
    let across = x as f32 / (CARD - 1) as f32;
    let stripe = |at: u32| if at.is_multiple_of(2) { Color::WHITE } else { Color::BLACK };
    if [x, y].iter().any(|&at| at == 0 || at == CARD - 1) {
        return Color::WHITE;
    }
    match (y * 8 / CARD, x * 4 / CARD) {
        (0..3, _) => Color::hex(BARS[(x * 8 / CARD) as usize]),
        (3, _) => Color::hsv(across, 1.0, 1.0),
        (4, _) => Color::rgb(across, across, across),
        (5, _) => Color::WHITE.with_alpha(across),
        (_, 0) => stripe(x),
        (_, 1) => stripe(y),
        (_, 2) => stripe(x + y),
        _ => stripe(x / 8 + y / 8),
    }
}
