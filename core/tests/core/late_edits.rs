//! Edits that come between the last transform update and the visit.

use frameweave::prelude::*;

use crate::apps::{app_on, run, square};

#[test]
fn a_large_subtree_can_come_into_view_and_go_in_one_frame() -> Result<()> {
    let mut app = app_on(2);
    let stays = app.scene_mut().spawn().sprite(square()).id();
    let root = app.scene_mut().spawn().at(Vec2::X * 9000.0).id();
    for _ in 0..100_000 {
        app.scene_mut().spawn_under(root)?.sprite(square());
    }
    run(&mut app, 1);
    app.scene_mut().edit(root)?.at(Vec2::ZERO);
    app.add_job(Phase::PostLateUpdate, "despawn", move |mut scene: Write<Scene>| {
        scene.despawn(root).unwrap_or(());
    })?;
    for _ in 0..2 {
        run(&mut app, 1);
        assert_eq!(app.draw_order(), [stays]);
    }
    Ok(())
}

#[test]
fn a_label_can_replace_a_batch_of_transparent_meshes() -> Result<()> {
    let mut app = app_on(0);
    let cube = Mesh::new(app.get_mut::<Meshes>()?.add(Geometry::cube())).blend(Blend::Alpha);
    let node = app.scene_mut().spawn().mesh(cube).batch().id();
    app.scene_mut().fill_batch(node, 2, |_| Instance::at(Vec3::ZERO))?;
    run(&mut app, 1);
    let replace = Job::new("replace", move |mut scene: Write<Scene>| {
        scene.camera_mut().position.x += 1.0;
        scene.edit(node).map(|node| _ = node.draw_nothing().label(Label::new("ab")))
    });
    app.get_mut::<Loop>()?.insert(Place::Before("PostLateUpdate/labels"), replace)?;
    run(&mut app, 2);
    assert_eq!(app.get::<Stats>()?.visible, 2);
    Ok(())
}
