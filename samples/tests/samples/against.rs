//! `bench --against`, with this very build and with scripts that stand in for another.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;
use tempfile::TempDir;

use crate::command::finish;
use crate::frameweave;

const BENCH: &str = "bench empty --workers 2 --frames 4 --rounds 2 --against other";

/// A folder with a script `other`, which has the sample `empty` and does `run` for any run.
fn other_that(run: &str) -> TempDir {
    script(&format!(
        "case $1 in --version) echo frameweave 0.1.0;; list) echo empty 0 nodes;; *) {run};; esac"
    ))
}

fn script(text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other");
    std::fs::write(&path, format!("#!/bin/sh\n{text}\n")).unwrap();
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    folder
}

fn print_results(frames: u32, p50: &str) -> String {
    format!(r#"echo '{{"sample":"empty","nodes":0,"frames":{frames},"frame_ms":{{"p50":{p50}}}}}'"#)
}

#[test]
fn a_build_is_compared_with_itself_in_each_mode() {
    let mut bench = frameweave("bench swarm --nodes 50 --workers 2 --frames 2 --rounds 3 --json");
    let (out, _) = finish(bench.args(["--against", env!("CARGO_BIN_EXE_frameweave")]), 0);
    let table = &serde_json::from_str::<Value>(&out).unwrap()["samples"][0];
    assert!(table["nodes"] == 50 && table["other_nodes"] == 50, "{out}");
    let rows = table["runs"].as_array().unwrap();
    assert!(rows.iter().map(|row| &row["workers"]).eq(&[0, 2]));
    for row in rows {
        let [low, ratio, high, this, other] =
            ["low", "ratio", "high", "this_ms", "other_ms"].map(|key| row[key].as_f64().unwrap());
        assert!(low <= ratio && ratio <= high && (this / other / ratio - 1.0).abs() < 1e-9);
        assert_eq!(row["verdict"] == "noise", low <= 1.0 && 1.0 <= high);
        assert_eq!(row["rounds_ms"].as_array().unwrap().len(), 3);
    }
}

#[test]
fn the_other_build_gets_only_flags_of_the_first_release_and_none_of_our_variables() {
    let log = "echo $* $FRAMEWEAVE_WORKERS >> log";
    let folder = other_that(&format!("{log}; {}", print_results(5, "9e7")));
    let mut bench = frameweave(&format!("{BENCH} --pipelined"));
    let (out, _) = finish(bench.current_dir(&folder).env("FRAMEWEAVE_WORKERS", "3"), 0);
    assert!(out.contains("90000000.000") && out.contains("95% interval"), "{out}");
    let run =
        |mode| format!("run empty --backend noop --json --frames 5 --nodes=0 {mode} --pipelined\n");
    let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
    assert_eq!(log, (run("--serial") + &run("--workers=2")).repeat(2));
}

#[test]
fn a_sample_that_the_other_build_lacks_is_an_error_if_named_and_else_left_out() {
    let folder = other_that(&print_results(5, "1"));
    let (out, err) = finish(frameweave(&format!("{BENCH} swarm")).current_dir(&folder), 1);
    assert!(out.is_empty() && err.contains("no sample `swarm`"), "{err}");
    let (out, err) = finish(frameweave(&BENCH.replace("empty", "")).current_dir(&folder), 0);
    assert!(out.starts_with("empty:") && err.contains("Left out `swarm`"), "{err}");
}

#[test]
fn a_program_that_is_missing_or_not_ours_or_talks_nonsense_is_named_with_the_cause() {
    for (folder, cause) in [
        (tempfile::tempdir().unwrap(), "did not start"),
        (script("echo hello"), "printed \"hello\"; give the path of a `frameweave`"),
        (script("cat"), "printed nothing"),
        (script("exec yes"), "printed over 4 MiB"),
        (other_that("echo error: no such flag >&2; exit 2"), "error: no such flag"),
        (other_that("echo done"), "make no sense"),
        (other_that("echo {}"), "missing field"),
        (other_that(&print_results(4, "1")), "it ran 4 frames"),
        (other_that(&print_results(5, "0")), "cannot take 0.0 ms"),
        (other_that(&print_results(5, "-1")), "cannot take -1.0 ms"),
        (other_that(&print_results(5, "null")), "make no sense"),
    ] {
        let (out, err) = finish(frameweave(BENCH).current_dir(&folder), 1);
        assert!(out.is_empty() && err.contains("/other`") && err.contains(cause), "{err}");
    }
}

#[test]
fn flags_that_do_not_go_with_a_comparison_are_usage_errors() {
    for flags in [
        "--rounds 3",
        "--against a --rounds 1",
        "--against a --plot p.svg",
        "--against a --workers auto",
    ] {
        finish(&mut frameweave(&format!("bench empty {flags}")), 2);
    }
}
