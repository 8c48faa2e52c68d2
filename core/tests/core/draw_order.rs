//! The order of drawing, and its division into draw calls.

use frameweave::prelude::*;

use crate::apps::{every_mode, run, square};

fn cube(app: &mut App) -> Mesh {
    Mesh::new(app.get_mut::<Meshes>().unwrap().add(Geometry::cube()))
}

fn at_z(z: f32) -> Transform {
    Transform { translation: Vec3::Z * z, ..Transform::IDENTITY }
}

#[track_caller]
fn draws(app: &mut App, expected: &[NodeId]) {
    run(app, 1);
    assert_eq!(app.draw_order(), expected);
}

#[test]
fn the_five_queues_come_in_order() {
    for mut app in every_mode() {
        let solid = cube(&mut app);
        let (sprite, glass) = (Shape::Sprite(square()), Shape::Mesh(solid.blend(Blend::Alpha)));
        let solid = Shape::Mesh(solid);
        let queues = [
            (sprite, -2.0, 0.0),
            (solid, -1.0, 0.0),
            (sprite, -f32::MIN_POSITIVE, 0.0),
            (solid, 0.0, 9.0),
            (glass, 0.0, -5.0),
            (glass, -0.0, -1.0),
            (glass, 0.0, 5.0),
            (sprite, -0.0, -9.0),
            (glass, f32::MIN_POSITIVE, -9.0),
            (solid, 1.0, 0.0),
            (sprite, f32::INFINITY, 0.0),
        ];
        let mut nodes = Vec::from_iter(queues.into_iter().rev().map(|(shape, global_z, z)| {
            app.scene_mut().spawn().shape(shape).global_z(global_z).transform(at_z(z)).id()
        }));
        nodes.reverse();
        draws(&mut app, &nodes);
    }
}

#[test]
fn ties_go_by_tree_order_in_every_queue() {
    for mut app in every_mode() {
        let solid = cube(&mut app);
        let (sprite, glass) = (Shape::Sprite(square()), Shape::Mesh(solid.blend(Blend::Alpha)));
        let mut expected = Vec::new();
        for (shape, z) in [(sprite, -1.0), (Shape::Mesh(solid), 0.0), (glass, 0.0), (sprite, 0.0)] {
            let parent = app.scene_mut().spawn().shape(shape).global_z(z).id();
            let [last, first, behind, second] = [1, 0, -1, 0].map(|local| {
                let mut scene = app.scene_mut();
                scene.spawn_under(parent).unwrap().shape(shape).global_z(z).local_z(local).id()
            });
            expected.extend([behind, parent, first, second, last]);
        }
        for _ in 0..3 {
            app.scene_mut().camera_mut().position += Vec3::ONE;
            draws(&mut app, &expected);
        }
    }
}

#[test]
fn transparent_meshes_stay_far_to_near_as_they_and_the_camera_move() {
    for mut app in every_mode() {
        let glass = cube(&mut app).blend(Blend::Additive);
        *app.scene_mut().camera_mut() = Camera::perspective(1.0);
        app.scene_mut().camera_mut().position.z = 20.0;
        let [a, b, c] =
            [2.0, -2.0, 0.0].map(|z| app.scene_mut().spawn().mesh(glass).transform(at_z(z)).id());
        draws(&mut app, &[b, c, a]);
        app.scene_mut().edit(c).unwrap().transform(at_z(4.0));
        draws(&mut app, &[b, a, c]);
        app.scene_mut().camera_mut().position.z = -20.0;
        draws(&mut app, &[]);
        app.scene_mut().camera_mut().look_at(Vec3::ZERO, Vec3::Y);
        draws(&mut app, &[c, a, b]);
    }
}

#[test]
fn neighbours_of_one_material_share_a_draw_call_and_opaque_meshes_gather() {
    for mut app in every_mode() {
        let (solid, glow) = (cube(&mut app), square().blend(Blend::Additive));
        for sprite in [square(), square().color(Color::RED), glow, square()] {
            app.scene_mut().spawn().sprite(sprite);
        }
        for index in 0..10 {
            app.scene_mut().spawn().mesh(solid.unlit(index % 2 == 0));
        }
        for (batching, calls) in [(true, 5), (false, 14), (true, 5)] {
            app.scene_mut().camera_mut().batching = batching;
            run(&mut app, 1);
            assert_eq!(app.get::<Stats>().unwrap().draw_calls, calls);
        }
    }
}

#[test]
fn one_stray_instance_does_not_cull_its_batch() {
    for mut app in every_mode() {
        let node = app.scene_mut().spawn().sprite(square()).batch().id();
        let far = |power| Instance::at(Vec3::new(1.0, 0.7, 1.0) * 3f32.powi(power));
        let huge = Instance::at(Vec3::ZERO).scale(Vec3::MAX);
        for (stray, angle) in (10..80).map(far).chain([huge]).zip(0u8..) {
            let instances = [Instance::at(Vec3::ZERO), stray];
            app.scene_mut().fill_batch(node, 2, |index| instances[index]).unwrap();
            app.scene_mut().camera_mut().rotation = Quat::from_rotation_z(angle.into());
            draws(&mut app, &[node]);
        }
    }
}
