//! `--save`, `--load` and `--rollback`, and the snapshots of `siege` and `game`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use frameweave::Save;
use frameweave::prelude::*;
use frameweave_samples::{FRAME, Round, Screen};
use serde_json::Value;

use crate::command::finish;
use crate::{build, frameweave};

const SIEGE: &str = "siege --nodes 400 --seed 5";

#[track_caller]
fn run(folder: &Path, flags: &str, code: i32) -> (String, String) {
    finish(frameweave(&format!("run --json --backend noop {flags}")).current_dir(folder), code)
}

#[track_caller]
fn step_hash(folder: &Path, flags: &str) -> Value {
    serde_json::from_str::<Value>(&run(folder, flags, 0).0).unwrap()["step_hash"].take()
}

#[test]
fn the_samples_have_their_pinned_step_hashes() {
    let hashes = [SIEGE, "city --nodes 900", "forest --nodes 900", "boids --nodes 900"]
        .map(|sample| step_hash(Path::new("."), &format!("{sample} --frames 120")));
    assert_eq!(
        hashes,
        ["ad79065f71a2a249", "30f5ee81dc73a46a", "93cb3b8d5fea13a2", "e616ac02ebb5fca9"]
    );
}

#[test]
fn siege_saved_loaded_or_rolled_back_ends_as_the_unbroken_run() {
    let folder = tempfile::tempdir().unwrap();
    let hash = |flags: &str| step_hash(folder.path(), flags);
    let unbroken = hash(&format!("{SIEGE} --frames 90 --serial"));
    hash(&format!("{SIEGE} --frames 1 --workers 3 --save a"));
    hash("--load a --frames 49 --serial --save a");
    assert_eq!(hash("--load a --frames 40 --workers 8 --record b"), unbroken);
    assert_eq!(hash("--replay b --workers 2"), unbroken);
    assert_eq!(hash("--replay b --rollback 2"), unbroken);
    assert_eq!(hash(&format!("{SIEGE} --frames 90 --workers 2 --rollback 14")), unbroken);
}

#[test]
fn siege_goes_on_alike_from_a_save_of_each_step() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let [mut unbroken, mut relay, mut spare] = [(); 3].map(|()| build("siege", 300));
    unbroken.set_serial();
    spare.set_workers(3).unwrap();
    for step in 0..150 {
        relay.save(file.path(), &()).unwrap();
        spare.load(&Save::open(file.path()).unwrap()).unwrap();
        std::mem::swap(&mut relay, &mut spare);
        unbroken.step(FRAME).and(relay.step(FRAME)).unwrap();
        assert_eq!(relay.step_hash(), unbroken.step_hash(), "after step {step}");
    }
}

#[test]
fn game_survives_rollback_and_a_save_on_each_of_its_screens() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let [mut unbroken, mut other] = [(); 2].map(|()| build("game", 2000));
    // Each key, and the screen that it leads to in the end.
    let turns = [
        (Key::Enter, Screen::Playing),
        (Key::Escape, Screen::Paused),
        (Key::Escape, Screen::Playing),
        (Key::ArrowUp, Screen::GameOver),
        (Key::Enter, Screen::Playing),
    ];
    for (key, screen) in turns {
        other.save(file.path(), &()).unwrap();
        other = build("game", 2000);
        other.load(&Save::open(file.path()).unwrap()).unwrap();
        other.check_rollback(3).unwrap();
        for frame in 0..5000 {
            for app in [&mut unbroken, &mut other] {
                if frame < 2 {
                    app.send_input(InputEvent::Key { key, pressed: frame == 0 });
                }
                app.step(Duration::from_millis(20)).unwrap();
            }
            let step = |app: &App| app.get::<Time>().unwrap().step();
            // A checked app runs one step a frame, so it never makes up for a postponed one.
            other.run_fixed_steps(step(&unbroken) - step(&other)).unwrap();
            assert_eq!(other.step_hash(), unbroken.step_hash(), "{frame} frames after {key:?}");
            if frame > 100 && *other.get::<Screen>().unwrap() == screen {
                break;
            }
        }
        assert_eq!(*other.get::<Screen>().unwrap(), screen);
        assert_eq!(*other.get::<Round>().unwrap(), *unbroken.get::<Round>().unwrap());
    }
}

#[test]
fn what_cannot_be_saved_or_loaded_says_why_and_leaves_the_files() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    step_hash(folder, "game --frames 2 --save a");
    let whole = fs::read(folder.join("a")).unwrap();
    fs::write(folder.join("cut"), &whole[..whole.len() / 2]).unwrap();
    for (flags, code, words) in [
        ("--load cut --save a", 1, "cut short"),
        ("--load missing", 1, "missing"),
        ("siege --load a", 1, "it is of `game`, not `siege`"),
        ("--load a --seed 1", 2, "--seed"),
        ("--load a --record a", 1, "would overwrite"),
        ("--load a --save a --record b", 1, "would overwrite"),
        ("swarm --save a", 1, "`siege`, `game` and `playground` can"),
        ("game --save nowhere/a", 1, "nowhere"),
        ("game --rollback 0", 2, "--rollback"),
    ] {
        let (_, error) = run(folder, flags, code);
        assert!(error.contains(words), "{flags}: {error}");
    }
    assert_eq!(fs::read(folder.join("a")).unwrap(), whole);
}

/// The system kills a process that writes past its limit on the size of files.
#[cfg(target_os = "linux")]
#[test]
fn a_kill_in_the_middle_of_a_save_leaves_the_older_file_whole() {
    use std::os::unix::process::ExitStatusExt;

    let folder = tempfile::tempdir().unwrap();
    step_hash(folder.path(), &format!("{SIEGE} --frames 2 --save a"));
    let older = fs::read(folder.path().join("a")).unwrap();
    let script =
        r#"ulimit -c 0; ulimit -f 16; exec "$0" run --backend noop --load a --frames 2 --save a"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_frameweave")]).current_dir(&folder);
    assert!(shell.output().unwrap().status.signal().is_some());
    let mut sizes =
        fs::read_dir(&folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
    assert!(sizes.any(|size| size > 0 && size < older.len() as u64), "no save had begun");
    assert_eq!(fs::read(folder.path().join("a")).unwrap(), older);
}
