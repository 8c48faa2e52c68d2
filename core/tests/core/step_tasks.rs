//! Background work whose result is due in a fixed step.

use std::hash::Hasher;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, run};
use crate::overlap::Rendezvous;
use crate::step_timers::{assert_at_any_rate, in_step};

struct Answer(u64);

/// A task that is a closure.
struct Work<F>(F);

impl<F: Fn() -> u64 + Send + Sync + 'static> StepTask for Work<F> {
    type Output = Answer;

    fn run(&self) -> Answer {
        Answer(self.0())
    }
}

/// Logs each answer with the step in which it comes.
fn answers(app: &mut App) -> Log<(u64, u64)> {
    let log = Log::new();
    let shared = log.clone();
    let note = move |answer: &Event<Answer>, time: Read<Time>| shared.push((time.step(), answer.0));
    app.listen(0, note).unwrap();
    log
}

/// Keeps the background thread busy until the result is dropped.
fn block_the_thread(app: &mut App) -> mpsc::Sender<()> {
    let ((release, released), started) = (mpsc::channel(), Rendezvous::default());
    let (released, theirs) = (Mutex::new(released), started.clone());
    let block = move || {
        theirs.meet();
        u64::from(released.lock().unwrap().recv().is_ok())
    };
    app.scene_mut().start_task(u64::MAX, Work(block));
    started.meet();
    release
}

#[test]
fn an_output_comes_in_the_step_in_which_it_is_due() {
    let game = |app: &mut App| {
        app.scene_mut().start_task(5, Work(|| 1));
        in_step(app, 2, |scene| _ = scene.start_task(0, Work(|| 2)));
        let ask = |time: Read<Time>, commands: Commands| {
            let step = time.step();
            if step.is_multiple_of(4) {
                commands.start_task(3, Work(move || step * 10));
            }
        };
        app.add_job(Phase::FixedUpdate, "ask", ask).unwrap();
        answers(app)
    };
    assert_at_any_rate(12, game, &[(3, 2), (5, 1), (7, 40), (11, 80)]);
}

#[test]
fn a_step_waits_for_a_running_task_and_does_not_run_it_again() {
    for mut app in every_mode() {
        let (log, runs) = (answers(&mut app), Log::new());
        let [started, due] = [(); 2].map(|()| Rendezvous::default());
        let theirs = (started.clone(), due.clone(), runs.clone());
        let work = move || {
            theirs.2.push(thread::current().name().map(str::to_owned));
            theirs.0.meet();
            theirs.1.meet();
            7
        };
        app.scene_mut().start_task(2, Work(work));
        started.meet();
        in_step(&mut app, 2, move |_| due.meet());
        run(&mut app, 2);
        assert_eq!((log.take(), runs.take()), (vec![(2, 7)], vec![Some("step tasks".into())]));
    }
}

#[test]
fn a_task_that_has_not_started_runs_on_the_spot() {
    for mut app in every_mode() {
        let (log, _release) = (answers(&mut app), block_the_thread(&mut app));
        app.scene_mut().start_task(1, Work(|| 7));
        run(&mut app, 1);
        assert_eq!(log.take(), [(1, 7)]);
    }
}

#[test]
fn a_cancelled_task_is_neither_run_nor_delivered() {
    let (mut app, runs) = (app_on(0), Log::new());
    let (log, release) = (answers(&mut app), block_the_thread(&mut app));
    let shared = runs.clone();
    let note = move || {
        shared.push(());
        1
    };
    let task = app.scene_mut().start_task(1, Work(note));
    assert!(app.scene_mut().cancel_timer(task));
    drop(release);
    run(&mut app, 2);
    drop(app);
    assert_eq!((log.take(), runs.take()), (vec![], vec![]));
}

#[test]
fn a_panic_fails_the_frame_in_which_the_task_is_due() {
    struct Broken;
    impl StepTask for Broken {
        type Output = ();
        fn run(&self) {
            panic!("no path");
        }
    }
    for mut app in every_mode() {
        let log = answers(&mut app);
        app.scene_mut().start_task(2, Broken);
        app.scene_mut().start_task(2, Work(|| 1));
        run(&mut app, 1);
        let error = app.step(STEP).unwrap_err().to_string();
        assert!(error.contains("the task `Broken` panicked: no path"), "{error}");
        run(&mut app, 1);
        assert_eq!(log.take(), [(2, 1)]);
    }
}

#[test]
fn a_task_pauses_and_ends_with_its_scene() {
    let mut app = app_on(0);
    let (log, started, held) = (answers(&mut app), Rendezvous::default(), Arc::new(2));
    app.scene_mut().start_task(3, Work(|| 1));
    let (theirs, kept) = (started.clone(), held.clone());
    app.get_mut::<Director>().unwrap().push(move |scene| {
        let meet = move || {
            theirs.meet();
            3
        };
        scene.start_task(2, Work(meet));
        scene.start_task(50, Work(move || *kept));
    });
    app.step(STEP / 2).unwrap();
    // A task of a scene's builder gets to the background thread too.
    started.meet();
    app.run_fixed_steps(10).unwrap();
    app.get_mut::<Director>().unwrap().pop();
    app.step(STEP / 10).unwrap();
    app.run_fixed_steps(60).unwrap();
    assert_eq!(log.take(), [(2, 3), (13, 1)]);
    drop(app);
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn a_replay_runs_the_tasks_again() {
    struct Total(u64);
    let build = |workers| {
        let mut app = app_on(workers);
        app.insert(Total(0));
        app.hash_resource(|total: &Total, hasher| hasher.write_u64(total.0));
        app.listen(0, |it: &Event<Answer>, mut total: Write<Total>| total.0 += it.0).unwrap();
        let ask = |time: Read<Time>, commands: Commands| {
            let step = time.step();
            commands.start_task(3, Work(move || step));
        };
        app.add_timer(Timer::every_steps(2), ask).unwrap();
        app
    };
    let folder = tempfile::tempdir().unwrap();
    let (path, mut app, mut again) = (folder.path().join("tasks.replay"), build(0), build(3));
    app.record(&path, &()).unwrap();
    run(&mut app, 10);
    app.stop_recording();
    #[cfg(feature = "gpu")]
    {
        again.render_offscreen(Backend::Noop, UVec2::new(1280, 720)).unwrap();
        again.set_pipelined(true);
    }
    again.replay(Recording::open(&path).unwrap()).unwrap();
    while again.step(STEP).unwrap() == Status::Running {}
    assert_eq!(again.get::<Total>().unwrap().0, 2 + 4 + 6);
}
