//! A signal ends a command promptly, and leaves files that open.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, read_to_string};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};

use frameweave::{Image, Recording};
use serde_json::Value;

use crate::command::finish;
use crate::output_files::Folder;
use crate::window::screen::{Process, Screen, wait_until};

const FILES: &str = "--record a.replay --trace a.json --screenshot a.png";

fn start(command: &mut Command) -> Process {
    start_with("--default-signal", command)
}

fn start_with(signals: &str, command: &Command) -> Process {
    let mut command = crate::with_signals(signals, command);
    Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

/// Waits for a frame, by the trace that the first one creates.
fn await_frame(folder: &Folder) {
    wait_until("a frame has run", || folder.path("a.json").exists());
}

fn send(signal: &str, process: &Process) {
    let kill = format!("kill -{signal} {}", process.0.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn end_by(signal: &str, process: &mut Process) -> ExitStatus {
    send(signal, process);
    wait_until("the process ends", || process.0.try_wait().unwrap().is_some());
    process.0.wait().unwrap()
}

/// At 0.1 frames a second, a run that slept on would have run a second frame.
#[track_caller]
fn assert_saved_one_frame(folder: &Folder, process: &mut Process) {
    let results: Value = serde_json::from_reader(process.0.stdout.take().unwrap()).unwrap();
    assert_eq!(results["frames"], 1);
    assert_eq!(Recording::open(folder.path("a.replay")).unwrap().frames(), 1);
    assert_eq!(folder.traced_frames("a.json"), 1);
    Image::open(folder.path("a.png")).unwrap();
}

#[test]
fn a_signal_wakes_a_slow_run_which_saves_its_files_and_says_that_it_is_unfinished() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let run = format!("run empty --headless --size 32x32 --fps 0.1 --frames 9 --json {FILES}");
        let mut process = start(&mut folder.command(&run));
        await_frame(&folder);
        assert_eq!(end_by(signal, &mut process).code(), Some(130));
        assert_saved_one_frame(&folder, &mut process);
        assert!(read_to_string(process.0.stderr.take().unwrap()).unwrap().contains("1 of 9"));
    }
}

#[test]
fn a_signal_closes_a_slow_window_and_fails_only_if_more_frames_were_asked_for() {
    let screen = Screen::start();
    for (flags, code) in [("", 0), ("--frames 9", 130)] {
        let folder = Folder::new();
        let run = format!("run empty --size 32x32 --fps 0.1 --json {flags} {FILES}");
        let mut process = start(folder.command(&run).env("DISPLAY", &screen.display));
        await_frame(&folder);
        assert_eq!(end_by("INT", &mut process).code(), Some(code));
        assert_saved_one_frame(&folder, &mut process);
    }
}

#[test]
fn an_interrupted_replay_does_not_claim_to_have_checked_it_all() {
    let screen = Screen::start();
    for flags in ["--backend noop", ""] {
        let folder = Folder::new();
        finish(
            &mut folder.command("run empty --backend noop --size 32x32 --frames 9 --record r"),
            0,
        );
        let run = format!("run --replay r --fps 0.1 --trace a.json {flags}");
        let mut process = start(folder.command(&run).env("DISPLAY", &screen.display));
        await_frame(&folder);
        assert_eq!(end_by("TERM", &mut process).code(), Some(130));
        let notices = read_to_string(process.0.stderr.take().unwrap()).unwrap();
        assert!(notices.contains("1 of 9") && !notices.contains("each to the"), "{notices}");
    }
}

#[test]
fn a_killed_run_leaves_a_trace_and_a_recording_that_open() {
    let folder = Folder::new();
    let run = "run empty --backend noop --fps 0.1 --record a.replay --trace a.json";
    let mut process = start(&mut folder.command(run));
    await_frame(&folder);
    end_by("KILL", &mut process);
    assert_eq!(folder.traced_frames("a.json"), 1);
    assert_eq!(Recording::open(folder.path("a.replay")).unwrap().frames(), 1);
}

#[test]
fn a_signal_ends_a_run_that_is_blocked_on_a_pipe() {
    let folder = Folder::new();
    folder.make_pipe("a.json");
    let mut process =
        start(&mut folder.command("run empty --backend noop --frames 9999999 --trace a.json"));
    let mut pipe = File::open(folder.path("a.json")).unwrap();
    pipe.read_exact(&mut [0]).unwrap();
    let status = format!("/proc/{}/stat", process.0.id());
    wait_until("the pipe is full", || fs::read_to_string(&status).unwrap().contains(") S "));
    assert_eq!(end_by("TERM", &mut process).code(), Some(130));
}

#[test]
fn a_signal_ends_bench_and_tune_and_no_file_changes() {
    let folder = Folder::new();
    folder.write("old.svg", "old");
    let before = folder.contents();
    for arguments in [
        "bench empty --frames 999999999 --plot old.svg",
        "bench empty --frames 999999999 --plot new.svg",
        "tune boids",
    ] {
        let mut process = start(&mut folder.command(arguments));
        let mut notices = BufReader::new(process.0.stderr.take().unwrap()).lines();
        assert!(notices.any(|line| line.unwrap().starts_with("Timing")));
        assert_eq!(end_by("TERM", &mut process).signal(), Some(15));
        assert!(folder.contents() == before);
    }
}

#[test]
fn a_run_under_nohup_outlives_a_hang_up_and_still_ends_in_order() {
    let folder = Folder::new();
    let run = folder
        .command("run empty --backend noop --fps 50 --frames 999999 --trace a.json --record r");
    let mut process = start_with("--default-signal --ignore-signal=HUP", &run);
    await_frame(&folder);
    send("HUP", &process);
    let frames = || Recording::open(folder.path("r")).map_or(0, |it| it.frames());
    let before = frames();
    wait_until("the run goes on", || frames() > before + 10);
    assert_eq!(end_by("TERM", &mut process).code(), Some(130));
}
