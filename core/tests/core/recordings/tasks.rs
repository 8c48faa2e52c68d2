//! Background tasks finish in the recorded frame, however long they take this time.

use std::sync::mpsc;
use std::thread;

use super::*;
use crate::apps::run;

/// Its task's result is noted as the frame that it came in.
fn app_with_task(work: impl FnOnce(&Task) + Send + 'static) -> Result<(App, Task)> {
    let mut app = ledger_app(0)?;
    let finish = |(): (), time: Read<Time>, mut ledger: Write<Ledger>| {
        ledger.0.push(-(time.frame() as i64));
    };
    let task = app.get_mut::<Tasks>()?.spawn(work, finish)?;
    Ok((app, task))
}

/// Tasks run in turn, so all earlier ones have ended once another starts.
fn await_tasks(app: &mut App) -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    let task = app.get_mut::<Tasks>()?.spawn(move |_| _ = sender.send(()), |(): ()| {})?;
    receiver.recv().unwrap();
    task.cancel();
    Ok(())
}

/// Records five frames. The task finishes in the fourth, and `also` adds to the app first.
fn record(path: &Path, also: impl Fn(&mut App) -> Result<()>) -> Result<()> {
    let (release, gate) = mpsc::channel::<()>();
    let (mut app, _) = app_with_task(move |_| _ = gate.recv())?;
    also(&mut app)?;
    app.record(path, &())?;
    run(&mut app, 3);
    drop(release);
    await_tasks(&mut app)?;
    run(&mut app, 2);
    Ok(())
}

#[test]
fn a_replay_holds_back_an_early_task_and_waits_for_a_late_one() -> Result<()> {
    let (_folder, path) = scratch();
    record(&path, |_| Ok(()))?;
    let (mut early, _) = app_with_task(|_| {})?;
    await_tasks(&mut early)?;
    let (late, _) = app_with_task(|_| thread::sleep(Duration::from_millis(200)))?;
    for mut app in [early, late] {
        replay_in(&mut app, Recording::open(&path)?)?;
        assert!(app.get::<Ledger>()?.0.contains(&-4));
    }
    Ok(())
}

#[test]
fn a_task_that_is_held_back_outlasts_a_restart() -> Result<()> {
    let restart_once = |app: &mut App| {
        let mut once = Some(|_: &mut Scene| {});
        app.add_job(Phase::Update, "restart", move |mut director: Write<Director>| {
            once.take().into_iter().for_each(|build| director.restart(build));
        })
    };
    let (_folder, path) = scratch();
    record(&path, restart_once)?;
    let (mut app, _) = app_with_task(|_| {})?;
    restart_once(&mut app)?;
    await_tasks(&mut app)?;
    replay_in(&mut app, Recording::open(&path)?)?;
    assert!(app.get::<Ledger>()?.0.contains(&-3));
    Ok(())
}

#[test]
fn a_task_that_never_comes_ends_the_replay_with_the_reason() -> Result<()> {
    let (_folder, path) = scratch();
    record(&path, |_| Ok(()))?;
    let (release, gate) = mpsc::channel::<()>();
    let (mut stuck, _) = app_with_task(move |_| _ = gate.recv())?;
    let impatient = Recording::open(&path)?.patience(Duration::from_millis(10));
    let outcome = replay_in(&mut stuck, impatient);
    drop(release);
    assert_fails_with(outcome, "in frame 4, background task 0 is due, but it did not finish");
    assert_eq!(stuck.tick()?, Status::Ended);

    let (mut cancelled, task) = app_with_task(|_| {})?;
    task.cancel();
    await_tasks(&mut cancelled)?;
    assert_fails_with(replay_in(&mut cancelled, Recording::open(&path)?), "it was cancelled");
    assert_fails_with(replay_in(&mut ledger_app(0)?, Recording::open(&path)?), "never spawned");
    Ok(())
}
