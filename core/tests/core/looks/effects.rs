use frameweave::effects::{Fade, bloom, tone_mapping};
use frameweave::prelude::*;

use super::*;
use crate::apps::{STEP, square};

fn push(app: &mut App, effect: Effect) -> frameweave::EffectId {
    app.get_mut::<Effects>().unwrap().push(effect).unwrap()
}

#[test]
fn effects_chain_in_order_and_leave_later_cameras_alone() {
    let mut app = studio(0);
    app.scene_mut().spawn().at(Vec2::splat(20.0)).sprite(square().color(Color::RED));
    app.scene_mut().add_camera(Camera::screen());
    app.scene_mut()
        .spawn()
        .mask(Mask::SCREEN)
        .at(Vec2::splat(32.0))
        .sprite(square().color(Color::RED));
    let ids = [
        "own_texture(vec2(in.uv.x, 1.0 - in.uv.y)).brga",
        "vec4(in.color.rgb + vec3(0.0, 0.0, 1.0), 1.0)",
    ]
    .map(|color| {
        let mut effect = Effect::new(shader(&mut app, color));
        effect.after_camera = Some(0);
        push(&mut app, effect)
    });
    let points = [(20, -20), (20, 20), (0, 0)];
    assert_eq!(draw(&mut app, points), [[0, 255, 255, 255], BLUE, RED]);
    let Stats { draw_calls, effect_draws, .. } = *app.get().unwrap();
    assert_eq!((draw_calls, effect_draws), (2, 2));
    let before = app.state_hash();
    app.get_mut::<Effects>().unwrap().get_mut(ids[1]).unwrap().enabled = false;
    assert_ne!(app.state_hash(), before);
    assert_eq!(draw(&mut app, points), [GREEN, BLACK, RED]);
}

#[test]
fn only_hdr_keeps_what_is_brighter_than_white() {
    let mut app = studio(0);
    let (bright, dim) = (
        shader(&mut app, "vec4(3.0, 1.0, 0.5, 1.0)"),
        shader(&mut app, "vec4(in.color.rgb / 4.0, 1.0)"),
    );
    app.scene_mut().spawn().sprite(square().material(bright));
    let dim = push(&mut app, Effect::new(dim));
    assert_near(draw(&mut app, [(0, 0)]), [linear(0.25, 0.25, 0.125)]);
    app.get_mut::<Effects>().unwrap().set_hdr(true);
    assert_near(draw(&mut app, [(0, 0)]), [linear(0.75, 0.25, 0.125)]);

    app.get_mut::<Effects>().unwrap().remove(dim).unwrap();
    let tones = tone_mapping(&mut app, 1.0).unwrap();
    push(&mut app, tones);
    assert_near(draw(&mut app, [(0, 0)]), [linear(0.8 + 2.2 / 12.0, 0.9, 0.5)]);
}

#[test]
fn bloom_spreads_what_is_over_its_threshold_and_nothing_else() {
    let mut app = studio(0);
    let material = shader(&mut app, "in.numbers");
    let lamp = app
        .scene_mut()
        .spawn()
        .sprite(square().material(material))
        .numbers(Vec4::new(0.0, 0.9, 0.0, 1.0))
        .id();
    bloom(&mut app, 1.0, 1.0).unwrap().into_iter().for_each(|effect| _ = push(&mut app, effect));
    app.get_mut::<Effects>().unwrap().set_hdr(true);
    assert_near(draw(&mut app, [(0, 0), (8, 0)]), [linear(0.0, 0.9, 0.0), BLACK]);
    app.scene_mut().edit(lamp).unwrap().numbers(Vec4::new(0.0, 6.0, 0.0, 1.0));
    let [near, mirrored, far] = draw(&mut app, [(8, 0), (-9, 0), (24, 0)]);
    assert_near([near], [mirrored]);
    assert!(near[1] > far[1] + 30 && near[0] == 0, "{near:?} {far:?}");
}

#[test]
fn a_fade_switches_scenes_in_its_black_frame_even_in_a_pause() {
    let mut app = studio(2);
    app.scene_mut().camera_mut().background = Color::RED;
    app.add_plugin(Fade::default()).unwrap();
    app.get_mut::<Director>().unwrap().pause();
    let switch = |director: &mut Director| {
        director.replace(|scene| scene.camera_mut().background = Color::BLUE)
    };
    app.get_mut::<Fade>().unwrap().start(4 * STEP, switch);
    let frames = [(); 4].map(|()| draw(&mut app, [(0, 0)])[0]);
    assert_near(frames, [linear(0.25, 0.0, 0.0), BLACK, linear(0.0, 0.0, 0.25), BLUE]);
    assert!(
        !app.get::<Fade>().unwrap().is_running() && app.get::<Stats>().unwrap().effect_draws == 0
    );
}
