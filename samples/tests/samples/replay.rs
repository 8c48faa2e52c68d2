//! `--record` and `--replay`, headless.

use std::fs;
use std::path::Path;

use frameweave::App;
use frameweave_samples::FRAME;
use serde_json::{Value, json};

use crate::command::finish;
use crate::frameweave;

#[track_caller]
fn run(folder: &Path, flags: &str, code: i32) -> (String, String) {
    finish(frameweave(&format!("run --json {flags}")).current_dir(folder), code)
}

#[track_caller]
fn report(folder: &Path, flags: &str) -> Value {
    serde_json::from_str(&run(folder, &format!("--backend noop {flags}"), 0).0).unwrap()
}

#[test]
fn a_replay_needs_only_its_file_and_plays_what_a_crash_left() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let churn = "churn --nodes 700 --seed 9 --size 300x200";
    let recorded = report(folder, &format!("{churn} --frames 9 --serial --record a"));
    let replayed = report(folder, "--replay a --workers 8");
    for field in ["sample", "nodes", "frames", "visible", "hash"] {
        assert_eq!(recorded[field], replayed[field], "{field}");
    }

    let file = fs::read(folder.join("a")).unwrap();
    fs::write(folder.join("cut"), &file[..file.len() - 10]).unwrap();
    let unrecorded = report(folder, &format!("{churn} --frames 8"));
    assert_eq!(report(folder, "--replay cut")["hash"], unrecorded["hash"]);
}

#[test]
fn a_replay_that_cannot_be_right_says_why_and_leaves_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let refused = |flags: &str, code, words: &str| {
        let (_, error) = run(folder, &format!("--headless {flags}"), code);
        assert!(error.contains(words), "{error}");
    };
    report(folder, "swarm --nodes 50 --frames 2 --record a.png");
    let file = fs::read(folder.join("a.png")).unwrap();
    refused("forest --replay a.png", 1, "it is of `swarm`, not `forest`");
    refused("--replay a.png --seed 3", 2, "--seed");
    refused("--replay a.png --record a.png", 2, "--record");
    refused("--replay a.png --screenshot ./a.png", 1, "would overwrite");
    assert_eq!(fs::read(folder.join("a.png")).unwrap(), file);

    // An empty app's frames, under a header that claims otherwise.
    for (sample, side, words) in [
        ("swarm", 64, "differs at frame 1"),
        ("swarm", 99_999, "its size is 99999x99999"),
        ("no such", 64, "`frameweave list`"),
    ] {
        let header = json!({ "sample": sample, "nodes": 5, "seed": 0, "size": [side, side] });
        let mut app = App::new();
        app.record(folder.join("b"), &header).unwrap();
        app.step(FRAME).unwrap();
        refused("--replay b --backend noop", 1, words);
    }
}

#[test]
fn an_unchecked_replay_plays_past_a_difference_and_reports_its_own_hash() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // An empty app's frames, under a header that claims otherwise.
    let mut app = App::new();
    let header = json!({ "sample": "swarm", "nodes": 5, "seed": 0, "size": [64, 64] });
    app.record(folder.join("a"), &header).unwrap();
    for _ in 0..3 {
        app.step(FRAME).unwrap();
    }
    let (out, notices) = run(folder, "--backend noop --replay a --unchecked", 0);
    assert!(notices.contains("3 frames without checking"), "{notices}");
    let replayed: Value = serde_json::from_str(&out).unwrap();
    assert_ne!(replayed["hash"], format!("{:016x}", app.recorded_hash().unwrap()));
    assert_eq!(replayed["step_hash"], report(folder, "swarm --nodes 5 --frames 3")["step_hash"]);
}

#[test]
fn recordings_of_the_first_release_play_to_their_end() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/recordings");
    for sample in ["churn", "gallery"] {
        assert_eq!(report(&folder, &format!("--replay {sample}-version-1.replay"))["frames"], 20);
    }
    // The first release took its sines from the platform, and `game` shows their last bits.
    let game = "--backend noop --replay game-version-1.replay";
    assert!(run(&folder, game, 1).1.contains("differs at frame 1"));
    assert!(run(&folder, &format!("{game} --unchecked"), 0).1.contains("20 frames"));
}
