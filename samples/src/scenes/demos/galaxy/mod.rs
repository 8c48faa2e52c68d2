//! `galaxy`: the default sample. One job turns input into a [`Sky`], which every star reads.

mod sky;
mod star;

use frameweave::math;
use frameweave::prelude::*;

use crate::scenes::setup::Setup;
use sky::Sky;
use star::Star;

pub(crate) const CONTROLS: &str = "move the mouse to stir; click to place a sun, right-click to \
    remove it; wheel zooms; arrows turn and tilt; Space changes the colours; Escape quits";

/// Shows where the last click put the sun.
struct Sun;

impl Behaviour for Sun {
    fn uses(uses: &mut Uses) {
        uses.resource::<Sky>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let sun = frame.get::<Sky>().sun;
        node.set_visible(sun.is_some());
        node.set_position(sun.unwrap_or_default());
    }
}

pub(crate) fn galaxy(app: &mut App, setup: &mut Setup) -> Result<()> {
    const SIDE: u32 = 64;
    let glow = setup.texture(app, SIDE, |x, y| {
        let from_centre = (UVec2::new(x, y).as_vec2() + 0.5) * (2.0 / SIDE as f32) - 1.0;
        let squared = from_centre.length_squared().min(1.0);
        let alpha = math::exp(-5.0 * squared) * (1.0 - squared);
        [255, 255, 255, (alpha * 255.0).round() as u8]
    })?;
    let sprite = |side| Sprite::new(glow, Vec2::splat(side));

    let sky = Sky::default();
    let palette = sky.palette();
    app.insert(sky);
    if let Some(stars) = setup.nodes.checked_sub(1) {
        let mut scene = app.scene_mut();
        for index in 0..stars {
            let (star, side) = Star::new(index, stars, &mut setup.random(index));
            scene.spawn().sprite(sprite(side)).tint(star.color(palette)).behaviour(star);
        }
        scene.spawn().sprite(sprite(70.0)).tint(Color::hex(0xfff4d6)).behaviour(Sun);
    }
    app.add_job(Phase::PreUpdate, "controls", sky::control)?;
    app.add_job(Phase::PreLateUpdate, "camera", sky::aim_camera)
}
