//! Playing, pausing, stopping and ending, and the stack of scenes.

use std::ops::DerefMut;
use std::sync::Arc;

use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, on_update, position, run, square};

fn director(app: &mut App) -> impl DerefMut<Target = Director> {
    app.get_mut::<Director>().unwrap()
}

/// Runs a frame, and returns what it logged.
fn frame(app: &mut App, log: &Log<String>) -> String {
    run(app, 1);
    log.take().join(" ")
}

fn say(log: &Log<String>, word: &str) -> impl Fn() + Send + Sync + use<> {
    let (log, word) = (log.clone(), word.to_owned());
    move || log.push(word.clone())
}

/// A scene that logs `+name` as it enters and `-name` as it exits.
fn named(log: &Log<String>, name: &str) -> impl FnOnce(&mut Scene) + Send + use<> {
    let (enter, exit) = (say(log, &format!("+{name}")), say(log, &format!("-{name}")));
    move |scene| {
        scene.on_enter(move |_| enter());
        scene.on_exit(move |_| exit());
    }
}

#[test]
fn each_mode_runs_its_own_part_of_the_frame() -> Result<()> {
    const ALL: &str = "after always before behaviour draw fixed job timer";
    for mut app in every_mode() {
        let log = Log::new();
        let [before, after, draw, behaviour] =
            ["before", "after", "draw", "behaviour"].map(|word| say(&log, word));
        app.listen(1, move |_: &Event<BeforeUpdate>| before())?;
        app.listen(1, move |_: &Event<AfterUpdate>| after())?;
        app.listen(1, move |_: &Event<AfterDraw>| draw())?;
        app.scene_mut().spawn().behaviour(on_update(move |_, _| behaviour()));
        app.add_timer(Timer::every(STEP), say(&log, "timer"))?;
        app.add_job(Phase::FixedUpdate, "fixed", say(&log, "fixed"))?;
        app.add_job(Phase::Update, "job", say(&log, "job"))?;
        let always = Job::new("always", say(&log, "always")).run_always();
        app.get_mut::<Loop>()?.add(Phase::Update, always)?;
        run(&mut app, 2);
        log.take();
        let ran = |app: &mut App, change: fn(&mut Director)| {
            change(&mut director(app));
            run(app, 1);
            let mut words = log.take();
            words.sort();
            words.join(" ")
        };
        app.scene_mut().spawn().sprite(square());
        assert_eq!(ran(&mut app, |d| d.set_playing(false)), "after always before draw");
        assert_eq!(app.get::<Stats>()?.visible, 1);
        assert_eq!(ran(&mut app, |d| d.set_playing(true)), ALL);
        app.send_input(InputEvent::Key { key: Key::Space, pressed: true });
        assert_eq!(ran(&mut app, Director::pause), "draw");
        assert!(app.get::<Input>()?.just_pressed(Key::Space));
        assert_eq!(ran(&mut app, Director::single_step), ALL);
        assert_eq!(ran(&mut app, |d| d.push(|_| {})), "draw");
        assert!(app.scene().is_empty());
        assert_eq!(ran(&mut app, Director::pop), "draw");
        assert_eq!(ran(&mut app, Director::resume), ALL);
        director(&mut app).stop();
        assert_eq!((app.step(STEP)?, log.take().len()), (Status::Stopped, 0));
        app.remote().start();
        assert_eq!(ran(&mut app, |_| {}), ALL);
    }
    Ok(())
}

#[test]
fn end_and_restart_exit_scenes_once_and_drop_posted_closures() -> Result<()> {
    for mut app in every_mode() {
        let (log, remote, token) = (Log::new(), app.remote(), Arc::new(()));
        named(&log, "a")(&mut app.scene_mut());
        director(&mut app).push(named(&log, "b"));
        let next = named(&log, "c");
        remote.post(move |mut director: Write<Director>| director.restart(next));
        assert_eq!(frame(&mut app, &log), "+a -a +b");
        remote.post(say(&log, "posted"));
        assert_eq!(frame(&mut app, &log), "-b +c");
        assert_eq!((app.get::<Time>()?.frame(), app.get::<Director>()?.depth()), (1, 1));
        let held = token.clone();
        remote.post(move || drop(held));
        remote.post(say(&log, "posted"));
        std::thread::spawn(move || remote.end()).join().unwrap();
        assert_eq!([app.step(STEP)?, app.step(STEP)?], [Status::Ended; 2]);
        assert_eq!(Arc::strong_count(&token), 1);
        drop(app);
        assert_eq!(log.take(), ["-c"]);
    }
    Ok(())
}

