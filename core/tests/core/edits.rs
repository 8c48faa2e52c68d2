//! Typed edits from hosts, panels and other threads.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::thread;

use frameweave::prelude::*;
use serde::de::DeserializeOwned;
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

#[test]
fn an_edit_is_refused_unless_it_comes_back_from_json_as_it_was() {
    fn sent<T: Serialize + DeserializeOwned + 'static>(edit: T) -> Result<()> {
        let mut app = App::new();
        app.add_edit("edit", |_: T| {})?;
        app.remote().send_edit(edit)
    }
    #[derive(Serialize, Deserialize)]
    enum Deep {
        Gap { sizes: Vec<(u8, Option<f64>)> },
        Other(Option<Gravity>),
    }
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Either {
        Small(u8),
        Large(u64),
    }
    let refusals = [
        sent(Some(f32::INFINITY)),
        sent(Some(None::<u8>)),
        sent(Some(())),
        sent(Deep::Gap { sizes: vec![(0, None), (1, Some(f64::NEG_INFINITY))] }),
        sent(Deep::Other(Some(Gravity(f64::NAN)))),
        sent(HashMap::from([(1, Some(f32::NAN))])),
        sent(Either::Large(1)),
    ];
    for (row, result) in refusals.into_iter().enumerate() {
        assert!(result.is_err_and(|it| it.to_string().contains("another value")), "row {row}");
    }
    let accepted = [
        sent((Some(Some(-0.0_f32)), None::<()>, f32::MIN_POSITIVE, 0.1 + 0.2, u128::MAX, 'é')),
        sent(Deep::Gap { sizes: vec![(0, None), (1, Some(1e300))] }),
        sent(HashSet::<u32>::from_iter(0..100)),
        sent(HashMap::<u32, String>::from_iter((0..100).map(|it| (it, format!("{it}\n"))))),
        sent(serde_json::json!({ "a": [1, -1, 1.0, null] })),
        sent(serde_json::value::RawValue::from_string("[1,\n2]".into()).unwrap()),
        sent((Either::Small(1), Either::Large(256))),
    ];
    accepted.into_iter().for_each(Result::unwrap);
}
