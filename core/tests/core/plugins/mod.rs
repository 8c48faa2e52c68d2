//! Adding plugins, and those that come with the engine.

#[cfg(feature = "physics")]
mod physics;
#[cfg(feature = "sound")]
mod sound;
#[cfg(feature = "sound")]
mod sound_files;
mod tweens;

use frameweave::prelude::*;
use frameweave::{Plugin, Save, Scenes};

use crate::apps::{Log, direct, every_mode, run};

/// Asserts that `steps` steps end in one hash, however the app is run, and returns that hash.
fn has_one_future(build: impl Fn(App) -> App, steps: u64) -> u64 {
    let mut hashes = Vec::new();
    for app in every_mode() {
        let mut app = build(app);
        run(&mut app, steps as usize);
        hashes.push(("in frames of one step", app.step_hash()));
    }
    let mut app = build(App::new());
    app.check_rollback(3).unwrap();
    app.run_fixed_steps(steps).unwrap();
    hashes.push(("rolled back at each step", app.step_hash()));

    let (mut app, folder) = (build(App::new()), tempfile::tempdir().unwrap());
    for _ in 0..steps / 5 {
        app.save(folder.path().join("save"), &()).unwrap();
        app = build(App::new());
        app.load(&Save::open(folder.path().join("save")).unwrap()).unwrap();
        app.run_fixed_steps(5).unwrap();
    }
    hashes.push(("saved and loaded at every fifth", app.step_hash()));
    assert!(hashes.iter().all(|it| it.1 == hashes[0].1), "{hashes:x?}");
    hashes[0].1
}

/// Makes a request, and lets it take effect in a frame in which no time passes.
fn direct_at_once(app: &mut App, request: impl FnOnce(&mut Director)) {
    direct(app, request);
    app.step(std::time::Duration::ZERO).unwrap();
}

struct Ping;

/// Adds one of each thing, and then fails if it is told to. The graph cannot see that they share a
/// log, so each also writes a resource, which keeps them in the loop's order.
struct Engine(Log<&'static str>, bool);

impl Plugin for Engine {
    const NAME: &str = "engine";

    fn add_to(self, app: &mut App) -> Result<()> {
        let Self(log, fails) = self;
        app.insert(7_u32);
        app.register_resource::<u32>("fuel")?;
        let [job, timer, listener] = [(); 3].map(|()| log.clone());
        app.add_job(Phase::Update, "run", move |_: Write<u32>| job.push("job"))?;
        app.add_timer(Timer::after_steps(1), move |_: Write<u32>| timer.push("timer"))?;
        app.listen(0, move |_: &Event<Ping>, _: Write<u32>| listener.push("listener"))?;
        if fails { app.get::<i64>().map(drop) } else { Ok(()) }
    }
}

struct Wheels;

impl Plugin for Wheels {
    const NAME: &str = "wheels";
    const NEEDS: &[&str] = &["engine"];

    fn add_to(self, app: &mut App) -> Result<()> {
        app.add_job(Phase::Update, "roll", || {})
    }
}

#[test]
fn a_plugins_jobs_stand_where_it_was_added_and_leave_as_a_unit() {
    let mut app = App::new();
    app.add_job(Phase::Update, "before", || {}).unwrap();
    app.add_plugin(Engine(Log::new(), false)).unwrap();
    app.add_plugin(Wheels).unwrap();
    app.add_job(Phase::Update, "after", || {}).unwrap();
    let mut main_loop = app.get_mut::<Loop>().unwrap();
    let jobs = |main_loop: &Loop| {
        let paths = main_loop.paths().skip_while(|path| path != "Update/before");
        paths.take_while(|path| path != "Update/timers").collect::<Vec<_>>().join(" ")
    };
    assert_eq!(jobs(&main_loop), "Update/before Update/run Update/roll Update/after");
    main_loop.remove_unit(Engine::NAME).unwrap();
    assert_eq!(jobs(&main_loop), "Update/before Update/roll Update/after");
}

#[test]
fn a_plugin_is_refused_twice_and_without_what_it_needs() {
    let mut app = App::new();
    assert_eq!(
        app.add_plugin(Wheels).unwrap_err().to_string(),
        r#"cannot add the plugin "wheels": it needs the plugin "engine"; add that first"#
    );
    app.get_mut::<Loop>().unwrap().add_unit("engine", |_| Ok(())).unwrap();
    app.add_plugin(Wheels).unwrap();
    assert!(app.add_plugin(Wheels).unwrap_err().to_string().ends_with("has been added already"));
}

#[test]
fn a_plugin_that_fails_leaves_nothing_running_and_can_be_added_again() {
    for mut app in every_mode() {
        let log = Log::new();
        let error = app.add_plugin(Engine(log.clone(), true)).unwrap_err().to_string();
        assert!(error.contains(r#""engine": there is no resource `i64`"#), "{error}");
        app.scene_mut().send(Ping);
        run(&mut app, 2);
        assert!(log.take().is_empty() && app.get::<u32>().is_err());

        app.add_plugin(Engine(log.clone(), false)).unwrap();
        app.scene_mut().send(Ping);
        run(&mut app, 2);
        // The timer fires in the first frame's fixed step, which comes before `Update`.
        assert_eq!(log.take(), ["listener", "timer", "job", "job"]);
    }
}

#[test]
fn scenes_tells_which_are_on_top_covered_and_ended() {
    let (mut app, log, mut seen) = (App::new(), Log::new(), Vec::new());
    let noted = log.clone();
    let note = move |scenes: Scenes| {
        if !seen.contains(&scenes.top()) {
            seen.push(scenes.top());
        }
        let mark = |&id| {
            if id == scenes.top() {
                'T'
            } else if scenes.contains(id) {
                'c'
            } else {
                '-'
            }
        };
        noted.push(String::from_iter(seen.iter().map(mark)));
    };
    app.add_job(Phase::PostLateUpdate, "note", note).unwrap();
    let requests: [fn(&mut Director); 4] =
        [|_| {}, |it| it.push(|_| {}), |it| it.replace(|_| {}), Director::pop];
    for request in requests {
        direct_at_once(&mut app, request);
    }
    assert_eq!(log.take(), ["T", "cT", "c-T", "T--"]);
}