#[test]
fn the_old_scene_exits_and_then_the_new_one_enters() -> Result<()> {
    for mut app in every_mode() {
        let log = Log::new();
        named(&log, "a")(&mut app.scene_mut());
        assert_eq!(frame(&mut app, &log), "+a");
        director(&mut app).push(named(&log, "never"));
        director(&mut app).pop();
        assert_eq!(frame(&mut app, &log), "");
        director(&mut app).push(named(&log, "b"));
        assert_eq!(frame(&mut app, &log), "-a +b");
        director(&mut app).replace(named(&log, "c"));
        assert_eq!(frame(&mut app, &log), "-b +c");
        director(&mut app).push(named(&log, "d"));
        assert_eq!((frame(&mut app, &log).as_str(), director(&mut app).depth()), ("-c +d", 3));
        director(&mut app).pop_to(1);
        assert_eq!(frame(&mut app, &log), "-d +a");
        director(&mut app).pop();
        assert_eq!(frame(&mut app, &log), "-a");
        assert_eq!((app.step(STEP)?, log.take().len()), (Status::Ended, 0));
    }
    Ok(())
}

#[test]
fn a_covered_scene_keeps_its_state_and_its_jobs_and_resources_end_with_it() -> Result<()> {
    struct Count(u32);
    let counting = |start| {
        move |scene: &mut Scene| {
            scene.insert(Count(start));
            scene.add_job(Phase::Update, Job::new("count", |mut n: Write<Count>| n.0 += 1));
        }
    };
    for mut app in every_mode() {
        let walk = on_update(|node, _| node.set_position(node.position() + Vec2::X));
        let node = app.scene_mut().spawn().behaviour(walk).id();
        counting(0)(&mut app.scene_mut());
        director(&mut app).push(counting(100));
        run(&mut app, 4);
        assert_eq!(app.get::<Count>()?.0, 103);
        assert!(!app.scene().contains(node));
        director(&mut app).pop();
        run(&mut app, 2);
        assert_eq!((app.get::<Count>()?.0, position(&app, node).x), (2, 2.0));
        director(&mut app).replace(|_| {});
        run(&mut app, 2);
        assert!(app.get::<Count>().is_err());
        assert!(!app.get::<Loop>()?.paths().any(|path| path.ends_with("count")));
    }
    Ok(())
}

#[cfg(feature = "gpu")]
#[test]
fn a_transparent_scene_leaves_the_covered_scene_drawn() -> Result<()> {
    let filled =
        |color, side| move |scene: &mut Scene| _ = scene.spawn().sprite(Sprite::solid(color, side));
    let [red, green, blue] = [Color::RED, Color::GREEN, Color::BLUE].map(|color| color.to_srgb8());
    for mut app in every_mode() {
        app.render_offscreen(Backend::Auto, UVec2::splat(64))?;
        filled(Color::RED, 60.0)(&mut app.scene_mut());
        let mut after = |change: &dyn Fn(&mut Director)| {
            change(&mut director(&mut app));
            run(&mut app, 1);
            let image = app.screenshot().unwrap();
            (image.pixel(32, 32), image.pixel(8, 8) == red, app.get::<Stats>().unwrap().visible)
        };
        assert_eq!(after(&|d| d.push_transparent(filled(Color::GREEN, 10.0))), (green, true, 2));
        assert_eq!(after(&|d| d.push(filled(Color::BLUE, 10.0))), (blue, false, 1));
        assert_eq!(after(&Director::pop), (green, true, 2));
        assert_eq!(after(&Director::pop), (red, true, 1));
    }
    Ok(())
}

