//! A recording of each version of the format, made by the release that wrote that version.

use std::hash::Hash;
use std::path::PathBuf;

use frameweave::prelude::*;

use super::{assert_fails_with, replay_in};

const FRAMES: usize = 20;

#[derive(Hash)]
struct Score(u32);

#[derive(Hash)]
struct Step(u8);

impl Behaviour for Step {
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0 += 1;
        let pace = if frame.input().held(Key::D) { 9.0 } else { 2.5 };
        node.set_position(node.position() + Vec2::X * pace);
        node.rotate_z(0.1);
        if self.0 == 12 {
            frame.commands().despawn(node.id());
        }
    }
}

/// Has something of all that either version's hash covers. The recordings hold down D from their
/// fourth frame on. From frame `strays_at` on, it scores differently.
fn parade(strays_at: u64) -> Result<App> {
    let mut app = App::new();
    app.insert(Score(0));
    app.hash_resource(Score::hash);
    app.hash_behaviour(Step::hash);
    app.add_job(Phase::Update, "score", move |time: Read<Time>, mut score: Write<Score>| {
        score.0 += if time.frame() < strays_at { 1 } else { 2 };
    })?;
    let cube = app.get_mut::<Meshes>()?.add(Geometry::cube());
    let mut scene = app.scene_mut();
    for index in 0..70_u8 {
        let at = Vec2::new(f32::from(index) * 10.0, 0.0);
        let sprite = Sprite::solid(Color::RED, 8.0);
        let node = scene.spawn().sprite(sprite).at(at).behaviour(Step(index % 9)).id();
        scene.spawn_under(node)?.mesh(Mesh::new(cube)).at(Vec2::Y).tint(Color::GREEN);
    }
    scene.spawn().label(Label::new("Parade")).global_z(-1.0);
    let batch = scene.spawn().sprite(Sprite::solid(Color::BLUE, 2.0)).batch().id();
    scene.fill_batch(batch, 5, |index| Instance::at(Vec3::Y * index as f32))?;
    drop(scene);
    Ok(app)
}

fn fixture(version: u32) -> Result<Recording> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/core/recordings");
    Recording::open(folder.join(format!("parade-version-{version}.replay")))
}

#[test]
fn each_version_replays_to_its_own_kind_of_hash() -> Result<()> {
    for version in [1, 2] {
        let mut app = parade(u64::MAX)?;
        app.set_workers(3)?;
        assert_eq!(replay_in(&mut app, fixture(version)?)?.len(), FRAMES);
    }
    Ok(())
}

#[test]
fn a_run_that_has_changed_names_its_first_frame_or_plays_through_unchecked() -> Result<()> {
    for version in [1, 2] {
        assert_fails_with(replay_in(&mut parade(7)?, fixture(version)?), "differs at frame 7:");

        let mut app = parade(7)?;
        assert_eq!(replay_in(&mut app, fixture(version)?.unchecked())?.len(), FRAMES);
        assert_eq!(app.recorded_hash(), None);
        assert_eq!(app.get::<Score>()?.0, 6 + 2 * 14);
    }
    Ok(())
}

#[test]
fn an_unchecked_replay_skips_a_task_that_this_run_never_spawned() -> Result<()> {
    let (_folder, path) = super::scratch();
    let frames = super::record_session(&path)?.len();
    let mut app = super::ledger_app(0)?;
    app.get_mut::<Loop>()?.remove("EarlyUpdate/note input")?;
    assert_eq!(replay_in(&mut app, Recording::open(&path)?.unchecked())?.len(), frames);
    Ok(())
}
