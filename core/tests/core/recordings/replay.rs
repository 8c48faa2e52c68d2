//! What a replay gives its frames, and what it says when they differ.

use super::*;
use crate::apps::{Log, STEP, run, square};

#[test]
fn a_replay_has_the_recorded_hashes_on_any_number_of_workers() -> Result<()> {
    let (_folder, path) = scratch();
    let hashes = record_session(&path)?;
    for workers in [0, 1, 8] {
        let recording = Recording::open(&path)?;
        assert_eq!(recording.metadata::<(String, u32)>()?, ("ledger".into(), 7));
        assert_eq!(replay_in(&mut ledger_app(workers)?, recording)?, hashes);
    }
    Ok(())
}

#[test]
fn a_file_of_version_1_still_replays() -> Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/core/recordings/version-1.replay");
    let mut app = ledger_app(2)?;
    assert_eq!(replay_in(&mut app, Recording::open(path)?)?.len(), 12);
    let ledger = &app.get::<Ledger>()?.0;
    assert!(ledger.contains(&77) && ledger.contains(&-5), "the task and the edit arrived");
    Ok(())
}

#[test]
fn a_replay_ignores_live_input_edits_viewports_and_pauses() -> Result<()> {
    let (_folder, path) = scratch();
    let hashes = record_session(&path)?;
    let mut app = ledger_app(0)?;
    app.replay(Recording::open(&path)?)?;
    for hash in hashes {
        app.send_input(InputEvent::Text('x'));
        app.remote().send_edit(Deposit { amount: 1, note: String::new() })?;
        app.set_viewport(Viewport::new(UVec2::ONE, 1.0)?)?;
        app.get_mut::<Director>()?.pause();
        app.tick()?;
        assert_eq!((app.state_hash(), app.recorded_hash()), (hash, Some(hash)));
    }
    assert_eq!(app.tick()?, Status::Ended);
    Ok(())
}

#[test]
fn a_replay_culls_by_the_recorded_viewport() -> Result<()> {
    let build = || {
        let mut app = app_on(0);
        app.scene_mut().spawn().sprite(square()).at(Vec2::new(500.0, 0.0));
        app
    };
    let ((_folder, path), mut app) = (scratch(), build());
    app.record(&path, &())?;
    run(&mut app, 1);
    app.set_viewport(Viewport::new(UVec2::splat(100), 1.0)?)?;
    run(&mut app, 1);

    let mut app = build();
    app.replay(Recording::open(&path)?)?;
    for visible in [1, 0] {
        run(&mut app, 1);
        assert_eq!(app.get::<Stats>()?.visible, visible);
    }
    Ok(())
}

#[test]
fn a_replay_names_the_first_frame_that_differs_and_can_go_on() -> Result<()> {
    let (_folder, path) = scratch();
    let hashes = record_session(&path)?;
    let mut app = ledger_app(4)?;
    app.add_job(Phase::Update, "fault", |time: Read<Time>, mut ledger: Write<Ledger>| {
        ledger.0.extend((time.frame() >= 3).then_some(0));
    })?;
    let error = replay_in(&mut app, Recording::open(&path)?).unwrap_err();
    assert!(
        matches!(error, Error::ReplayDiffers { frame: 3, recorded, .. } if recorded == hashes[2])
    );
    run(&mut app, FRAMES as usize - 3);
    assert_eq!(app.step(STEP)?, Status::Ended);
    Ok(())
}

#[test]
fn a_replay_fails_if_the_app_ends_early_or_lacks_an_edit() -> Result<()> {
    let ((_folder, path), mut app) = (scratch(), app_on(0));
    app.add_edit("number", |_: u32| {})?;
    app.record(&path, &())?;
    run(&mut app, 1);
    app.remote().send_edit(1_u32)?;
    run(&mut app, 1);

    let lacking = replay_in(&mut app_on(0), Recording::open(&path)?);
    assert_fails_with(lacking, "in frame 2, there is an edit \"number\"");
    let mut app = app_on(0);
    app.add_job(Phase::Update, "quit", |mut director: Write<Director>| director.end())?;
    assert_fails_with(replay_in(&mut app, Recording::open(&path)?), "in frame 1, the app ended");
    Ok(())
}

#[test]
fn a_closure_that_a_job_posts_keeps_its_place_among_the_edits() -> Result<()> {
    let log = Log::new();
    let build = || {
        let (mut app, edits, closures) = (app_on(0), log.clone(), log.clone());
        app.add_edit("number", move |number: u32| edits.push(number))?;
        app.add_job(Phase::Update, "post", move |remote: Read<Remote>| {
            let log = closures.clone();
            remote.send_edit(1_u32)?;
            remote.post(move || log.push(2));
            remote.send_edit(3_u32)
        })?;
        Ok::<_, Error>(app)
    };
    let ((_folder, path), mut app) = (scratch(), build()?);
    app.record(&path, &())?;
    run(&mut app, 2);
    replay_in(&mut build()?, Recording::open(&path)?)?;
    assert_eq!(log.take(), [1, 2, 3, 1, 2, 3]);
    Ok(())
}

#[test]
fn an_older_file_stays_until_a_frame_has_been_recorded() -> Result<()> {
    let ((_folder, path), mut app) = (scratch(), ledger_app(0)?);
    let old = "old".repeat(1000);
    std::fs::write(&path, &old).unwrap();
    app.record(&path, &())?;
    app.send_input(InputEvent::FocusLost);
    app.stop_recording();
    app.record(&path, &())?;
    assert_eq!(std::fs::read_to_string(&path).unwrap(), old);
    for frames in 1..3 {
        run(&mut app, 1);
        assert_eq!(Recording::open(&path)?.frames(), frames);
    }
    Ok(())
}

#[test]
fn each_frame_is_in_the_file_as_soon_as_it_ends() -> Result<()> {
    let ((_folder, path), mut app) = (scratch(), ledger_app(0)?);
    app.record(&path, &())?;
    for frames in 0..3 {
        assert_eq!(Recording::open(&path)?.frames(), frames);
        run(&mut app, 1);
    }
    assert_fails_with(app.record(&path, &()), "is recording or replaying");
    app.run_fixed_steps(1)?;
    app.stop_recording();
    run(&mut app, 1);
    assert_eq!(Recording::open(&path)?.frames(), 4);
    assert_fails_with(app.record(path.join("under a file"), &()), "cannot record to");
    Ok(())
}

#[cfg(feature = "gpu")]
#[test]
fn an_offscreen_target_takes_the_recorded_size() -> Result<()> {
    let (_folder, path) = scratch();
    record_session(&path)?;
    let mut app = ledger_app(0)?;
    app.render_offscreen(Backend::Auto, UVec2::splat(32))?;
    app.replay(Recording::open(&path)?)?;
    run(&mut app, 4);
    assert_eq!(app.screenshot()?.size(), UVec2::new(640, 480));
    Ok(())
}
