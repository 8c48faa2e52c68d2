//! Reading and editing the loop, and its conditions.

use frameweave::Entry;
use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, on_update, run, square};

/// Letters in the order in which their jobs ran.
struct Trace(String);

fn note(name: &'static str) -> Job {
    Job::new(name, move |mut trace: Write<Trace>| trace.0.push_str(name))
}

fn apps() -> impl Iterator<Item = App> {
    every_mode().map(|mut app| {
        app.insert(Trace(String::new()));
        app
    })
}

fn edit<T>(app: &mut App, change: impl FnOnce(&mut Loop) -> Result<T>) -> T {
    change(&mut app.get_mut::<Loop>().unwrap()).unwrap()
}

fn trace(app: &mut App) -> String {
    run(app, 1);
    std::mem::take(&mut app.get_mut::<Trace>().unwrap().0)
}

#[test]
fn entries_are_inserted_nested_disabled_replaced_and_moved() {
    for mut app in apps() {
        edit(&mut app, |l| {
            l.add(Phase::Update, Group::new("g").with(note("c")))?;
            l.insert(Place::Before("Update/g/c"), note("b"))?;
            l.insert(Place::After("Update/g/c"), note("d"))?;
            l.insert(Place::Start("Update/g"), note("a"))?;
            let deep = (0..8).fold(note("e").into(), |e: Entry, _| Group::new("n").with(e).into());
            l.insert(Place::End("Update/g"), deep)
        });
        assert!(app.get::<Loop>().unwrap().contains("Update/g/n/n/n/n/n/n/n/n/e"));
        assert_eq!(trace(&mut app), "abcde");
        edit(&mut app, |l| l.set_enabled("Update/g/n", false));
        let old = edit(&mut app, |l| l.replace("Update/g/b", note("x")));
        edit(&mut app, |l| l.remove("Update/g/c"));
        assert_eq!(trace(&mut app), "axd");
        edit(&mut app, |l| l.set_enabled("Update/g/n", true).and(l.add(Phase::PreUpdate, old)));
        assert_eq!(trace(&mut app), "baxde");
    }
}

#[test]
fn the_default_loop_prints_every_entry_in_order() {
    let default = Loop::default();
    let phases = default.paths().filter(|path| !path.contains('/')).collect::<Vec<_>>().join(" ");
    assert_eq!(
        phases,
        "Initialization EarlyUpdate FixedUpdate PreUpdate Update PreLateUpdate PostLateUpdate"
    );
    let text = default.to_string();
    assert_eq!(text.lines().count(), default.paths().count());
    for (line, path) in text.lines().zip(default.paths()) {
        assert!(line.contains(path.rsplit('/').next().unwrap()), "{line} is not {path}");
    }
}

#[test]
fn two_jobs_edits_read_back_at_once_and_run_from_the_next_frame() {
    for mut app in apps() {
        for name in ["a", "b"] {
            let library = move |mut l: Write<Loop>| {
                l.add(Phase::Update, note(name)).unwrap();
                assert!(l.contains("Update/a"));
                l.remove(&format!("EarlyUpdate/{name}")).unwrap();
            };
            app.add_job(Phase::EarlyUpdate, name, library).unwrap();
        }
        assert_eq!([(); 3].map(|()| trace(&mut app)), ["", "ab", "ab"]);
    }
}

#[test]
fn a_unit_comes_and_goes_as_one() {
    for mut app in apps() {
        edit(&mut app, |l| {
            l.add_unit("lib", |l| {
                l.add(Phase::PreUpdate, note("a").run_always())?;
                l.add(Phase::Update, note("b").after("PreUpdate/a"))
            })?;
            assert!(l.add_unit("lib", |_| Ok(())).is_err());
            let twice = |l: &mut Loop| (0..2).try_for_each(|_| l.add(Phase::Update, note("x")));
            assert!(l.add_unit("bad", twice).is_err());
            l.add(Phase::Update, note("c"))
        });
        assert_eq!(trace(&mut app), "abc");
        edit(&mut app, |l| l.remove_unit("lib"));
        assert_eq!(trace(&mut app), "c");
    }
}