#[test]
fn reparenting_in_place_keeps_the_world_transform() -> Result<()> {
    for mut app in every_mode() {
        let (translation, rotation) = (Vec3::new(100.0, 0.0, 0.0), Quat::from_rotation_z(1.0));
        let turned = Transform { translation, rotation, scale: Vec3::splat(2.0) };
        let parent = app.scene_mut().spawn().transform(turned).id();
        let flat =
            app.scene_mut().spawn().transform(Transform { scale: Vec3::ZERO, ..turned }).id();
        let node = app.scene_mut().spawn().at(Vec2::new(3.0, 4.0)).id();
        for parent in [Some(parent), None] {
            app.scene_mut().set_parent_in_place(node, parent)?;
            assert!(app.scene_mut().set_parent_in_place(node, Some(flat)).is_err());
            assert!(app.scene_mut().set_parent_in_place(node, Some(node)).is_err());
            run(&mut app, 1);
            let place = Affine3A::from_translation(Vec3::new(3.0, 4.0, 0.0));
            assert!(app.scene().world(node)?.abs_diff_eq(place, 1e-4));
            assert_eq!(app.scene().parent(node)?, parent);
        }
    }
    Ok(())
}

#[test]
fn a_builders_error_fails_one_frame_and_leaves_its_scene() {
    let mut app = App::new();
    app.get_mut::<Director>().unwrap().push(|scene| {
        scene.spawn();
        Err("no level 9")
    });
    let error = app.step(std::time::Duration::ZERO).unwrap_err().to_string();
    assert!(error.contains("a scene could not be built: no level 9"), "{error}");
    app.step(std::time::Duration::ZERO).unwrap();
    assert_eq!(app.scene().len(), 1);
}

#[test]
fn a_fixed_step_that_pops_its_scene_is_that_scenes_last_at_any_frame_rate() -> Result<()> {
    for delta in [20, 100].map(Duration::from_millis) {
        let mut app = App::new();
        app.get_mut::<Director>()?.push(|scene| {
            scene
                .add_job(Phase::FixedUpdate, Job::new("leave", |mut it: Write<Director>| it.pop()));
        });
        for _ in 0..4 {
            assert_eq!(app.step(delta)?, Status::Running);
        }
        assert_eq!(app.get::<Director>()?.depth(), 1);
    }
    Ok(())
}

#[test]
fn a_job_of_the_app_can_use_a_resource_that_only_some_scenes_have() -> Result<()> {
    struct Level(u32);
    let mut app = App::new();
    app.insert(Vec::<Option<u32>>::new());
    let watch = |level: Option<Read<Level>>, mut seen: Write<Vec<Option<u32>>>| {
        seen.push(level.map(|it| it.0))
    };
    app.add_job(Phase::PreUpdate, "watch", watch)?;
    app.get_mut::<Director>()?.push(|scene| {
        scene.insert(Level(7));
        let leave = |_: Read<Level>, mut director: Write<Director>| director.pop();
        scene.add_job(Phase::Update, Job::new("leave", leave));
    });
    for _ in 0..3 {
        app.step(Duration::ZERO)?;
    }
    assert_eq!(*app.get::<Vec<Option<u32>>>()?, [None, Some(7), None]);
    let same = app.get::<Loop>()?.clone();
    assert!(app.get_mut::<Loop>()?.set(same)?.is_empty());
    Ok(())
}

#[test]
fn a_scenes_refused_job_is_named_with_the_cause() {
    let mut app = App::new();
    app.scene_mut().add_job(Phase::Update, Job::new("needy", |_: Read<u8>| {}));
    let message = format!("{:?}", app.step(Duration::ZERO).unwrap_err());
    assert!(message.contains("`needy`") && message.contains("no resource `u8`"), "{message}");
}

#[test]
fn the_apps_new_listener_waits_for_a_job_though_the_top_scene_ends_before_the_next_frame() {
    for restarts in [true, false] {
        let mut app = app_on(4);
        app.insert(1_u32);
        app.mark_cosmetic::<u32>();
        let slow = |mut number: Write<u32>| {
            std::thread::sleep(Duration::from_millis(20));
            *number *= 10;
        };
        app.add_job(Phase::PostLateUpdate, "slow", slow).unwrap();
        let snapshot = app.snapshot().unwrap();
        director(&mut app).push(|_| {});
        run(&mut app, 1);

        app.listen(0, |_: &Event<AfterDraw>, mut number: Write<u32>| *number += 1).unwrap();
        if restarts {
            director(&mut app).restart(|_| {});
        } else {
            app.restore(&snapshot).unwrap();
        }
        run(&mut app, 1);
        assert_eq!(*app.get::<u32>().unwrap(), 101);
    }
}
