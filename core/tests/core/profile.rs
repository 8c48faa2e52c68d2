//! Timelines as a resource, and the tuner on planted times.

use std::time::Duration;

use frameweave::prelude::*;
use frameweave::profile::{Detail, Timeline, Tuner, Tuning};

const FRAME: Duration = Duration::from_millis(20);

/// Tunes with frames that claim to take `micros(workers, frame)`.
fn tune(counts: &[usize], micros: impl Fn(usize, u64) -> u64) -> Tuning {
    let (mut app, mut frames) = (App::new(), 0);
    app.set_workers(5).unwrap();
    let tuner = Tuner::new().workers(counts.iter().copied());
    let tuning = tuner.run_with(&mut app, |app| {
        frames += 1;
        Ok(Duration::from_micros(micros(app.workers()?, frames)))
    });
    assert_eq!((frames, app.workers().unwrap()), (tuner.total_frames(), 5));
    tuning.unwrap()
}

#[test]
fn the_tuner_takes_the_fewest_workers_within_five_percent_of_the_best() {
    for (on_three, recommended) in [(1050, 3), (1051, 4)] {
        let times = [4000, 4100, 2000, on_three, 1000, 0, 1200];
        let tuning = tune(&[6, 1, 2, 3, 4, 4], |workers, _| times[workers]);
        assert_eq!(tuning.recommended, recommended);
        assert!(tuning.trials.iter().map(|trial| trial.workers).eq([0, 1, 2, 3, 4, 6]));
        assert_eq!(tuning.reason.contains("5.0% behind 4 workers"), recommended == 3);
    }
}

#[test]
fn a_slow_spell_shows_in_the_spread_and_does_not_move_the_choice() {
    // The spell is as long as all the frames of one count.
    let slowness = |frame| if (30..120).contains(&frame) { 3 } else { 1 };
    let tuning = tune(&[1, 2, 3, 4], |workers, frame| [9, 9, 5, 6, 7][workers] * slowness(frame));
    assert_eq!((tuning.recommended, tuning.trials[2].spread()), (2, 2.0));
    assert!(tuning.reason.contains("Rounds differ by 200%"), "{tuning}");
}

#[test]
fn the_tuner_says_when_workers_do_not_help() {
    let tuning = tune(&[1, 2], |_, _| 100);
    assert_eq!(tuning.recommended, 1);
    assert!(tuning.reason.contains("Serial mode does as well"), "{tuning}");
}

#[test]
fn the_tuner_refuses_an_empty_sweep_and_an_app_that_has_ended() {
    let mut app = App::new();
    for tuner in [Tuner::new().workers([]), Tuner::new().workers([0]), Tuner::new().frames(0)] {
        assert!(matches!(tuner.run(&mut app, FRAME), Err(Error::OutOfRange { .. })));
    }
    app.get_mut::<Director>().unwrap().end();
    assert!(matches!(Tuner::new().run(&mut app, FRAME), Err(Error::TuningCutShort)));
}

#[test]
fn a_job_reads_the_timeline_of_the_frame_before() {
    let mut app = App::new();
    app.insert(Timeline::new(Detail::Chunks));
    app.insert(Vec::<[usize; 2]>::new());
    let wide = |workers: Workers| workers.for_each(0..30, 10, |_, _| {});
    app.add_job(Phase::FixedUpdate, "wide", wide).unwrap();
    let count = |timeline: Read<Timeline>, mut seen: Write<Vec<[usize; 2]>>| {
        let calls = timeline.calls().filter(|span| span.path == "FixedUpdate/wide");
        let chunks = timeline.chunks().filter(|span| span.path == "FixedUpdate/wide");
        seen.push([calls.count(), chunks.count()]);
    };
    app.add_job(Phase::Update, "count", count).unwrap();
    for steps in [2, 1, 1] {
        app.step(FRAME * steps).unwrap();
    }
    assert_eq!(*app.get::<Vec<[usize; 2]>>().unwrap(), [[0, 0], [2, 6], [1, 3]]);
}

#[cfg(feature = "gpu")]
#[test]
fn presenting_is_the_only_wait_and_is_never_on_the_critical_path() -> Result<()> {
    use frameweave::profile::SpanKind;

    for is_pipelined in [false, true] {
        let mut app = App::new();
        app.insert(Timeline::default());
        app.render_offscreen(Backend::Noop, UVec2::splat(64))?;
        app.set_pipelined(is_pipelined);
        app.step(FRAME)?;
        app.step(FRAME)?;
        let timeline = app.get::<Timeline>()?;
        assert!(timeline.calls().any(|span| span.kind == SpanKind::Wait));
        for span in timeline.calls() {
            let presents = span.path.ends_with("/present");
            assert_eq!(span.kind == SpanKind::Wait, presents, "{}", span.path);
            assert!(!(presents && span.is_critical));
        }
    }
    Ok(())
}
