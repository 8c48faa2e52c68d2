//! Hashes that are the same on every platform. `scripts/cross` runs these on Windows and on ARM.
//!
//! A change here breaks each game between two releases, and each recording.

use frameweave::Save;
use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use crate::apps::{STEP, app_on, run};
use crate::snapshots::village;

#[derive(Clone, Serialize, Deserialize)]
struct Spin(Vec3);

impl Behaviour for Spin {
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let angles = self.0 * frame.time().delta();
        node.rotate_x(angles.x);
        node.rotate_y(angles.y);
        node.rotate_z(angles.z);
    }
}

/// Eight trees of five levels, seen in perspective, in which every node spins about all three axes.
fn forest(workers: usize) -> App {
    let (mut app, random) = (app_on(workers), &mut Random::new(1, 0));
    app.register_behaviour::<Spin>("spin").unwrap();
    let cube = app.get_mut::<Meshes>().unwrap().add(Geometry::cube());
    let mut scene = app.scene_mut();
    *scene.camera_mut() = Camera::perspective(1.0);
    scene.camera_mut().position = Vec3::Z * 20.0;
    let mut nodes = Vec::new();
    for index in 0..8 * 121_usize {
        let mut vector = || Vec3::from([(); 3].map(|()| random.range(-3.0..3.0)));
        let place =
            Transform { translation: vector(), scale: Vec3::splat(0.8), ..Transform::IDENTITY };
        let node =
            scene.spawn().transform(place).mesh(Mesh::new(cube)).interpolated(index % 2 == 0);
        let node = node.behaviour(Spin(vector())).id();
        scene.set_parent(node, index.checked_sub(8).map(|child| nodes[child / 3])).unwrap();
        nodes.push(node);
    }
    drop(scene);
    app
}

fn hashes(app: &mut App) -> String {
    format!("{:016x} {:016x}", app.step_hash(), app.state_hash())
}

#[test]
fn a_forest_of_spinning_nodes_has_its_pinned_hashes() {
    for mut app in [forest(0), forest(3)] {
        (0..600).for_each(|_| _ = app.step(STEP * 5 / 6).unwrap());
        assert_eq!(hashes(&mut app), "c5de368b4c19f699 774ac41923d0beef");
    }
}

#[test]
fn a_random_game_has_its_pinned_step_hash() {
    let mut app = village::found(app_on(2), 7);
    app.run_fixed_steps(500).unwrap();
    assert_eq!(format!("{:016x}", app.step_hash()), "3be1221f35a6452f");
}

/// Each platform writes these very bytes, so each reads what the others have written.
#[test]
fn the_forests_save_and_recording_have_their_pinned_bytes_and_lead_to_the_same_hash() {
    let folder = tempfile::tempdir().unwrap();
    let (save, recording) = (folder.path().join("save"), folder.path().join("recording"));
    let mut app = forest(0);
    app.record(&recording, &()).unwrap();
    run(&mut app, 20);
    app.save(&save, &()).unwrap();
    run(&mut app, 20);
    app.stop_recording();
    let checksum = |path| xxhash_rust::xxh3::xxh3_64(&std::fs::read(path).unwrap());
    assert_eq!(
        format!("{:016x} {:016x}", checksum(&save), checksum(&recording)),
        "b78b4694663c8f63 339aa29523beeabe"
    );

    let (mut loaded, mut replayed) = (forest(2), forest(2));
    loaded.load(&Save::open(save).unwrap()).unwrap();
    replayed.replay(Recording::open(recording).unwrap()).unwrap();
    run(&mut loaded, 20);
    run(&mut replayed, 40);
    assert_eq!([loaded.step_hash(), replayed.step_hash()], [app.step_hash(); 2]);
}
