//! Bloom, tone mapping and a vignette of your own. Space fades to another scene.

use std::time::Duration;

use frameweave::effects::{Fade, bloom, tone_mapping};
use frameweave::prelude::*;

const VIGNETTE: &str = "fn shade(in: Surface) -> vec4<f32> {
    return vec4(in.color.rgb * (1.0 - distance(in.uv, vec2(0.5))), 1.0);
}";

/// Lamps that overlap add up to more than white.
fn lamps(scene: &mut Scene, hue: f32) {
    scene.camera_mut().background = Color::hex(0x202838);
    let lamp = Sprite::solid(Color::hsv(hue, 0.7, 1.0), 90.0).blend(Blend::Additive);
    (-4..=4).for_each(|index| _ = scene.spawn().at(Vec2::splat(15.0 * index as f32)).sprite(lamp));
}

fn main() -> Result<()> {
    let mut app = App::new();
    lamps(&mut app.scene_mut(), 0.1);
    let vignette = Effect::new(app.get_mut::<Materials>()?.add(VIGNETTE)?);
    for effect in
        [bloom(&mut app, 1.0, 0.5)?, vec![tone_mapping(&mut app, 1.0)?, vignette]].concat()
    {
        app.get_mut::<Effects>()?.push(effect)?;
    }
    app.get_mut::<Effects>()?.set_hdr(true);
    app.add_plugin(Fade::default())?;
    app.add_job(
        Phase::Update,
        "next",
        |input: Read<Input>, time: Read<Time>, mut fade: Write<Fade>| {
            if input.just_pressed(Key::Space) {
                let hue = time.elapsed().as_secs_f32().fract();
                fade.start(Duration::from_secs(1), move |it| {
                    it.replace(move |scene| lamps(scene, hue))
                });
            }
        },
    )?;
    app.run()
}
