//! Typed edits from hosts, panels and other threads.

use std::sync::Arc;
use std::thread;

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use crate::apps::{Log, every_mode, run};

#[derive(Serialize, Deserialize)]
struct Gravity(f64);

#[test]
fn edits_from_any_thread_apply_in_the_next_frame_in_order_with_closures() -> Result<()> {
    for mut app in every_mode() {
        let (log, remote) = (Log::new(), app.remote());
        let (edits, closures) = (log.clone(), log.clone());
        app.add_edit("gravity", move |Gravity(pull), time: Read<Time>| {
            edits.push((time.frame(), pull));
        })?;
        run(&mut app, 2);
        remote.send_edit(Gravity(0.1 + 0.2))?;
        remote.post(move || closures.push((0, 0.0)));
        thread::spawn(move || remote.send_edit(Gravity(-9.81))).join().unwrap()?;
        assert_eq!(log.take(), []);
        run(&mut app, 2);
        assert_eq!(log.take(), [(3, 0.1 + 0.2), (0, 0.0), (3, -9.81)]);
    }
    Ok(())
}

#[test]
fn director_edits_pause_step_and_resume() -> Result<()> {
    for mut app in every_mode() {
        let log = Log::new();
        let frames = log.clone();
        app.add_job(Phase::Update, "note", move |time: Read<Time>| frames.push(time.frame()))?;
        for edit in [DirectorEdit::Pause, DirectorEdit::SingleStep, DirectorEdit::Resume] {
            app.remote().send_edit(edit)?;
            run(&mut app, 3);
        }
        assert_eq!(log.take(), [1, 5, 8, 9]);
    }
    Ok(())
}

#[test]
fn an_edit_that_could_not_be_replayed_is_refused_with_the_reason() -> Result<()> {
    let mut app = App::new();
    let refused = |result: Result<()>, reason: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    };
    refused(app.remote().send_edit(Gravity(1.0)), "`App::add_edit`");
    refused(app.add_edit("director", |_: Gravity| {}), "another type has the name");
    refused(app.add_edit(&"g".repeat(257), |_: Gravity| {}), "257 bytes");
    app.add_edit("gravity", |_: Gravity| {})?;
    app.add_edit("note", |_: String| {})?;
    refused(app.add_edit("pull", |_: Gravity| {}), "already, as \"gravity\"");
    refused(app.remote().send_edit(Gravity(f64::NAN)), "NaN");
    refused(app.remote().send_edit("a".repeat(1 << 20)), "1048578 bytes");
    Ok(())
}

#[test]
fn a_handler_that_holds_a_remote_is_dropped_with_the_app() -> Result<()> {
    let (mut app, token) = (App::new(), Arc::new(()));
    let held = (app.remote(), token.clone());
    app.add_edit("gravity", move |_: Gravity| drop(held.clone()))?;
    drop(app);
    assert_eq!(Arc::strong_count(&token), 1);
    Ok(())
}

#[test]
fn a_batch_of_fixed_steps_takes_edits() -> Result<()> {
    let mut app = App::new();
    app.insert([0_u32; 2]);
    app.add_edit("rate", |rate: u32, mut state: Write<[u32; 2]>| state[0] = rate)?;
    app.add_job(Phase::FixedUpdate, "sum", |mut state: Write<[u32; 2]>| state[1] += state[0])?;
    app.remote().send_edit(5_u32)?;
    app.run_fixed_steps(3)?;
    assert_eq!(*app.get::<[u32; 2]>()?, [5, 15]);
    Ok(())
}
