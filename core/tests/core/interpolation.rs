//! Where interpolated nodes are drawn when they jump, and a camera that follows one.

use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{STEP, app_on, run, square};

struct Walk(f32);

impl Behaviour for Walk {
    fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.set_position(node.position() + Vec2::X * self.0);
    }
}

fn drawn(app: &App, node: NodeId) -> Affine3A {
    app.scene().drawn_world(node).unwrap()
}

/// Calls `change` in the next fixed step, and returns where `node` is drawn in each quarter of it.
fn quarters_after(
    app: &mut App,
    node: NodeId,
    change: impl Fn(&mut Scene) -> Result<()> + Send + 'static,
) -> Result<Vec<Affine3A>> {
    app.add_job(Phase::FixedUpdate, "change", move |mut scene: Write<Scene>| change(&mut scene))?;
    let deltas = [STEP, STEP / 4, STEP / 4, STEP / 4];
    deltas.into_iter().map(|delta| app.step(delta).map(|_| drawn(app, node))).collect()
}

#[test]
fn a_node_that_keeps_its_place_under_a_new_parent_is_drawn_there() -> Result<()> {
    let mut app = app_on(0);
    let parent = app.scene_mut().spawn().at(Vec2::X * 300.0).id();
    let node = app.scene_mut().spawn().sprite(square()).interpolated(true).id();
    run(&mut app, 2);
    let drawn =
        quarters_after(&mut app, node, move |it| it.set_parent_in_place(node, Some(parent)))?;
    assert_eq!(drawn, [Affine3A::IDENTITY; 4]);
    Ok(())
}

#[test]
fn a_mirrored_node_turns_at_once_and_keeps_moving_smoothly() -> Result<()> {
    let mut app = app_on(0);
    let node = app.scene_mut().spawn().sprite(square()).interpolated(true).id();
    run(&mut app, 2);
    let turned = Transform {
        translation: Vec3::X * 8.0,
        scale: Vec3::new(-1.0, 1.0, 1.0),
        ..Transform::IDENTITY
    };
    let drawn =
        quarters_after(&mut app, node, move |it| it.edit(node).map(|it| _ = it.transform(turned)))?;
    let seen = Vec::from_iter(drawn.iter().map(|at| (at.translation.x, at.x_axis.x)));
    assert_eq!(seen, [0.0, 2.0, 4.0, 6.0].map(|x| (x, -1.0)));
    Ok(())
}

#[test]
fn a_new_node_is_not_blended_from_the_last_node_of_its_slot() -> Result<()> {
    let mut app = app_on(0);
    let old = app.scene_mut().spawn().at(Vec2::X * 300.0).interpolated(true).id();
    run(&mut app, 2);
    app.scene_mut().despawn(old)?;
    let new = app.scene_mut().spawn().at(Vec2::X * 7.0).interpolated(true).id();
    assert_eq!(drawn(&app, new), app.scene().world(new)?);
    app.step(STEP / 2)?;
    assert_eq!(drawn(&app, new).translation.x, 7.0);
    Ok(())
}

#[test]
fn the_first_interpolated_node_does_not_move_the_others_before_the_next_update() -> Result<()> {
    let mut app = app_on(0);
    let far = app.scene_mut().spawn().sprite(square()).at(Vec2::X * 9000.0).id();
    app.add_job(Phase::PostLateUpdate, "late", |mut scene: Write<Scene>| {
        scene.spawn().interpolated(true);
    })?;
    run(&mut app, 1);
    assert_eq!((drawn(&app, far).translation.x, app.draw_order()), (9000.0, vec![]));
    Ok(())
}

#[test]
fn a_camera_on_the_drawn_place_glides_with_its_node() -> Result<()> {
    let mut app = app_on(2);
    let hero =
        app.scene_mut().spawn().sprite(square()).interpolated(true).behaviour(Walk(12.0)).id();
    app.add_job(Phase::PostLateUpdate, "follow", move |mut scene: Write<Scene>| -> Result<()> {
        scene.camera_mut().position.x = scene.drawn_world(hero)?.translation.x;
        Ok(())
    })?;
    for frame in 1..60 {
        app.step(Duration::from_secs(1) / 60)?;
        // It walks 600 units a second, and is drawn one step behind.
        let expected = (10.0 * frame as f32 - 12.0).max(0.0);
        assert!((app.scene().camera().position.x - expected).abs() < 0.01, "frame {frame}");
        assert_eq!(app.scene().camera().position.x, drawn(&app, hero).translation.x);
    }
    Ok(())
}
