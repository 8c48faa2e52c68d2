//! Tests of a full scene. They only use up its slots, since real nodes would need gigabytes.

use std::time::Duration;

use crate::id::NodeKind;
use crate::prelude::*;

#[test]
fn a_full_scene_refuses_nodes_until_one_goes() -> Result<()> {
    let mut app = App::new();
    app.set_serial();
    let parent = app.scene_mut().spawn().id();
    let child = app.scene_mut().spawn_under(parent)?.id();
    // These passes would read the columns of the used-up slots, which do not exist.
    for pass in ["transforms", "visit"] {
        app.get_mut::<Loop>()?.remove(&format!("PostLateUpdate/{pass}"))?;
    }
    let mut scene = app.scene_mut();
    while scene.slots.allocate(NodeKind::Simulated, Scene::MAX_NODES).is_some() {}
    assert!(matches!(scene.spawn_under(parent), Err(Error::TooManyNodes)));
    let refused = scene.spawn().id();
    assert!(!scene.contains(refused));
    drop(scene);

    let spawn_child = move |commands: Commands| commands.spawn_under(parent, |node| node);
    for _ in 0..2 {
        let error = app.step(Duration::ZERO).unwrap_err().to_string();
        assert!(error.contains("at most 16777216 nodes"), "{error}");
        app.remote().post(spawn_child);
    }
    app.scene_mut().despawn(child)?;
    app.step(Duration::ZERO)?;
    assert_eq!(app.scene().len(), Scene::MAX_NODES);
    Ok(())
}