#[test]
fn setting_a_loop_reports_the_dropped_jobs_and_keeps_behaviours() {
    for mut app in apps() {
        let calls = Log::new();
        let log = calls.clone();
        app.scene_mut().spawn().behaviour(on_update(move |_, _| log.push(())));
        edit(&mut app, |l| l.add(Phase::Update, Group::new("g").with(note("a"))));
        assert_eq!(trace(&mut app), "a");
        let saved = app.get::<Loop>().unwrap().clone();
        assert_eq!(edit(&mut app, |l| l.set(Loop::default())), ["Update/g/a"]);
        assert_eq!(trace(&mut app), "");
        assert!(edit(&mut app, |l| l.set(saved)).is_empty());
        assert_eq!((trace(&mut app).as_str(), calls.take().len()), ("a", 3));
    }
}

#[test]
fn a_scenes_jobs_outlast_a_new_loop_and_a_refused_neighbour() {
    for mut app in apps() {
        app.scene_mut().add_job(Phase::Update, note("a"));
        assert_eq!(trace(&mut app), "a");
        edit(&mut app, |l| l.set(Loop::default()));
        for name in ["a", "b", "a", "c"] {
            app.scene_mut().add_job(Phase::Update, note(name));
        }
        assert!(app.step(STEP).unwrap_err().to_string().contains("/a` is already taken"));
        assert_eq!(trace(&mut app), "abc");
    }
}

#[test]
fn a_refused_edit_names_its_cause_and_changes_nothing() {
    struct Absent;
    let needy = || Job::new("needy", |_: Read<Absent>| {});
    for mut app in apps() {
        edit(&mut app, |l| {
            l.add(Phase::Update, note("a"))?;
            let (before, mut other) = (l.to_string(), Loop::default());
            other.add(Phase::Update, needy())?;
            for (error, name) in [
                (l.add(Phase::Update, note("a")).err(), "Update/a"),
                (l.insert(Place::After("Update/no"), note("b")).err(), "Update/no"),
                (l.remove("Update/no").err(), "Update/no"),
                (l.set_enabled("Update/no", false).err(), "Update/no"),
                (l.set_enabled("", false).err(), "cannot do without"),
                (l.remove_unit("nothing").err(), "nothing"),
                (l.replace("Update/a", needy()).err(), "Absent"),
                (l.set(other).err(), "Absent"),
                (l.add(Phase::PreUpdate, note("b").after("Update/a")).err(), "cycle: `Update/a`"),
            ] {
                let error = error.expect(name).to_string();
                assert!(error.contains(name), "{error}");
            }
            assert_eq!(l.to_string(), before);
            Ok(())
        });
        assert_eq!(trace(&mut app), "a");
    }
}

#[test]
fn removing_any_built_in_is_harmless_or_refused() {
    let mut refused = Vec::new();
    for path in Loop::default().paths() {
        for mut app in every_mode() {
            if let Err(error) = app.get_mut::<Loop>().unwrap().remove(&path) {
                assert!(matches!(error, Error::EssentialJob { .. }), "{error}");
                refused.push(path.clone());
            }
            app.scene_mut().spawn().sprite(square()).behaviour(on_update(|node, frame| {
                frame.commands().spawn(|new| new.sprite(square()).interpolated(true));
                frame.commands().despawn(node.id());
            }));
            for frame in 0..5 {
                app.step(STEP).unwrap_or_else(|error| panic!("without {path}: {error}"));
                app.draw_order();
                let mut director = app.get_mut::<Director>().unwrap();
                match frame {
                    1 => director.push_transparent(|scene| _ = scene.spawn().sprite(square())),
                    2 => director.pop(),
                    _ => {}
                }
            }
        }
    }
    refused.dedup();
    assert_eq!(refused.len(), 6, "four jobs and their two phases: {refused:?}");
}

