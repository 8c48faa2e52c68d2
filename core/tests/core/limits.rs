//! The bounds of `docs/limits.md` that no other topic's tests reach.

use std::fmt::Debug;
use std::fs::File;
use std::time::Duration;

use frameweave::MAX_WORKERS;
use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, run};

#[track_caller]
fn assert_refused<T: Debug, E: Debug + ToString>(result: Result<T, E>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn catching_up_ends_after_4096_steps() -> Result<()> {
    let (mut app, steps) = (app_on(0), Log::new());
    let log = steps.clone();
    app.add_job(Phase::FixedUpdate, "count", move || log.push(()))?;
    app.get_mut::<Time>()?.set_scale(1e6)?;
    app.step(Duration::MAX)?;
    assert_eq!((steps.take().len(), app.get::<Time>()?.elapsed()), (4096, 4096 * STEP));
    app.step(Duration::ZERO)?;
    assert_eq!(steps.take().len(), 0);
    Ok(())
}

#[test]
fn events_that_multiply_are_stopped_before_they_pile_up() -> Result<()> {
    let (mut app, heard) = (app_on(0), Log::new());
    let log = heard.clone();
    app.listen(0, move |_: &Event<u8>, mut scene: Write<Scene>| {
        log.push(());
        (0..1000).for_each(|_| scene.send(0_u8));
    })?;
    app.scene_mut().send(0_u8);
    assert_refused(app.step(STEP), "over 1000000 others");
    run(&mut app, 1);
    assert_eq!(heard.take().len(), 1001);
    Ok(())
}

#[test]
fn settings_just_past_their_range_are_refused() -> Result<()> {
    let mut app = app_on(0);
    assert_refused(app.set_workers(MAX_WORKERS + 1), "1025 workers");
    for rate in [0.0009, 1_000_001.0] {
        assert_refused(app.set_frame_limit(Some(rate)), "from 0.001 to 1000000");
        assert_refused(app.set_refresh_rate(Some(rate)), "from 0.001 to 1000000");
    }
    for step in [9e-6, 3601.0] {
        assert_refused(app.get_mut::<Time>()?.set_fixed_step(step), "from 0.00001 to 3600");
    }
    assert_refused(app.get_mut::<Time>()?.set_scale(1_000_001.0), "from 0 to 1000000");
    for scale in [0.06, 16.5] {
        assert_refused(Viewport::new(UVec2::ONE, scale), "from 0.0625 to 16");
    }
    assert_refused(app.get_mut::<WindowSettings>()?.set_size(UVec2::new(1, 8193)), "1 to 8192");
    run(&mut app, 1);
    assert_eq!((app.workers()?, app.get::<Time>()?.elapsed()), (0, STEP));
    Ok(())
}

#[test]
fn meshes_and_fonts_that_are_too_large_are_refused() -> Result<()> {
    let positions = vec![Vec3::ZERO; Geometry::MAX_VERTICES + 1];
    assert_refused(Geometry::new(positions, vec![0; 3]), "16777217 positions");
    let indices = vec![0; 3 * (Geometry::MAX_TRIANGLES + 1)];
    assert_refused(Geometry::new(vec![Vec3::ZERO], indices), "8388609 triangles");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.ttf");
    File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_refused(app_on(0).get_mut::<Fonts>()?.open(path), "268435457 bytes");
    Ok(())
}

#[test]
fn a_flood_of_input_is_cut_and_leaves_nothing_held() -> Result<()> {
    let mut app = app_on(0);
    let key = |pressed| InputEvent::Key { key: Key::A, pressed };
    app.send_input(key(true));
    for id in 0..40 {
        app.send_input(InputEvent::Touch { id, phase: PointerPhase::Pressed, position: Vec2::ONE });
    }
    (0..2000).for_each(|_| app.send_input(InputEvent::Wheel(Vec2::Y)));
    app.send_input(key(false));
    run(&mut app, 1);
    let input = app.get::<Input>()?;
    assert_eq!((input.touches().len(), input.wheel().y, input.held(Key::A)), (32, 2000.0, false));
    assert_eq!(input.events()[1024..], [key(false)]);
    Ok(())
}
