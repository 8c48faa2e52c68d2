//! An app with an automatic worker count. The controller's choices are tested beside it.

use std::collections::{BTreeSet, HashSet};
use std::thread::{self, ThreadId};
use std::time::Duration;

use frameweave::prelude::*;

const FRAME: Duration = Duration::from_millis(15);
const POOL: usize = 6;

struct Drift;

impl Behaviour for Drift {
    fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.set_position(node.position() + Vec2::X);
        node.set_global_z(node.position().x % 7.0);
    }
}

fn level(scene: &mut Scene) {
    for x in 0..200 {
        let sprite = Sprite::solid(Color::RED, 1.0);
        scene.spawn().at(Vec2::splat(x as f32)).sprite(sprite).behaviour(Drift);
    }
}

/// Its state depends on `Workers::count`, and it fails in one frame.
fn game() -> Result<App> {
    let mut app = App::new();
    level(&mut app.scene_mut());
    // Makes small frames use the pool too.
    app.set_jitter(Some(Duration::ZERO));
    app.insert(HashSet::<ThreadId>::new());
    let job = |workers: Workers,
               time: Read<Time>,
               mut scene: Write<Scene>,
               mut threads: Write<HashSet<ThreadId>>| {
        scene.camera_mut().position.x += workers.count() as f32;
        threads.insert(thread::current().id());
        assert_ne!(time.frame(), 70);
    };
    app.add_job(Phase::Update, "job", job)?;
    Ok(app)
}

#[test]
fn the_count_moves_within_one_pool_and_no_result_does() -> Result<()> {
    let (mut auto, mut fixed, mut counts) = (game()?, game()?, BTreeSet::new());
    auto.set_auto_workers(Some(POOL))?;
    fixed.set_workers(POOL)?;
    for frame in 1..400 {
        for app in [&mut auto, &mut fixed] {
            match frame {
                100 => app.get_mut::<Director>()?.pause(),
                130 => app.get_mut::<Director>()?.resume(),
                160 => app.get_mut::<Director>()?.replace(level),
                200..220 => _ = app.run_fixed_steps(2)?,
                #[cfg(feature = "gpu")]
                250 => {
                    app.render_offscreen(Backend::Noop, UVec2::splat(64))?;
                    app.set_pipelined(true);
                }
                _ => {}
            }
            assert_eq!(app.step(FRAME).is_err(), frame == 70);
        }
        assert_eq!(
            (auto.state_hash(), auto.draw_order().len()),
            (fixed.state_hash(), fixed.draw_order().len())
        );
        assert_eq!(auto.workers()?, POOL);
        counts.extend(auto.auto_workers());
    }
    assert!(
        counts.len() > 1 && counts.iter().all(|count| (1..=POOL).contains(count)),
        "{counts:?}"
    );
    assert!(auto.get::<HashSet<ThreadId>>()?.len() <= POOL);
    Ok(())
}

#[test]
fn a_recording_made_on_a_fixed_count_replays_on_an_automatic_one() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut fixed, mut auto) = (folder.path().join("run.replay"), game()?, game()?);
    fixed.set_workers(POOL)?;
    fixed.record(&path, &())?;
    (0..60).try_for_each(|_| fixed.step(FRAME).map(drop))?;
    auto.set_auto_workers(Some(POOL))?;
    auto.replay(Recording::open(&path)?)?;
    while auto.step(FRAME)? == Status::Running {}
    Ok(())
}

#[test]
fn it_lasts_until_another_count_is_set() -> Result<()> {
    let mut app = App::new();
    app.set_auto_workers(Some(3))?;
    app.set_stack_size(2 << 20)?;
    frameweave::profile::Tuner::new().workers([1]).frames(1).run_with(&mut app, |_| Ok(FRAME))?;
    assert!(app.set_auto_workers(Some(0)).is_err());
    assert_eq!((app.workers()?, app.auto_workers()), (3, Some(3)));
    app.set_workers(3)?;
    assert_eq!(app.auto_workers(), None);
    app.set_auto_workers(None)?;
    app.set_serial();
    assert_eq!(app.auto_workers(), None);
    Ok(())
}