#[test]
fn scenes_grow_and_switch_with_any_one_built_in_job_disabled() {
    fn grow(scene: &mut Scene) {
        let parent = scene.spawn().clip(Rect::new(Vec2::ZERO, Vec2::ONE)).interpolated(true).id();
        (0..100).for_each(|_| _ = scene.spawn_under(parent).unwrap().sprite(square()));
        scene.spawn().label(Label::new("a"));
        scene.add_camera(Camera::screen());
    }
    let switches: [fn(&mut Director); 4] =
        [|it| it.pop(), |it| it.pop_to(1), |it| it.push(grow), |it| it.replace(grow)];

    for path in Loop::default().paths() {
        let mut app = app_on(0);
        (0..3).for_each(|_| app.get_mut::<Director>().unwrap().push(grow));
        run(&mut app, 1);
        if app.get_mut::<Loop>().unwrap().set_enabled(&path, false).is_err() {
            continue;
        }
        for switch in switches {
            grow(&mut app.scene_mut());
            app.step(STEP).unwrap_or_else(|error| panic!("without `{path}`: {error}"));
            switch(&mut app.get_mut().unwrap());
            app.step(STEP).unwrap_or_else(|error| panic!("without `{path}`: {error}"));
        }
        edit(&mut app, |l| l.set_enabled(&path, true));
        run(&mut app, 1);
        assert_eq!(app.get::<Stats>().unwrap().visible, 101, "after going without `{path}`");
    }
}

#[test]
fn groups_run_if_and_repeat_while_their_conditions_hold() {
    for mut app in apps() {
        let even = Group::new("even").run_if(|time: Read<Time>| time.frame().is_multiple_of(2));
        let fill = Group::new("fill").repeat_while(|trace: Read<Trace>| trace.0.len() < 4);
        edit(&mut app, |l| l.add(Phase::Update, fill.with(note("a")).with(even.with(note("b")))));
        assert_eq!([(); 3].map(|()| trace(&mut app)), ["aaaa", "abab", "aaaa"]);
    }
}

#[test]
fn an_endless_condition_hits_the_stated_limit() {
    for mut app in apps() {
        app.set_jitter(None);
        let endless = Group::new("spin").repeat_while(|| true).with(note("a"));
        edit(&mut app, |l| l.add(Phase::Update, endless));
        let error = app.step(STEP).unwrap_err().to_string();
        assert!(error.contains("Update/spin") && error.contains("10000"), "{error}");
        edit(&mut app, |l| l.remove("Update/spin"));
        assert_eq!(trace(&mut app).len(), 10_000);
    }
}

/// Whether `change` makes the app compile its loop. A new graph has no timings yet.
fn compiles(app: &mut App, change: impl FnOnce(&mut Loop)) -> bool {
    run(app, 1);
    change(&mut app.get_mut::<Loop>().unwrap());
    app.graph_dot().unwrap();
    let mut calls = 0;
    app.timings(|timing| calls += timing.calls);
    calls == 0
}

#[test]
fn only_an_edit_that_changes_the_loop_compiles_it() {
    let idle_edits: [fn(&mut Loop); 8] = [
        |l| l.set_enabled("Update/a", true).unwrap(),
        |l| l.set_enabled("PostLateUpdate", true).unwrap(),
        |l| l.set_enabled("Update/a", false).and(l.set_enabled("Update/a", true)).unwrap(),
        |l| assert!(l.add(Phase::Update, note("a")).is_err()),
        |l| assert!(l.replace("Update/nothing", note("b")).is_err()),
        |l| l.add_unit("empty", |_| Ok(())).and(l.remove_unit("empty")).unwrap(),
        |l| assert!(l.set(l.clone()).unwrap().is_empty()),
        |l| *l = l.clone(),
    ];
    let mut app = apps().next().unwrap();
    edit(&mut app, |l| l.add(Phase::Update, note("a")));
    for (number, idle_edit) in idle_edits.into_iter().enumerate() {
        assert!(!compiles(&mut app, idle_edit), "edit {number}");
    }
    let earlier = app.get::<Loop>().unwrap().clone();
    assert!(compiles(&mut app, |l| l.set_enabled("Update/a", false).unwrap()));
    assert!(compiles(&mut app, |l| *l = earlier));
    trace(&mut app);
    assert_eq!(trace(&mut app), "a");
}

#[test]
fn an_edit_reaches_both_frames_and_fixed_steps() {
    for mut app in apps() {
        for name in ["a", "b"] {
            edit(&mut app, |l| l.add(Phase::FixedUpdate, note(name)));
            app.run_fixed_steps(1).unwrap();
            run(&mut app, 1);
        }
        edit(&mut app, |l| l.set_enabled("FixedUpdate/a", false));
        run(&mut app, 1);
        app.run_fixed_steps(1).unwrap();
        assert_eq!(trace(&mut app), ["a", "a", "ab", "ab", "b", "b", "b"].concat());
    }
}
