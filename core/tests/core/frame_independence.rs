//! Fixed steps give one result however frames fall, and a scene's order is its own.

use std::fmt::Debug;
use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, run};

const PRESS: InputEvent = InputEvent::Key { key: Key::Space, pressed: true };

/// How many steps have begun. The job that counts them comes after the buckets.
struct Steps(u32);

/// The ways to run fixed steps: the deltas of frames, over and over, or none for a batch.
const PACES: [&[u64]; 6] = [&[20], &[0, 20], &[7], &[60], &[0, 0, 100], &[]];

/// Runs at least `count` more steps.
fn run_steps(app: &mut App, pace: &[u64], count: u32) {
    let end = app.get::<Steps>().unwrap().0 + count;
    let mut deltas = pace.iter().cycle();
    while app.get::<Steps>().unwrap().0 < end {
        match deltas.next() {
            Some(&millis) => app.step(Duration::from_millis(millis)).unwrap(),
            None => app.run_fixed_steps(1).unwrap(),
        };
    }
}

/// Checks that, at each of `paces`, the log of an app that `start` has set up begins as expected.
#[track_caller]
fn assert_at<T: Clone + PartialEq + Debug>(
    paces: &[&[u64]],
    expected: &[T],
    start: impl Fn(&mut App, Log<T>),
) {
    for (pace, mut app) in paces.iter().flat_map(|pace| [0, 4].map(|it| (pace, app_on(it)))) {
        let log = Log::new();
        app.insert(Steps(0));
        app.add_job(Phase::FixedUpdate, "count", |mut steps: Write<Steps>| steps.0 += 1).unwrap();
        start(&mut app, log.clone());
        run_steps(&mut app, pace, 8);
        let seen = log.take();
        assert_eq!(&seen[..expected.len().min(seen.len())], expected, "{pace:?}");
    }
}

/// A behaviour whose fixed update is a closure.
struct OnStep<F>(F);

impl<F: FnMut(&mut NodeMut, &Frame) + Send + Sync + 'static> Behaviour for OnStep<F> {
    fn reads(reads: &mut Reads) {
        reads.add::<Steps>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0(node, frame);
    }
}

/// Logs how many steps came before each of its own.
fn stepper(log: Log<u32>) -> impl Behaviour {
    OnStep(move |_: &mut NodeMut, frame: &Frame| log.push(frame.get::<Steps>().0))
}

/// A job that does as [`stepper`].
fn step_job(log: Log<u32>) -> Job {
    Job::new("note", move |steps: Read<Steps>| log.push(steps.0 - 1))
}

/// The ways to have `change` made before the next step.
fn at_each_source<T: Clone + PartialEq + Debug + Send + 'static>(
    expected: &[T],
    change: fn(&mut Scene, Log<T>),
) {
    struct Go;
    assert_at(&PACES, expected, |app, log| change(&mut app.scene_mut(), log));
    assert_at(&PACES, expected, |app, log| {
        app.remote().post(move |mut scene: Write<Scene>| change(&mut scene, log));
    });
    assert_at(&PACES, expected, |app, log| {
        let mut log = Some(log);
        let hear = move |_: &Event<InputEvent>, mut scene: Write<Scene>| {
            change(&mut scene, log.take().unwrap())
        };
        app.listen(0, hear).unwrap();
        app.send_input(PRESS);
    });
    assert_at(&PACES, expected, |app, log| {
        let mut log = Some(log);
        let hear =
            move |_: &Event<Go>, mut scene: Write<Scene>| change(&mut scene, log.take().unwrap());
        app.listen(0, hear).unwrap();
        app.scene_mut().send(Go);
    });
}

#[test]
fn the_first_step_sees_a_new_node_at_its_place() {
    at_each_source(&[100.0, 100.0], |scene, log| {
        let parent = scene.spawn().at(Vec2::X * 60.0).id();
        let note = move |node: &mut NodeMut, frame: &Frame| {
            log.push(frame.world(node.id()).unwrap().translation.x);
        };
        scene.spawn_under(parent).unwrap().at(Vec2::X * 40.0).behaviour(OnStep(note));
    });
}

#[test]
fn a_step_sees_what_was_moved_through_a_column() {
    assert_at(&PACES, &[5.0], |app, log| {
        let node = app.scene_mut().spawn().id();
        app.run_fixed_steps(1).unwrap();
        let note = move |worlds: WorldTransforms| log.push(worlds.get(node).unwrap().translation.x);
        app.add_job(Phase::FixedUpdate, "note", note).unwrap();
        app.remote().post(|mut all: ColumnMut<Transform>| {
            all.iter_mut().for_each(|(_, transform)| transform.translation.x = 5.0);
        });
    });
}

