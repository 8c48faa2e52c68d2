//! Users' own state in the hash, and the check that finds where two runs part.

use std::hash::Hash;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, on_update, run, square};
use crate::warnings::on_warning;

/// A race goes the serial way about every other frame, so it cannot hide for this long.
const RACE_FRAMES: u64 = 2000;

#[derive(Hash)]
struct Ticket<const N: usize>(u32);

#[derive(Hash)]
struct Age(u32);

impl Behaviour for Age {
    fn update(&mut self, _: &mut NodeMut, _: &Frame) {
        self.0 += 1;
    }
}

/// Deterministic, with behaviours, fixed steps, deferred changes, timers and a task.
fn sound_app() -> Result<App> {
    let mut app = App::new();
    app.insert(Ticket::<0>(0));
    app.hash_resource(Ticket::<0>::hash);
    app.hash_behaviour(Age::hash);
    for _ in 0..100 {
        let spin = on_update(|node, frame| node.rotate_z(frame.time().delta()));
        app.scene_mut().spawn().sprite(square()).behaviour(spin);
    }
    app.add_job(Phase::FixedUpdate, "spawn", |commands: Commands| {
        commands.spawn(|node| node.sprite(square()).behaviour(Age(0)));
    })?;
    app.add_timer(Timer::every(3 * STEP), |mut ticket: Write<Ticket<0>>| ticket.0 += 1)?;
    let finish = |number: u32, mut ticket: Write<Ticket<0>>| ticket.0 *= number;
    app.get_mut::<Tasks>()?.spawn(|_| 3, finish)?;
    Ok(app)
}

fn parting(frames: u64, plant: impl Fn(&mut App) -> Result<()>) -> (u64, Option<String>, String) {
    let build = || sound_app().and_then(|mut app| plant(&mut app).map(|()| app));
    match DeterminismCheck::new().frames(frames).run(build) {
        Err(Error::NotDeterministic { frame, job, cause }) => (frame, job, cause),
        other => panic!("the check came to {other:?}"),
    }
}

#[test]
fn resources_and_behaviours_count_in_the_hash_once_they_are_added() -> Result<()> {
    let hash = |ticket, age, is_added| {
        let mut app = app_on(0);
        app.insert(Ticket::<0>(ticket));
        app.scene_mut().spawn().behaviour(Age(age));
        if is_added {
            app.hash_resource(Ticket::<0>::hash);
            app.hash_resource(Ticket::<1>::hash);
            app.hash_behaviour(Age::hash);
        }
        run(&mut app, 1);
        app.state_hash()
    };
    assert_eq!(hash(1, 1, false), hash(2, 2, false));
    assert_eq!(hash(1, 1, true), hash(1, 1, true));
    assert_ne!(hash(1, 1, true), hash(2, 1, true));
    assert_ne!(hash(1, 1, true), hash(1, 2, true));
    Ok(())
}

#[test]
fn a_sound_app_passes_through_scene_switches_until_it_ends() -> Result<()> {
    let mut last = 0;
    let script = |frame, app: &mut App| {
        last = frame;
        let mut director = app.get_mut::<Director>()?;
        match frame {
            10 => director.push(|scene| _ = scene.spawn().behaviour(Age(0))),
            15 | 20 => director.pop(),
            _ => {}
        }
        Ok(())
    };
    DeterminismCheck::new().before_frame(script).run(sound_app)?;
    assert_eq!(last, 21);
    Ok(())
}

#[test]
fn the_first_of_two_jobs_that_race_for_a_hidden_counter_is_named() {
    fn draw<const N: usize>(app: &mut App, name: &str, counter: Arc<AtomicU32>) -> Result<()> {
        app.insert(Ticket::<N>(0));
        app.hash_resource(Ticket::<N>::hash);
        app.add_job(Phase::Update, name, move |mut ticket: Write<Ticket<N>>| {
            ticket.0 = counter.fetch_add(1, Relaxed);
        })
    }
    let (_, job, cause) = parting(RACE_FRAMES, |app| {
        let counter = Arc::<AtomicU32>::default();
        draw::<1>(app, "first", counter.clone()).and(draw::<2>(app, "second", counter))
    });
    assert_eq!(job.unwrap(), "Update/first");
    assert_eq!(cause, "`Update/first` left `Ticket<1>` different");
}

