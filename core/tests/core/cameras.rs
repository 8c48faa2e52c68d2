//! Several cameras, their masks and projections, and debug lines.

use frameweave::prelude::*;

use crate::apps::{run, square};
use crate::canvas::*;

const MAP: Mask = Mask::layer::<3>();

#[test]
fn cameras_draw_their_own_layers_and_areas_in_order() {
    let mut app = offscreen(2);
    let map = app.scene_mut().spawn().mask(MAP).id();
    app.scene_mut().spawn_under(map).unwrap().sprite(square().color(Color::GREEN));
    app.scene_mut().spawn_under(map).unwrap().sprite(square().color(Color::RED)).mask(Mask::WORLD);
    let mut corner = Camera::orthographic();
    (corner.area, corner.mask) = (Rect::new(Vec2::splat(0.5), Vec2::ONE), MAP);
    corner.background = Color::BLUE;
    let id = app.scene_mut().add_camera(corner);
    let both = [(-1, 0, RED), (0, -1, RED), (0, 0, BLUE), (16, 16, GREEN), (31, 31, BLUE)];
    let main_alone = [(0, 0, RED), (16, 16, BLACK)];
    shows(&mut app, &both);

    let mut check = |change: fn(&mut Camera), expected: &[_]| {
        let mut changed = corner;
        change(&mut changed);
        *app.scene_mut().added_camera_mut(id).unwrap() = changed;
        shows(&mut app, expected);
    };
    check(|camera| camera.order = -1, &main_alone);
    check(|camera| camera.enabled = false, &main_alone);
    check(|_| {}, &both);
    check(|camera| camera.mask = Mask::ALL, &[(16, 16, RED)]);
    check(|camera| camera.background = Color::TRANSPARENT, &[(0, 0, RED), (16, 16, GREEN)]);
    check(|camera| camera.zoom = 9.0, &[(-5, 0, RED), (-6, 0, BLACK), (0, 0, GREEN)]);
    check(|camera| camera.position.x = 1000.0, &[(-1, 0, RED), (16, 16, BLUE)]);
    check(|camera| camera.zoom = f32::NAN, &[(-1, 0, RED), (16, 16, BLUE)]);
    check(|camera| camera.area.max.x = 0.5, &main_alone);

    app.scene_mut().remove_camera(id).unwrap();
    assert!(matches!(app.scene_mut().remove_camera(id), Err(Error::StaleCamera)));
    app.scene_mut().edit(map).unwrap().mask(None).at(Vec2::splat(16.0));
    app.scene_mut().camera_mut().enabled = false;
    shows(&mut app, &[(16, 16, [0; 4])]);
    app.scene_mut().camera_mut().enabled = true;
    shows(&mut app, &[(0, 0, BLACK), (16, 16, RED)]);
    assert_eq!(app.draw_order().len(), 2);
}

#[test]
fn one_cameras_depth_does_not_hide_anothers_meshes() {
    let mut app = offscreen(0);
    let card = Mesh::new(geometry(&mut app, Geometry::square())).unlit(true);
    let (near, far) = (placed(0.0, 0.0, 50.0, 20.0), placed(0.0, 0.0, -50.0, 10.0));
    app.scene_mut().spawn().mesh(card.color(Color::RED)).transform(near);
    app.scene_mut().spawn().mesh(card.color(Color::GREEN)).transform(far).mask(MAP);
    let mut second = Camera::orthographic();
    (second.mask, second.background) = (MAP, Color::TRANSPARENT);
    app.scene_mut().add_camera(second);
    shows(&mut app, &[(0, 0, GREEN), (7, 0, RED)]);
}

