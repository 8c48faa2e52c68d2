//! `FRAMEWEAVE_REPORT`, `FRAMEWEAVE_TRACE` and `FRAMEWEAVE_SERIAL`.
//!
//! The environment belongs to the process, so each program here is this binary, started again to
//! run one ignored test.

use std::fs;
use std::path::Path;
use std::process::Command;

use frameweave::prelude::*;
use frameweave_samples::FRAME;
use serde_json::Value;

use crate::command::finish;
use crate::{build, frameweave};

const HEADING: &str = "Frameweave's report on app";

/// Without this variable the programs do nothing, so that `--ignored` does not end the process.
const AS_PROGRAM: &str = "RUN_AS_PROGRAM";

fn is_a_program() -> bool {
    std::env::var_os(AS_PROGRAM).is_some()
}

/// Runs one of the programs below in `folder`, and returns its standard error.
fn program(name: &str, folder: &Path, variables: &[(&str, &str)]) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--exact", "--nocapture", &format!("variables::{name}")]);
    command.env(AS_PROGRAM, "1");
    finish(command.current_dir(folder).envs(variables.iter().copied()), 0).1
}

fn frames_in(trace: &Path) -> usize {
    let trace: Value = serde_json::from_slice(&fs::read(trace).unwrap()).unwrap();
    trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["cat"] == "frame").count()
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
#[ignore = "a program for the tests in this file"]
fn three_apps() -> Result<()> {
    if !is_a_program() {
        return Ok(());
    }
    let (_never_run, mut ends, mut dropped) = (App::new(), App::new(), App::new());
    ends.step(FRAME)?;
    ends.get_mut::<Director>()?.pause();
    ends.step(FRAME)?;
    dropped.run_fixed_steps(4)?;
    dropped.add_job(Phase::Update, "fails", || -> Result<()> { Err(Error::NoRenderer) })?;
    assert!(dropped.step(FRAME).is_err());
    ends.get_mut::<Director>()?.end();
    assert_eq!([ends.step(FRAME)?, ends.step(FRAME)?], [Status::Ended; 2]);
    eprintln!("the first has ended");
    std::env::set_current_dir("..").unwrap();
    Ok(())
}

#[test]
fn each_app_that_ran_reports_once_as_it_ends_or_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let variables = [("FRAMEWEAVE_REPORT", "1"), ("FRAMEWEAVE_TRACE", "t.json")];
    let err = program("three_apps", folder.path(), &variables);
    let (before, after) = err.split_once("the first has ended").unwrap();
    assert!(before.contains(&format!("{HEADING} 1\n2 frames")), "{err}");
    assert!(after.contains(&format!("{HEADING} 2\n5 frames")), "{err}");
    assert_eq!(err.matches("limits scaling").count(), 2, "{err}");
    assert_eq!(names_in(folder.path()), ["t-2.json", "t.json"]);
    assert_eq!(["t.json", "t-2.json"].map(|name| frames_in(&folder.path().join(name))), [2, 5]);
}

#[test]
fn variables_that_are_off_do_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let variables =
        [("FRAMEWEAVE_REPORT", "0"), ("FRAMEWEAVE_TRACE", ""), ("FRAMEWEAVE_SERIAL", "")];
    assert_eq!(program("three_apps", folder.path(), &variables), "the first has ended\n");
    assert!(names_in(folder.path()).is_empty());
}

#[test]
#[ignore = "a program for the tests in this file"]
fn exits_without_dropping() {
    if !is_a_program() {
        return;
    }
    let mut app = build("swarm", 100);
    app.step(FRAME).unwrap();
    std::process::exit(0);
}

#[test]
fn an_older_trace_stays_until_a_new_one_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (trace, variables) = (folder.path().join("t.json"), [("FRAMEWEAVE_TRACE", "t.json")]);
    fs::write(&trace, "old").unwrap();
    program("exits_without_dropping", folder.path(), &variables);
    assert_eq!(fs::read_to_string(&trace).unwrap(), "old");
    assert_eq!(names_in(folder.path()), ["t.json"]);
    program("three_apps", folder.path(), &variables);
    assert_eq!(frames_in(&trace), 2);
}

#[test]
#[ignore = "a program for the tests in this file"]
fn loses_its_folder() {
    if !is_a_program() {
        return;
    }
    let mut app = App::new();
    app.step(FRAME).unwrap();
    _ = fs::remove_dir("traces");
}

#[test]
fn a_trace_that_fails_at_the_end_says_why() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("traces")).unwrap();
    let err = program("loses_its_folder", folder.path(), &[("FRAMEWEAVE_TRACE", "traces/t.json")]);
    assert!(err.contains("t.json` could not be written: its folder does not exist"), "{err}");
}

#[test]
fn a_bad_value_is_named_before_the_first_frame() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.json")).unwrap();
    let locked = folder.path().join("locked.json");
    fs::write(&locked, "old").unwrap();
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for (name, value, cause) in [
        ("FRAMEWEAVE_REPORT", "report.txt", "it must be 1 for on"),
        ("FRAMEWEAVE_SERIAL", "2", "it must be 1 for on"),
        ("FRAMEWEAVE_TRACE", "1", "ends in .json"),
        ("FRAMEWEAVE_TRACE", "t.json/", "ends in .json"),
        ("FRAMEWEAVE_TRACE", "nowhere/t.json", "its folder does not exist"),
        ("FRAMEWEAVE_TRACE", "folder.json", "not a regular file"),
        ("FRAMEWEAVE_TRACE", "locked.json", "read-only"),
    ] {
        let mut run = frameweave("run empty --backend noop");
        let (out, err) = finish(run.current_dir(&folder).env(name, value), 1);
        assert!(out.is_empty() && err.contains(&format!("{name} is {value:?}")), "{err}");
        assert!(err.contains(cause), "{err}");
    }
    assert_eq!(names_in(folder.path()), ["folder.json", "locked.json"]);
}

#[test]
fn serial_mode_beats_the_workers_variable_but_not_a_count_in_code_and_no_result_changes() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str, variables: &[(&str, &str)]| {
        let mut run = frameweave("run churn --nodes 500 --backend noop --frames 4 --json");
        run.args(arguments.split_whitespace()).current_dir(&folder).env("FRAMEWEAVE_WORKERS", "2");
        let json: Value = serde_json::from_str(&finish(run.envs(variables.to_vec()), 0).0).unwrap();
        (json["workers"].as_u64().unwrap(), json["hash"].clone())
    };
    let (workers, hash) = run("", &[]);
    let all =
        [("FRAMEWEAVE_SERIAL", "1"), ("FRAMEWEAVE_REPORT", "1"), ("FRAMEWEAVE_TRACE", "t.json")];
    assert_eq!((workers, run("--pipelined", &all)), (2, (0, hash.clone())));
    assert_eq!(run("--workers 3", &all[..1]), (3, hash));
}