#[test]
fn a_job_that_changes_what_it_only_reads_is_named_and_harmless_readers_are_not() {
    struct Queue(Mutex<Vec<u8>>);
    let (_, job, cause) = parting(RACE_FRAMES, |app| {
        app.insert(Queue(Mutex::default()));
        app.insert(AtomicU32::new(0));
        app.hash_resource(|queue: &Queue, hasher| queue.0.lock().unwrap().hash(hasher));
        app.hash_resource(|count: &AtomicU32, hasher| count.load(Relaxed).hash(hasher));
        for name in ["count", "count too"] {
            app.add_job(Phase::Update, name, |it: Read<AtomicU32>| _ = it.fetch_add(1, Relaxed))?;
        }
        app.add_job(Phase::Update, "look", |_: Read<Queue>| {})?;
        app.add_job(Phase::Update, "push 1", |queue: Read<Queue>| queue.0.lock().unwrap().push(1))?;
        app.add_job(Phase::Update, "push 2", |queue: Read<Queue>| queue.0.lock().unwrap().push(2))
    });
    assert_eq!(job.unwrap(), "Update/push 1");
    assert!(cause.contains("asks only to read"), "{cause}");
}

#[test]
fn the_frame_is_the_first_that_differs_and_the_job_is_the_cause() {
    let (frame, job, _) = parting(20, |app| {
        let drift = |time: Read<Time>, workers: Workers, mut all: ColumnMut<Transform>| {
            let by = if time.frame() < 7 { 0.0 } else { workers.count() as f32 };
            all.iter_mut().for_each(|(_, transform)| transform.translation.x += by);
        };
        app.add_job(Phase::Update, "drift", drift)
    });
    assert_eq!((frame, job.as_deref()), (7, Some("Update/drift")));
}

#[test]
fn a_deferred_change_is_traced_to_the_jobs_that_could_have_made_it() {
    let (frame, _, cause) = parting(20, |app| {
        app.add_job(Phase::PreLateUpdate, "scatter", |workers: Workers, commands: Commands| {
            (0..workers.count()).for_each(|_| commands.spawn(|node| node));
        })
    });
    assert_eq!(frame, 1);
    assert!(cause.contains("deferred in") && cause.contains("`PreLateUpdate/scatter`"), "{cause}");
}

#[test]
fn apps_that_are_built_differently_part_before_any_frame() {
    let builds = AtomicU32::new(0);
    let (frame, job, _) = parting(20, |app| {
        app.insert(Ticket::<0>(builds.fetch_add(1, Relaxed)));
        Ok(())
    });
    assert_eq!((frame, job), (0, None));
}

#[test]
fn a_camera_that_follows_the_worker_count_is_traced_to_its_job() {
    let (_, _, cause) = parting(20, |app| {
        app.add_job(Phase::Update, "follow", |workers: Workers, mut scene: Write<Scene>| {
            scene.camera_mut().position.x = workers.count() as f32;
        })
    });
    assert_eq!(cause, "`Update/follow` left `cameras` different");
}

#[test]
fn the_check_names_the_types_that_it_cannot_see_in_any_frame() {
    let build = || {
        let mut app = App::new();
        app.get_mut::<Director>()?.push(|scene| scene.insert(Ticket::<9>(1)));
        app.scene_mut().spawn().behaviour(Age(0));
        Ok(app)
    };
    let warnings = Log::new();
    let heard = warnings.clone();
    on_warning(
        move |text| heard.push(text.to_owned()),
        || DeterminismCheck::new().frames(2).run(build).unwrap(),
    );
    assert!(warnings.take().iter().any(|text| text.contains("cannot see `Age`, `Ticket<9>`;")));
}
