//! Models in a program of one's own.

use std::time::Duration;

use frameweave::model::{Model, ModelLoaded, Prefab};
use frameweave::prelude::*;

use super::file::File;

struct Loaded(Vec<Result<Prefab, String>>);

#[test]
fn models_load_in_the_background_in_order_and_play_beside_snapshots() {
    let (mut app, mut file) = (App::new(), File::square());
    file.animate("translation", "LINEAR", &[2., 0., 0., 10., 0., 0.]);
    app.mark_cosmetic::<ModelLoaded>();
    app.mark_cosmetic::<Result<Model>>();
    app.mark_cosmetic::<Loaded>();
    for path in [file.folder.path().join("absent.glb"), file.write("scene.glb", &file.glb())] {
        Model::load(&mut app.get_mut::<Tasks>().unwrap(), path).unwrap();
    }
    app.insert(Loaded(Vec::new()));
    let keep = |loaded: &Event<ModelLoaded>, mut all: Write<Loaded>| {
        all.0.push(loaded.result.as_ref().cloned().map_err(ToString::to_string));
    };
    app.listen(0, keep).unwrap();
    app.check_rollback(2).unwrap();
    while app.get::<Loaded>().unwrap().0.len() < 2 {
        app.step(Duration::ZERO).unwrap();
    }
    let [absent, prefab] = app.remove::<Loaded>().unwrap().0.try_into().unwrap();
    assert!(absent.unwrap_err().contains("absent.glb"));

    let root = app.scene_mut().spawn_cosmetic().id();
    prefab.unwrap().spawn_under(&mut app.scene_mut(), root).unwrap();
    (0..100).for_each(|_| _ = app.step(Duration::from_millis(20)).unwrap());
    let [square] = app.draw_order().try_into().unwrap();
    assert_eq!(app.scene().world(square).unwrap().translation.x, 6.0);
}
