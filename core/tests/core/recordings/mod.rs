//! Recording and replay, on an app whose hash takes in all that reaches it.

mod damage;
mod fuzz;
mod replay;
mod tasks;
mod versions;

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::time::Duration;

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::apps::app_on;

const FRAMES: u64 = 12;

/// Whole numbers only, so that its hash is the same on every platform.
#[derive(Default)]
struct Ledger(Vec<i64>);

#[derive(Serialize, Deserialize)]
struct Deposit {
    amount: i64,
    note: String,
}

fn ledger_app(workers: usize) -> Result<App> {
    let mut app = app_on(workers);
    app.insert(Ledger::default());
    app.hash_resource(|ledger: &Ledger, hasher| {
        ledger.0.iter().for_each(|entry| hasher.write(&entry.to_le_bytes()));
    });
    app.add_edit("deposit", |Deposit { amount, note }, mut ledger: Write<Ledger>| {
        ledger.0.extend([amount, note.len() as i64]);
    })?;
    app.add_job(Phase::EarlyUpdate, "note input", note_input)?;
    app.add_job(Phase::Update, "note time", |time: Read<Time>, mut ledger: Write<Ledger>| {
        ledger.0.push(time.unscaled_delta().as_nanos() as i64);
    })?;
    Ok(app)
}

fn note_input(
    input: Read<Input>,
    viewport: Read<Viewport>,
    mut ledger: Write<Ledger>,
    mut tasks: Write<Tasks>,
) -> Result<()> {
    let touch = input.touches().first().map(|touch| touch.position);
    let points = [input.cursor(), Some(input.wheel()), touch, Some(viewport.logical_size())];
    ledger.0.extend(points.iter().flatten().flat_map(|at| [at.x as i64, at.y as i64]));
    ledger.0.extend([input.held(Key::Space), input.held(Button::Left)].map(i64::from));
    ledger.0.extend(input.text().bytes().map(i64::from));
    if input.just_pressed(Key::Space) {
        tasks.spawn(|_| 77, |result: i64, mut ledger: Write<Ledger>| ledger.0.push(result))?;
    }
    Ok(())
}

/// Records [`FRAMES`] frames with something of every kind in them, and returns their hashes.
fn record_session(path: &Path) -> Result<Vec<u64>> {
    let mut app = ledger_app(0)?;
    app.record(path, &("ledger", 7))?;
    let (remote, position) = (app.remote(), Vec2::new(40.5, 30.0));
    let mut hashes = Vec::new();
    for frame in 1..=FRAMES {
        match frame {
            1 => app.send_input(InputEvent::Key { key: Key::Space, pressed: true }),
            2 => [
                InputEvent::CursorMoved(position),
                InputEvent::Wheel(Vec2::NAN),
                InputEvent::Wheel(Vec2::NEG_Y),
                InputEvent::Button { button: Button::Left, pressed: true },
                InputEvent::Text('ж'),
                InputEvent::Touch { id: 3, phase: PointerPhase::Pressed, position },
            ]
            .into_iter()
            .for_each(|event| app.send_input(event)),
            3 => remote.send_edit(Deposit { amount: -5, note: "\"rent\"\n€".into() })?,
            4 => app.set_viewport(Viewport::new(UVec2::new(640, 480), 2.0)?)?,
            5 => app.get_mut::<Director>()?.pause(),
            6 => app.get_mut::<Director>()?.single_step(),
            7 => remote.send_edit(DirectorEdit::Resume)?,
            8 => remote.post(|| {}),
            9 => app.send_input(InputEvent::FocusLost),
            10 => app.send_input(InputEvent::CursorLeft),
            11 => app.get_mut::<Director>()?.set_playing(false),
            _ => {}
        }
        app.step(Duration::from_nanos(16_000_000 + frame))?;
        hashes.push(app.state_hash());
    }
    Ok(hashes)
}

/// Replays to the end, and returns each frame's hash.
fn replay_in(app: &mut App, recording: Recording) -> Result<Vec<u64>> {
    app.replay(recording)?;
    let mut hashes = Vec::new();
    while app.step(Duration::ZERO)? != Status::Ended {
        hashes.push(app.state_hash());
    }
    Ok(hashes)
}

/// A file in a folder that goes when the first is dropped.
fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    (folder, path)
}

#[track_caller]
fn assert_fails_with<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
