//! Rotations stay at unit length, and the engine's arithmetic has the same bits everywhere.

use frameweave::glam::{DQuat, DVec3};
use frameweave::math;
use frameweave::prelude::*;

use crate::apps::*;

const FRAMES_IN_AN_HOUR: u32 = 60 * 60 * 60;

fn start() -> Transform {
    let rotation = math::quat_from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 1.0);
    Transform { rotation, ..Transform::IDENTITY }
}

fn turn(radians: f32) -> Quat {
    math::quat_from_axis_angle(Vec3::new(1.0, 2.0, 2.0) / 3.0, radians)
}

#[test]
fn an_hour_of_turning_keeps_the_size_and_follows_the_exact_rotation() {
    let first = start().rotation.as_dquat();
    for radians in [0.0007, 0.02, 0.9] {
        let check = |name: &str, step: fn(&mut Transform, f32), wanted: DQuat| {
            let mut transform = start();
            for _ in 0..FRAMES_IN_AN_HOUR {
                step(&mut transform, radians);
                assert!((transform.rotation.length() - 1.0).abs() < 1e-6, "{name} by {radians}");
            }
            // Each step's angle is rounded to an `f32`, and those errors add up.
            let error = transform.rotation.as_dquat().normalize().angle_between(wanted.normalize());
            assert!(error < 0.05, "{name} by {radians} is off by {error}");
        };
        let total = f64::from(radians) * f64::from(FRAMES_IN_AN_HOUR);
        let about = |axis| DQuat::from_axis_angle(axis, total);
        let whole_turn = about(DVec3::new(1.0, 2.0, 2.0) / 3.0);
        check("rotate_x", Transform::rotate_x, about(DVec3::X) * first);
        check("rotate_y", Transform::rotate_y, about(DVec3::Y) * first);
        check("rotate_z", Transform::rotate_z, about(DVec3::Z) * first);
        check("rotate", |it, radians| it.rotate(turn(radians)), whole_turn * first);
        check("rotate_local", |it, radians| it.rotate_local(turn(radians)), first * whole_turn);
    }
}

#[test]
fn a_behaviour_turns_its_node_about_the_axes_that_it_names() -> Result<()> {
    let mut app = app_on(2);
    let turns = on_update(|node, _| {
        node.rotate_x(0.1);
        node.rotate_y(0.2);
        node.rotate_z(0.3);
        node.rotate(turn(0.4));
        node.rotate_local(turn(0.5));
    });
    let node = app.scene_mut().spawn().transform(start()).behaviour(turns).id();
    run(&mut app, 1);
    let axes = Quat::from_rotation_z(0.3) * Quat::from_rotation_y(0.2) * Quat::from_rotation_x(0.1);
    let wanted = turn(0.4) * axes * start().rotation * turn(0.5);
    assert!(app.scene().transform(node)?.rotation.abs_diff_eq(wanted, 1e-6));
    Ok(())
}

#[test]
fn a_node_moved_in_place_past_a_stretched_parent_keeps_a_unit_rotation() -> Result<()> {
    for scale in [Vec3::new(3.0, 1.0, 1.0), Vec3::new(-0.01, 40.0, 2.0)] {
        for rotation in [math::quat_from_rotation_z(0.8), turn(2.0), turn(3.1)] {
            let mut app = app_on(2);
            let parent = app.scene_mut().spawn().transform(Transform { scale, ..start() }).id();
            let own = Transform { translation: Vec3::ONE, rotation, scale: Vec3::ONE };
            let child = app.scene_mut().spawn_under(parent)?.transform(own).id();
            let outsider = app.scene_mut().spawn().transform(own).id();
            run(&mut app, 1);
            for (node, new_parent) in [(child, None), (outsider, Some(parent))] {
                let place = app.scene().world(node)?.translation;
                app.scene_mut().set_parent_in_place(node, new_parent)?;
                run(&mut app, 1);
                assert!((app.scene().transform(node)?.rotation.length() - 1.0).abs() < 1e-6);
                assert!(app.scene().world(node)?.translation.abs_diff_eq(place, 1e-3));
            }
        }
    }
    Ok(())
}

#[test]
fn a_scale_too_small_to_split_from_its_rotation_is_refused() -> Result<()> {
    let mut app = App::new();
    let needle = Transform { scale: Vec3::new(1e-25, 1e10, 1e10), ..start() };
    let node = app.scene_mut().spawn().transform(needle).id();
    let result = app.scene_mut().set_parent_in_place(node, None);
    assert!(matches!(result, Err(Error::FlatTransform { .. })));
    assert_eq!(app.scene().transform(node)?, needle);
    Ok(())
}

/// Replays rest on these bits. A change here is a change of recordings' hashes.
#[test]
fn transforms_cameras_and_colours_have_the_same_bits_on_every_platform() -> Result<()> {
    let mut app = app_on(2);
    let stretched = Transform { scale: Vec3::new(3.0, 1.0, 0.5), ..start() };
    let spin = on_update(|node, _| {
        node.rotate_z(0.7);
        node.rotate_local(turn(0.03));
    });
    let parent = app.scene_mut().spawn().transform(stretched).behaviour(spin).id();
    let child = app.scene_mut().spawn_under(parent)?.at(Vec2::new(5.0, 7.0)).id();
    app.scene_mut().set_parent_in_place(child, None)?;
    app.scene_mut().set_parent_in_place(child, Some(parent))?;
    run(&mut app, 100);

    let world = app.scene().world(child)?;
    let (mut camera, viewport) = (Camera::perspective(1.1), *app.get::<Viewport>()?);
    camera.position = Vec3::new(20.0, 30.0, 90.0);
    camera.look_at(Vec3::ONE, Vec3::Y);
    let pixel = camera.world_to_screen(world.translation.into(), &viewport).unwrap();
    let results = [
        &world.to_cols_array()[..],
        &pixel.to_array(),
        &camera.screen_to_world(pixel, &viewport).to_array(),
        &Color::hsv(0.3, 0.6, 0.7).to_srgb8().map(f32::from),
    ];
    let digest = results.concat().into_iter().fold(0_u64, |digest, result| {
        (digest ^ u64::from(result.to_bits())).wrapping_mul(0x100_0000_01b3)
    });
    assert_eq!(digest, 0x41f5_d04b_2031_ea5c, "{digest:#x}");
    Ok(())
}