#[test]
fn what_is_added_before_a_step_takes_part_in_it() {
    at_each_source(&[0, 1, 2], |scene, log| _ = scene.spawn().behaviour(stepper(log)));
    at_each_source(&[0, 1, 2], |scene, log| scene.add_job(Phase::FixedUpdate, step_job(log)));
    at_each_source(&[1, 2, 3], |scene, log| {
        scene.listen(0, move |_: &Event<u8>, steps: Read<Steps>| log.push(steps.0)).unwrap();
        let send = |_: &mut NodeMut, frame: &Frame| frame.commands().send(0_u8);
        scene.spawn().behaviour(OnStep(send));
    });
    assert_at(&PACES, &[true], |app, log| {
        let note = move |it: Option<Read<u8>>| log.push(it.is_some());
        app.add_job(Phase::FixedUpdate, "note", note).unwrap();
        app.remote().post(|mut scene: Write<Scene>| scene.insert(0_u8));
    });
    assert_at(&PACES, &[0, 1, 2], |app, log| {
        app.remote().post(|mut all: Write<Loop>| all.add(Phase::FixedUpdate, step_job(log)));
    });
}

#[test]
fn a_scene_that_is_requested_before_a_step_gets_that_step() {
    let level = |log| |scene: &mut Scene| _ = scene.spawn().behaviour(stepper(log));
    let frames = &PACES[..5];
    assert_at(frames, &[0, 1], |app, log| app.get_mut::<Director>().unwrap().push(level(log)));
    assert_at(frames, &[0, 1], |app, log| {
        app.remote().post(move |mut director: Write<Director>| director.replace(level(log)));
    });
    assert_at(&PACES, &[2, 3], |app, log| {
        let restart = move |steps: Read<Steps>, mut director: Write<Director>| {
            if steps.0 == 2 {
                director.restart(level(log.clone()));
            }
        };
        app.add_job(Phase::FixedUpdate, "restart", restart).unwrap();
    });
}

#[test]
fn a_steps_edit_of_the_loop_or_of_the_step_length_applies_to_the_next_step() {
    assert_at(&PACES, &[2, 3], |app, log| {
        let add = move |steps: Read<Steps>, mut all: Write<Loop>| match steps.0 {
            2 => all.add(Phase::FixedUpdate, step_job(log.clone())),
            _ => Ok(()),
        };
        app.add_job(Phase::FixedUpdate, "add", add).unwrap();
    });
    assert_at(&PACES, &[20, 30, 40], |app, log| {
        let shorten = move |mut time: Write<Time>| {
            log.push(time.elapsed().as_millis());
            time.set_fixed_step(0.01)
        };
        app.add_job(Phase::FixedUpdate, "shorten", shorten).unwrap();
    });
}

#[test]
fn steps_run_even_if_every_frame_asks_for_something_new() -> Result<()> {
    let mut app = app_on(0);
    app.insert(Steps(0));
    app.add_job(Phase::FixedUpdate, "count", |mut steps: Write<Steps>| steps.0 += 1)?;
    app.add_job(Phase::EarlyUpdate, "ask", |mut scene: Write<Scene>| scene.insert(0_u8))?;
    run(&mut app, 20);
    assert_eq!(app.get::<Steps>()?.0, 20);
    Ok(())
}

#[test]
fn a_step_gets_the_same_ids_whether_or_not_a_frame_ended_after_a_despawn() -> Result<()> {
    let ids = |frames_between: usize| -> Result<_> {
        let (mut app, log) = (app_on(0), Log::new());
        let nodes =
            [(); 3].map(|()| app.scene_mut().spawn().behaviour(Named::<'a'>(Log::new())).id());
        let noted = log.clone();
        app.add_job(Phase::FixedUpdate, "spawn", move |mut scene: Write<Scene>| {
            assert!(nodes.iter().all(|&node| scene.world(node).is_err()));
            let new = scene.spawn().id();
            assert!(scene.behaviour_mut::<Named<'a'>>(new).is_none());
            noted.push(new.to_string());
            scene.despawn(new)
        })?;
        for node in nodes {
            app.remote().post(move |mut scene: Write<Scene>| scene.despawn(node));
            (0..frames_between).try_for_each(|_| app.step(Duration::ZERO).map(drop))?;
        }
        run(&mut app, 1);
        app.step(3 * STEP)?;
        (0..4).for_each(|_| log.push(app.scene_mut().spawn().id().to_string()));
        Ok(log.take())
    };
    assert_eq!(ids(0)?, ids(1)?);
    Ok(())
}

#[test]
fn a_step_sees_the_cursor_through_the_camera_that_the_last_step_left() {
    assert_at(&PACES, &[0.0, 10.0, 20.0], |app, log| {
        app.send_input(InputEvent::CursorMoved(Vec2::new(640.0, 360.0)));
        let pan = move |input: Read<Input>, mut scene: Write<Scene>| {
            log.push(input.cursor_world().unwrap().x.round());
            scene.camera_mut().position.x += 10.0;
        };
        app.add_job(Phase::FixedUpdate, "pan", pan).unwrap();
    });
}

