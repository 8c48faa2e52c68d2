//! Bench and tune for a user's own app, from a closure or a recording.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use frameweave::prelude::*;
use frameweave::profile::{Bench, Benchmark};
use serde_json::Value;

const FRAME: Duration = Duration::from_millis(20);

/// Spawns a node in each fixed step, and another in each frame in which space is held.
fn game() -> Result<App> {
    let mut app = App::new();
    app.add_job(Phase::FixedUpdate, "grow", |commands: Commands| commands.spawn(|node| node))?;
    app.add_job(Phase::Update, "fire", |input: Read<Input>, commands: Commands| {
        if input.held(Key::Space) {
            commands.spawn(|node| node);
        }
    })?;
    Ok(app)
}

fn quick<'a>() -> Bench<'a> {
    Bench::new("game").workers([2]).frames(3).delta(FRAME)
}

fn table(benchmark: &Benchmark) -> Value {
    serde_json::from_str::<Value>(&benchmark.to_json()).unwrap()["samples"][0].take()
}

/// Records `frames` frames of play with a pause in them, and returns the app as they left it.
fn record(path: &std::path::Path, frames: u32) -> Result<App> {
    let mut app = game()?;
    app.record(path, &())?;
    for frame in 0..frames {
        app.send_input(InputEvent::Key { key: Key::Space, pressed: frame % 3 == 0 });
        match frame {
            12 => app.get_mut::<Director>()?.pause(),
            15 => app.get_mut::<Director>()?.resume(),
            _ => {}
        }
        app.step(FRAME * (frame % 4))?;
    }
    app.stop_recording();
    Ok(app)
}

#[test]
fn every_mode_runs_the_same_frames_of_a_fresh_app() -> Result<()> {
    let (counts, mut progress) = (Arc::new(Mutex::new(Vec::new())), Vec::new());
    let bench = quick().workers([3, 2]).on_progress(|done, total| progress.push((done, total)));
    let table = table(&bench.run(|| {
        let (mut app, counts) = (game()?, counts.clone());
        let note = move |workers: Workers| counts.lock().unwrap().push(workers.count());
        app.add_job(Phase::Update, "note", note)?;
        Ok(app)
    })?);

    let rounds = [vec![1], [1, 3, 2].repeat(5)].concat();
    assert_eq!(*counts.lock().unwrap(), Vec::from_iter(rounds.iter().flat_map(|&it| [it; 13])));
    assert!(progress.into_iter().eq((1..=16 * 13).map(|done| (done, 16 * 13))));
    let mut app = game()?;
    (0..13).try_for_each(|_| app.step(FRAME).map(drop))?;
    assert!(table["nodes"] == app.scene().len() && table["frames"] == 15, "{table}");
    for (row, workers) in table["runs"].as_array().unwrap().iter().zip([0, 3, 2]) {
        assert!(
            row["workers"] == workers && row["step_hash"] == format!("{:016x}", app.step_hash())
        );
    }
    Ok(())
}

#[test]
fn a_users_names_stay_text_in_the_json_and_the_plot() -> Result<()> {
    let name = "</text><b a=\"&\">\\\n世界";
    let benchmark = Bench::new(name).workers([1]).frames(1).run(game)?;
    assert_eq!(table(&benchmark)["sample"], name);
    let svg = benchmark.to_svg();
    assert!(svg.contains(">&lt;/text&gt;&lt;b a=\"&amp;\"&gt;\\ 世界</text>"), "{svg}");
    Ok(())
}

#[test]
fn benchmarks_collect_into_one_table_json_and_plot() -> Result<()> {
    let run = |name| Bench::new(name).workers([]).auto_workers(true).frames(1).run(game);
    let both: Benchmark = ["first", "second"].into_iter().map(run).collect::<Result<_>>()?;
    for text in [both.to_string(), both.to_json(), both.to_svg()] {
        assert!(text.find("first").unwrap() < text.find("second").unwrap(), "{text}");
    }
    assert!(table(&both)["runs"][1]["auto"] == true && both.to_string().contains("\nauto "));
    Ok(())
}

#[test]
fn a_recording_is_timed_to_its_end_however_short() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("play.replay");
    for (frames, timed) in [(1, 1), (20, 16), (60, 50)] {
        let played = record(&path, frames)?;
        let bench =
            || Ok::<_, Error>(Bench::new("play").workers([2]).replay(Recording::open(&path)?));
        let whole = table(&bench()?.run(game)?);
        assert_eq!(whole["frames"], 5 * timed);
        assert_eq!(whole["runs"][1]["step_hash"], format!("{:016x}", played.step_hash()));
        assert_eq!(table(&bench()?.frames(17).run(game)?)["frames"], 5 * timed.min(17));
    }
    Ok(())
}

#[test]
fn a_recording_of_another_app_is_refused_unless_it_is_unchecked() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("play.replay");
    record(&path, 20)?;
    let (open, other) = (|| Recording::open(&path), || Ok(App::new()));
    assert!(matches!(quick().replay(open()?).run(other), Err(Error::ReplayDiffers { .. })));
    assert!(matches!(quick().replay(open()?).tune(other), Err(Error::ReplayDiffers { .. })));
    quick().replay(open()?.unchecked()).run(other).map(drop)
}

#[test]
fn tuning_tries_each_count_once_in_rising_order() -> Result<()> {
    let last = RefCell::new((0, 1));
    let bench =
        quick().workers([3, 1, 3]).on_progress(|done, total| _ = last.replace((done, total)));
    let tuning = bench.tune(game)?;
    assert!(tuning.trials.iter().map(|trial| trial.workers).eq([0, 1, 3]));
    assert_eq!(last.into_inner(), (15 * 13, 15 * 13));
    let json = serde_json::to_value(&tuning).unwrap();
    assert!(json["recommended"] == tuning.recommended && json["trials"][2]["median_ms"].is_f64());
    Ok(())
}

#[test]
fn a_background_task_ends_in_the_same_frame_of_every_round() -> Result<()> {
    let with_tasks = || {
        let mut app = game()?;
        app.add_job(Phase::Update, "start", |mut tasks: Write<Tasks>| {
            let work = |_: &_| std::thread::sleep(Duration::from_micros(300));
            tasks.spawn(work, |(): (), commands: Commands| commands.spawn(|node| node)).unwrap();
        })?;
        Ok(app)
    };
    quick().run(with_tasks).map(drop)
}

#[test]
fn an_app_that_differs_by_worker_count_or_ends_or_fails_is_an_error() {
    let with = |job: fn(Workers, Write<Director>, Commands)| {
        let build = || {
            let mut app = App::new();
            app.add_job(Phase::Update, "job", job)?;
            Ok(app)
        };
        quick().run(build).unwrap_err().to_string()
    };
    let differs =
        with(|workers, _, commands| (0..workers.count()).for_each(|_| commands.spawn(|it| it)));
    assert!(differs.contains("`game` is not deterministic") && differs.contains("(2 workers)"));
    assert!(with(|_, mut director, _| director.end()).contains("must run throughout"));
    assert!(with(|_, _, _| panic!("planted")).contains("planted"));
}

#[test]
fn settings_out_of_range_are_refused_before_any_app_is_built() {
    for bench in [quick().workers([0]), quick().workers([usize::MAX]), quick().frames(0)] {
        assert!(matches!(bench.run(|| unreachable!()), Err(Error::OutOfRange { .. })));
    }
    assert!(matches!(quick().workers([]).tune(|| unreachable!()), Err(Error::OutOfRange { .. })));
}
