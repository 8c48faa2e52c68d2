//! From the scene to pixels, read back from a real adapter.

use std::f32::consts::FRAC_PI_2;

use frameweave::prelude::*;

use crate::apps::{app_on, on_update, run, square};

const SIDE: u32 = 512;
const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

fn offscreen(workers: usize) -> App {
    let mut app = app_on(workers);
    app.scene_mut().camera_mut().background = Color::BLACK;
    app.render_offscreen(Backend::Auto, UVec2::splat(SIDE)).unwrap();
    app
}

/// Runs a frame and reads the pixels at `points`, given from the centre with y up.
fn draw<const N: usize>(app: &mut App, points: [(i32, i32); N]) -> [[u8; 4]; N] {
    run(app, 1);
    let image = app.screenshot().unwrap();
    points.map(|(x, y)| {
        image.pixel((SIDE / 2).strict_add_signed(x), (SIDE / 2).strict_add_signed(-y))
    })
}

#[test]
fn a_sprite_covers_its_transformed_rectangle() {
    let mut app = offscreen(0);
    let transform = Transform {
        translation: Vec3::new(200.0, 100.0, 0.0),
        rotation: Quat::from_rotation_z(-FRAC_PI_2),
        scale: Vec3::splat(2.0),
    };
    let sprite = Sprite::new(TextureId::WHITE, Vec2::new(100.0, 50.0)).color(Color::RED);
    app.scene_mut().spawn().sprite(sprite).transform(transform);
    assert_eq!(draw(&mut app, [(200, 2), (200, 198), (152, 100), (248, 100)]), [RED; 4]);
    assert_eq!(draw(&mut app, [(200, -2), (200, 202), (148, 100), (252, 100)]), [BLACK; 4]);
}

#[test]
fn an_image_stands_upright_on_its_anchor() {
    let mut app = offscreen(2);
    let image = Image::from_rgba(2, 2, [RED, GREEN, BLUE, WHITE].concat()).unwrap();
    let texture = app.get_mut::<Textures>().unwrap().add(image);
    app.scene_mut().spawn().sprite(Sprite::new(texture, Vec2::splat(100.0)).anchor(Vec2::ZERO));
    let corners = draw(&mut app, [(5, 95), (95, 95), (5, 5), (95, 5), (-5, -5)]);
    assert_eq!(corners, [RED, GREEN, BLUE, WHITE, BLACK]);
}

#[test]
fn the_picture_follows_each_kind_of_edit() {
    for mut app in [0, 3].map(offscreen) {
        let points = [(0, 0), (100, 0)];
        let red = app.scene_mut().spawn().sprite(square().color(Color::RED)).id();
        let parent = app.scene_mut().spawn().id();
        app.scene_mut().spawn_under(parent).unwrap().sprite(square());
        assert_eq!(draw(&mut app, points), [WHITE, BLACK]);
        app.scene_mut().edit(parent).unwrap().tint(Color::GREEN);
        assert_eq!(draw(&mut app, points), [GREEN, BLACK]);
        app.scene_mut().edit(red).unwrap().global_z(1.0);
        assert_eq!(draw(&mut app, points), [RED, BLACK]);
        app.scene_mut().edit(parent).unwrap().at(Vec2::new(100.0, 0.0));
        assert_eq!(draw(&mut app, points), [RED, GREEN]);
        app.scene_mut().despawn(red).unwrap();
        assert_eq!(draw(&mut app, points), [BLACK, GREEN]);
        app.scene_mut().spawn().sprite(square().color(Color::BLUE));
        assert_eq!(draw(&mut app, points), [BLUE, GREEN]);
        app.scene_mut().camera_mut().position.x = 100.0;
        assert_eq!(draw(&mut app, points), [GREEN, BLACK]);
    }
}

#[test]
fn changes_made_out_of_view_show_when_the_camera_arrives() {
    let mut app = offscreen(2);
    let far = Vec2::new(5000.0, 0.0);
    let id = app.scene_mut().spawn().sprite(square()).at(-far).id();
    run(&mut app, 1);
    app.scene_mut().edit(id).unwrap().at(far).tint(Color::BLUE);
    run(&mut app, 2);
    app.scene_mut().camera_mut().position = far.extend(0.0);
    assert_eq!(draw(&mut app, [(0, 0)]), [BLUE]);
}

#[test]
fn a_still_scene_survives_a_late_renderer_a_failed_frame_and_growth() {
    let mut app = app_on(2);
    app.scene_mut().spawn().sprite(square().color(Color::RED));
    let mover = app.scene_mut().spawn().sprite(square()).at(Vec2::new(50.0, 0.0)).id();
    run(&mut app, 2);
    app.render_offscreen(Backend::Auto, UVec2::splat(SIDE)).unwrap();
    assert_eq!(draw(&mut app, [(0, 0), (50, 0)]), [RED, WHITE]);

    let mut armed = true;
    let bomb = on_update(move |_, _| assert!(!std::mem::take(&mut armed)));
    app.scene_mut().edit(mover).unwrap().at(Vec2::new(100.0, 0.0)).behaviour(bomb);
    app.step(crate::apps::STEP).unwrap_err();
    for _ in 0..20_000 {
        app.scene_mut().spawn();
    }
    assert_eq!(draw(&mut app, [(0, 0), (100, 0)]), [RED, WHITE]);
}

#[test]
fn a_screenshot_needs_a_backend_with_pixels() {
    let mut app = app_on(0);
    assert!(app.screenshot().is_err());
    app.render_offscreen(Backend::Noop, UVec2::splat(SIDE)).unwrap();
    run(&mut app, 1);
    assert!(app.screenshot().unwrap_err().to_string().contains("noop"));
}
