//! A game played with real keys, and its replay.

use std::fs;
use std::io::read_to_string;
use std::process::Stdio;

use serde_json::Value;

use super::{Process, Screen, wait_until};
use crate::command::finish;
use crate::frameweave;

#[test]
fn a_game_played_in_a_window_replays_to_the_same_hash_headless_and_in_a_window() {
    let screen = Screen::start();
    let path = screen.folder.path().join("played.replay");
    let mut run = frameweave("run game --nodes 500 --size 320x180 --workers 2 --json --record");
    run.arg(&path).env("DISPLAY", &screen.display).stdout(Stdio::piped());
    let mut app = Process(run.spawn().unwrap());
    let await_frames = |after: &str, count: usize| {
        wait_until(&format!("{count} frames follow {after}"), || {
            let file = fs::read_to_string(&path).unwrap_or_default();
            file.split_once(after).is_some_and(|(_, it)| it.matches("\"frame\"").count() >= count)
        });
    };

    await_frames("header", 2);
    screen.xdotool("mousemove 100 100 search --name Frameweave windowfocus --sync");
    for (action, key, frames) in [
        ("key Return", "Enter", 3),
        ("keydown space", "Space", 10),
        ("keydown Left", "ArrowLeft", 20),
        ("key Escape", "Escape", 3),
        ("keyup space keyup Left key q", "\"Q\"", 3),
    ] {
        screen.xdotool(action);
        await_frames(key, frames);
    }
    screen.xdotool("key Escape");
    wait_until("Escape ends the run", || app.0.try_wait().unwrap().is_some());
    assert!(app.0.wait().unwrap().success());
    let played = read_to_string(app.0.stdout.take().unwrap()).unwrap();
    let played: Value = serde_json::from_str(&played).unwrap();

    for flags in ["--headless --workers 1", "--backend noop --workers 8", "--serial"] {
        let mut replay = frameweave(&format!("run {flags} --json --replay"));
        let (out, notices) = finish(replay.arg(&path).env("DISPLAY", &screen.display), 0);
        assert!(notices.contains("each to the recorded hash") && !notices.contains("instead"));
        let replayed: Value = serde_json::from_str(&out).unwrap();
        for field in ["sample", "frames", "hash", "step_hash"] {
            assert_eq!(played[field], replayed[field], "{field} with {flags}");
        }
    }
}
