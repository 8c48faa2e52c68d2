//! One node that draws many sprites or meshes.

use frameweave::prelude::*;

use crate::apps::{app_on, run, square};
use crate::canvas::*;

fn at(x: f32) -> Instance {
    Instance::at(Vec3::X * x)
}

fn fill(app: &mut App, node: NodeId, instances: &[Instance]) {
    app.scene_mut().fill_batch(node, instances.len(), |index| instances[index]).unwrap();
}

#[test]
fn a_batch_of_sprites_follows_each_kind_of_edit() {
    let mut app = offscreen(2);
    let atlas = texture(&mut app, 2, &[WHITE, BLUE]);
    let sprite = Sprite::new(atlas, Vec2::splat(4.0)).region(UVec2::ZERO, UVec2::ONE);
    let [node, next] = [(); 2].map(|()| app.scene_mut().spawn().sprite(sprite).batch().id());
    shows(&mut app, &[(0, 0, BLACK)]);

    fill(&mut app, next, &[at(-20.0)]);
    let blue = at(20.0).region(UVec2::X, UVec2::ONE).scale(Vec3::splat(2.0));
    fill(&mut app, node, &[at(10.0), at(10.0).color(Color::RED), blue]);
    shows(&mut app, &[(0, 0, BLACK), (10, 0, RED), (23, 0, BLUE), (24, 0, BLACK), (-20, 0, WHITE)]);
    assert_eq!((app.draw_order(), draw_calls(&app)), (vec![node, next], 1));

    let turned = at(20.0).rotation(Quat::NAN);
    fill(&mut app, node, &[at(f32::NAN), at(10.0), turned, at(0.0).scale(Vec3::INFINITY)]);
    shows(&mut app, &[(0, 0, BLACK), (10, 0, WHITE), (20, 0, BLACK), (-20, 0, WHITE)]);
    fill(&mut app, node, &[at(0.0); 100]);
    shows(&mut app, &[(0, 0, WHITE), (10, 0, BLACK), (-20, 0, WHITE)]);

    for (y, visible, pixel) in [(500.0, true, BLACK), (10.0, false, BLACK), (10.0, true, GREEN)] {
        app.scene_mut().edit(node).unwrap().at(Vec2::Y * y).tint(Color::GREEN).visible(visible);
        shows(&mut app, &[(0, 0, BLACK), (0, 10, pixel)]);
    }
    app.scene_mut().despawn(node).unwrap();
    app.scene_mut().spawn().sprite(square().color(Color::RED));
    shows(&mut app, &[(0, 0, RED), (0, 10, BLACK), (-20, 0, WHITE)]);
    fill(&mut app, next, &[]);
    shows(&mut app, &[(0, 0, RED), (-20, 0, BLACK)]);
}

#[test]
fn a_job_of_any_phase_fills_a_batch_for_that_frame() {
    let mut app = offscreen(3);
    let node = app.scene_mut().spawn().sprite(Sprite::solid(Color::WHITE, 1.0)).batch().id();
    let count = SIDE.pow(2) as usize;
    for (phase, color) in [(Phase::FixedUpdate, Color::RED), (Phase::PostLateUpdate, Color::BLUE)] {
        // Three layers, each of an instance for each pixel.
        let instance = move |index: usize| {
            let pixel = UVec2::new(index as u32 % SIDE, index as u32 / SIDE % SIDE).as_vec2();
            let color = if index < 2 * count { Color::GREEN } else { color };
            Instance::at((pixel - 31.5).extend(0.0)).color(color)
        };
        let job = move |mut batches: Batches| batches.fill(node, 3 * count, instance);
        app.add_job(phase, "fill", job).unwrap();
        assert_eq!(picture(&mut app).bytes(), color.to_srgb8().repeat(count));
        assert_eq!(draw_calls(&app), 1);
    }
}

#[test]
fn each_mesh_of_a_batch_has_its_own_depth_and_handedness() {
    let mut app = offscreen(2);
    let card = Mesh::new(geometry(&mut app, Geometry::square())).unlit(true);
    let node =
        app.scene_mut().spawn().mesh(card).transform(placed(0.0, 0.0, 0.0, 4.0)).batch().id();
    let layer = |z: f32, color| Instance::at(Vec3::Z * z).color(color);
    let mirrored = at(3.0).scale(Vec3::new(-1.0, 1.0, 1.0));
    let broken = at(-3.0).scale(Vec3::new(1.0, 1.0, f32::NAN));
    fill(&mut app, node, &[layer(1.0, Color::RED), layer(0.0, Color::GREEN), mirrored, broken]);
    shows(&mut app, &[(0, 0, RED), (12, 0, WHITE), (-12, 0, BLACK)]);

    let (red, green) = (Color::RED.with_alpha(0.5), Color::GREEN.with_alpha(0.5));
    for (z, light) in [(1.0, [0.5, 0.25, 0.0]), (-1.0, [0.25, 0.5, 0.0])] {
        fill(&mut app, node, &[layer(z, red), layer(0.0, green)]);
        shows(&mut app, &[(0, 0, lit(light))]);
    }
}

#[test]
fn a_refused_fill_says_why_and_changes_nothing() {
    let mut app = app_on(0);
    let [batch, plain, gone] = [(); 3].map(|()| app.scene_mut().spawn().sprite(square()).id());
    app.scene_mut().edit(batch).unwrap().batch();
    app.scene_mut().despawn(gone).unwrap();
    fill(&mut app, batch, &[at(0.0); 3]);
    let mut refusal = |node, count| app.scene_mut().fill_batch(node, count, |_| at(0.0));
    assert!(matches!(refusal(plain, 1), Err(Error::NotABatch { .. })));
    assert!(matches!(refusal(gone, 1), Err(Error::StaleNode { .. })));
    assert!(matches!(refusal(batch, usize::MAX), Err(Error::TooManyInstances { .. })));
    run(&mut app, 1);
    assert_eq!(app.get::<Stats>().unwrap().visible, 4);
}