#[test]
fn a_reader_that_a_step_adds_starts_with_that_steps_events() {
    assert_at(&PACES, &[3, 4, 5], |app, log| {
        let send = move |steps: Read<Steps>, mut scene: Write<Scene>| {
            scene.send(steps.0);
            if steps.0 == 3 {
                let log = log.clone();
                let read = move |all: Events<u32>| all.iter().for_each(|&step| log.push(step));
                scene.add_job(Phase::FixedUpdate, Job::new("read", read));
            }
        };
        app.add_job(Phase::FixedUpdate, "send", send).unwrap();
    });
}

#[test]
fn a_new_reader_starts_with_the_last_steps_events_however_many_frames_have_passed() {
    for (idle_frames, expected) in [(0, &[3][..]), (1, &[3]), (5, &[3]), (70, &[])] {
        let (mut app, log, mut step) = (app_on(0), Log::new(), 0_u32);
        let send = move |commands: Commands| {
            step += 1;
            commands.send(step);
        };
        app.add_job(Phase::FixedUpdate, "send", send).unwrap();
        app.run_fixed_steps(3).unwrap();
        (0..idle_frames).for_each(|_| _ = app.step(Duration::ZERO).unwrap());
        let seen = log.clone();
        let read = move |all: Events<u32>| all.iter().for_each(|&step| seen.push(step));
        app.add_job(Phase::FixedUpdate, "read", read).unwrap();
        app.run_fixed_steps(1).unwrap();
        assert_eq!(log.take(), expected, "after {idle_frames} frames");
    }
}

struct Named<const NAME: char>(Log<char>);

impl<const NAME: char> Behaviour for Named<NAME> {
    fn fixed_update(&mut self, _: &mut NodeMut, _: &Frame) {
        self.0.push(NAME);
    }

    fn update(&mut self, _: &mut NodeMut, _: &Frame) {
        self.0.push(NAME.to_ascii_uppercase());
    }
}

#[test]
fn a_scenes_buckets_run_in_the_order_in_which_that_scene_first_used_them() -> Result<()> {
    for mut app in every_mode() {
        let log = Log::new();
        let order = |app: &mut App| {
            app.step(Duration::ZERO).unwrap();
            log.take();
            run(app, 1);
            String::from_iter(log.take())
        };
        let [a, b, c] = [(); 3].map(|()| log.clone());
        app.scene_mut()
            .spawn()
            .behaviour(Named::<'c'>(c.clone()))
            .behaviour(Named::<'b'>(b.clone()))
            .behaviour(Named::<'a'>(a.clone()));
        assert_eq!(order(&mut app), "cbaCBA");
        // Neither an order against a bucket nor a disabled one may be lost on the way.
        app.get_mut::<Loop>()?
            .add(Phase::Update, Job::new("last", || {}).after("Update/buckets/Named<'b'>"))?;
        app.get_mut::<Loop>()?.set_enabled("Update/buckets/Named<'a'>", false)?;
        app.get_mut::<Director>()?.push(|level| {
            level.spawn().behaviour(Named::<'a'>(a)).behaviour(Named::<'b'>(b));
        });
        assert_eq!(order(&mut app), "abB");
        app.scene_mut().spawn().behaviour(Named::<'c'>(c));
        assert_eq!(order(&mut app), "abcBC");
        app.get_mut::<Director>()?.pop();
        assert_eq!(order(&mut app), "cbaCB");
    }
    Ok(())
}

#[test]
fn resources_timers_and_listeners_are_dropped_in_the_order_added() -> Result<()> {
    struct Noted<const TYPE: u32>(Log<u32>, u32);
    impl<const TYPE: u32> Drop for Noted<TYPE> {
        fn drop(&mut self) {
            self.0.push(self.1);
        }
    }
    for ends_the_app in [false, true] {
        let (mut app, log) = (app_on(0), Log::new());
        for number in 0..8 {
            let [timer, listener] = [0, 8].map(|first| Noted::<0>(log.clone(), first + number));
            app.scene_mut().add_timer(Timer::every(STEP), move || _ = &timer)?;
            app.scene_mut().listen(0, move |_: &Event<u8>| _ = &listener)?;
        }
        macro_rules! insert {
            ($($number:literal)*) => { $(app.scene_mut().insert(Noted::<$number>(log.clone(), $number));)* };
        }
        insert!(16 17 18 19 20 21 22 23);
        run(&mut app, 1);
        if ends_the_app {
            drop(app);
        } else {
            app.get_mut::<Director>()?.replace(|_| {});
            run(&mut app, 2);
        }
        assert_eq!(log.take(), Vec::from_iter(0..24));
    }
    Ok(())
}