#[test]
fn the_screen_layer_keeps_to_logical_pixels_whatever_the_world_does() {
    let mut app = offscreen(0);
    app.scene_mut().add_camera(Camera::screen());
    let badge = square().color(Color::RED).anchor(Vec2::ZERO);
    app.scene_mut().spawn().sprite(badge).mask(Mask::SCREEN).global_z(-5.0);
    app.scene_mut().spawn().sprite(Sprite::solid(Color::BLUE, 1000.0));
    app.scene_mut().camera_mut().position.x = 100.0;
    shows(&mut app, &[(-32, -32, RED), (-23, -23, RED), (-22, -23, BLUE), (-23, -22, BLUE)]);
    app.set_viewport(Viewport::new(UVec2::splat(SIDE), 2.0).unwrap()).unwrap();
    shows(&mut app, &[(-32, -32, RED), (-13, -13, RED), (-12, -13, BLUE), (-13, -12, BLUE)]);
}

#[test]
fn screen_and_world_agree_with_the_pixels_drawn() {
    let mut app = offscreen(0);
    let viewport = Viewport::new(UVec2::new(96, 64), 2.0).unwrap();
    app.set_viewport(viewport).unwrap();
    let point = Vec3::new(5.0, -3.0, 0.0);
    app.scene_mut().spawn().sprite(Sprite::solid(Color::RED, 3.0)).at(point.truncate());
    let (mut flat, mut deep) = (Camera::orthographic(), Camera::perspective(0.8));
    (flat.position, flat.rotation) = (Vec3::new(2.0, 1.0, 0.0), Quat::from_rotation_z(0.7));
    deep.position = Vec3::new(-8.0, 10.0, 30.0);
    deep.look_at(Vec3::ZERO, Vec3::Y);
    app.scene_mut().camera_mut().mask = MAP;
    let id = app.scene_mut().add_camera(flat);
    for mut camera in [flat, deep] {
        camera.area = Rect::new(Vec2::new(0.25, 0.125), Vec2::ONE);
        (camera.anchor, camera.zoom) = (Vec2::new(0.4, 0.6), 1.25);
        *app.scene_mut().added_camera_mut(id).unwrap() = camera;
        let ink = inked(&picture(&mut app));
        let middle = ink.iter().sum::<UVec2>().as_vec2() / ink.len() as f32 + 0.5;

        let pixel = camera.world_to_screen(point, &viewport).unwrap();
        assert!(pixel.abs_diff_eq(middle, 0.5), "drawn at {middle}, not {pixel}");
        assert!(camera.screen_to_world(pixel, &viewport).abs_diff_eq(point.truncate(), 0.01));
        let Ray { origin, direction } = camera.screen_to_ray(pixel, &viewport);
        assert!((point - origin).cross(direction).length() < 0.01);
    }
    assert_eq!(deep.world_to_screen(deep.position * 2.0, &viewport), None);
}

#[test]
fn debug_lines_from_parallel_jobs_last_one_frame() {
    let mut app = offscreen(3);
    app.scene_mut().spawn().sprite(Sprite::solid(Color::BLUE, 100.0)).global_z(9.0);
    app.scene_mut().add_camera(Camera::screen());
    app.insert(true);
    for (name, x, color) in [("left", -16.0, Color::RED), ("right", 16.0, Color::GREEN)] {
        let job = move |wanted: Read<bool>, lines: Read<DebugLines>, workers: Workers| {
            let rows = [-7.5, 0.5, 8.5, f32::NAN];
            workers.for_each(&rows[..if *wanted { 4 } else { 0 }], 1, |_, y| {
                lines.add(Vec3::new(0.0, y[0], 0.0), Vec3::new(x, y[0], 0.0), color);
            });
        };
        app.add_job(Phase::Update, name, job).unwrap();
    }
    run(&mut app, 1);
    let rows = [-8, 0, 8].map(|y| [(-8, y, RED), (8, y, GREEN), (8, y + 1, BLUE), (20, y, BLUE)]);
    shows(&mut app, &[rows.as_flattened(), &[(-24, -32, BLUE)]].concat());
    *app.get_mut::<bool>().unwrap() = false;
    assert_eq!(picture(&mut app).bytes(), BLUE.repeat(SIDE.pow(2) as usize));
}
