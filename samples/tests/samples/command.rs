//! The command line: its reports, pictures and errors.

use std::process::Command;

use frameweave_samples::Sample;
use image::{Rgb, RgbImage};
use serde_json::Value;

use crate::frameweave;

/// Standard output and standard error of a command that must exit with `code`.
#[track_caller]
pub(crate) fn finish(command: &mut Command, code: i32) -> (String, String) {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?}: {err}");
    assert!(!err.contains("panicked"), "{command:?}: {err}");
    (out, err)
}

#[track_caller]
pub(crate) fn json(arguments: &str) -> Value {
    serde_json::from_str(&finish(frameweave(arguments).arg("--json"), 0).0).unwrap()
}

#[test]
fn list_names_every_sample() {
    let (out, _) = finish(&mut frameweave("list"), 0);
    let names = out.lines().map(|line| line.split(' ').next().unwrap());
    assert!(names.eq(Sample::ALL.iter().map(|sample| sample.name)), "{out}");
}

#[test]
fn run_reports_in_json() {
    let run = |flags| json(&format!("run swarm --backend noop --nodes 500 --frames 7 {flags}"));
    let report = run("--workers 3");
    let counts =
        [("nodes", 500), ("workers", 3), ("frames", 7), ("visible", 500), ("draw_calls", 4)];
    for (field, count) in counts {
        assert_eq!(report[field], count, "{field}");
    }
    assert_eq!([&report["sample"], &report["backend"]], ["swarm", "noop"]);
    assert!(["p50", "p99", "max"].iter().all(|field| report["frame_ms"][field].is_f64()));
    assert!(report["stages"]["PostLateUpdate/visit"].is_f64());
    assert!(report["memory_bytes"].is_u64());
    assert_eq!(report["hash"], run("--serial")["hash"]);
    assert_ne!(report["hash"], run("--seed 1")["hash"]);
}

#[test]
fn run_and_bench_report_the_apps_step_hash_whatever_the_view() {
    let mut app = crate::build("swarm", 50);
    // `bench` runs ten frames before those that it times.
    for _ in 0..11 {
        app.step(frameweave_samples::FRAME).unwrap();
    }
    let expected = format!("{:016x}", app.step_hash());
    let run =
        |size| json(&format!("run swarm --backend noop --nodes 50 --frames 11 --size {size}"));
    let (small, large) = (run("64x64"), run("640x480"));
    assert!(small["step_hash"] == expected && large["step_hash"] == expected, "{small}");
    assert_ne!(small["hash"], large["hash"]);
    let bench = json("bench swarm --nodes 50 --workers 2 --frames 1");
    assert!((0..2).all(|row| bench["samples"][0]["runs"][row]["step_hash"] == expected));
}

#[cfg(target_os = "linux")]
#[test]
fn run_with_no_display_goes_headless_and_says_so() {
    let (out, err) = finish(&mut frameweave("run --nodes 200 --size 64x64"), 0);
    assert!(err.contains("Running headless for 3 seconds"), "{err}");
    assert!(out.starts_with("galaxy: 200 nodes") && out.contains("whole frame"), "{out}");
}

#[test]
fn bench_compares_each_worker_count_with_serial_mode() {
    let report = json("bench churn --nodes 500 --workers 1,3 --frames 2");
    let runs = report["samples"][0]["runs"].as_array().unwrap();
    assert_eq!(runs.iter().map(|run| &run["workers"]).collect::<Vec<_>>(), [0, 1, 3]);
    assert_eq!(runs[0]["speedup"], 1.0);
    assert!(runs.iter().all(|run| run["hash"] == runs[0]["hash"] && run["cpu_ms"].is_f64()));

    let (out, _) = finish(&mut frameweave("bench empty --workers 2 --frames 2"), 0);
    for word in ["p50", "p99", "speed-up", "efficiency", "CPU", "hash", "serial", "2 workers"] {
        assert!(out.contains(word), "{out}");
    }
}

#[test]
fn an_automatic_count_comes_from_the_flag_or_the_variable_and_gives_the_same_hash() {
    let run = "run churn --backend noop --nodes 3000 --frames 60";
    let (serial, auto) = (json(&format!("{run} --serial")), json(&format!("{run} --workers auto")));
    assert!(auto["hash"] == serial["hash"] && auto["auto_workers"].is_u64(), "{auto}");
    assert!(serial.get("auto_workers").is_none());
    for (flag, is_auto) in [("", true), ("--workers 2", false)] {
        let (out, _) =
            finish(frameweave(&format!("{run} {flag}")).env("FRAMEWEAVE_WORKERS", "auto"), 0);
        assert!(
            out.contains("auto, ending on") == is_auto
                && out.contains(auto["hash"].as_str().unwrap()),
            "{out}"
        );
    }
    let bench = json("bench empty --workers auto,2 --frames 1");
    assert_eq!(bench["samples"][0]["runs"][2]["auto"], true);
}

#[test]
fn a_bad_flag_is_a_usage_error_that_names_it() {
    for (arguments, cause) in [
        ("run --colour", "--colour"),
        ("run nebula", "nebula"),
        ("run --workers 0", "--workers"),
        ("run --workers best", "or `auto`"),
        ("run --workers 2 --serial", "--serial"),
        ("run --nodes 99999999999", "--nodes"),
        ("run --unchecked", "--replay"),
        ("run --unchecked --seed 1", "--unchecked"),
        ("run --frames 0", "--frames"),
        ("run --fps NaN", "--fps"),
        ("run --size 0x10", "--size"),
        ("run --size 99999x10", "--size"),
        ("run --backend glide", "glide"),
        ("run --screenshot shot.gif", ".png"),
        ("bench --workers 1,0", "--workers"),
    ] {
        let (out, err) = finish(&mut frameweave(arguments), 2);
        assert!(out.is_empty() && err.contains(cause), "{arguments}: {err}");
    }
}

#[test]
fn any_other_failure_exits_with_1_and_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("broken.png"), b"\x89PNG\r\n\x1a\nand no more").unwrap();
    for (arguments, cause) in [
        ("run --texture missing.png", "missing.png"),
        ("run --texture broken.png", "broken.png"),
        ("run --backend noop --screenshot shot.png", "noop"),
        ("run --screenshot nowhere/shot.png", "nowhere"),
    ] {
        let (out, err) = finish(frameweave(arguments).current_dir(&folder), 1);
        assert!(out.is_empty() && err.contains(cause), "{arguments}: {err}");
    }
    let (_, err) = finish(frameweave("run empty").env("FRAMEWEAVE_WORKERS", "0"), 1);
    assert!(err.contains("FRAMEWEAVE_WORKERS"), "{err}");
}

#[test]
fn a_screenshot_shows_the_galaxy_in_the_given_texture() {
    let folder = tempfile::tempdir().unwrap();
    RgbImage::from_pixel(8, 8, Rgb([0, 255, 0])).save(folder.path().join("green.png")).unwrap();
    let centre = |flags| {
        let run = "run --headless --nodes 5000 --frames 2 --size 320x180 --screenshot shot.png";
        finish(frameweave(&format!("{run} {flags}")).current_dir(&folder), 0);
        let shot = image::open(folder.path().join("shot.png")).unwrap().into_rgb8();
        assert_eq!(shot.dimensions(), (320, 180));
        shot.get_pixel(160, 90).0
    };
    let (glow, green) = (centre(""), centre("--texture green.png"));
    assert!(glow.iter().all(|&channel| channel > 128), "{glow:?}");
    assert!(green[0] < 20 && green[1] > 128 && green[2] < 20, "{green:?}");
}

#[test]
fn graph_prints_the_loop_or_its_labelled_edges() {
    let (tree, _) = finish(&mut frameweave("graph swarm"), 0);
    let phases = tree.lines().filter(|line| !line.starts_with(' '));
    let phases: Vec<_> = phases.filter_map(|line| line.split(' ').next()).collect();
    let all =
        "Initialization EarlyUpdate FixedUpdate PreUpdate Update PreLateUpdate PostLateUpdate";
    assert_eq!(phases.join(" "), all, "{tree}");

    let (dot, _) = finish(&mut frameweave("graph swarm --dot"), 0);
    assert!(dot.starts_with("digraph"), "{dot}");
    assert!(dot.lines().any(|line| line.contains("->") && line.contains("Packets")), "{dot}");
    assert!(dot.contains("\"Update/buckets/"), "{dot}");
    assert!(!dot.contains("FixedUpdate/buckets/"), "{dot}");
    finish(&mut frameweave("graph nothing"), 2);
}

#[test]
fn stages_leave_out_jobs_that_ran_only_in_warm_up() {
    let report = json("run swarm --backend noop --nodes 500 --frames 30");
    let paths = report["stages"].as_object().unwrap().keys();
    let buckets: Vec<_> = paths.filter(|path| path.contains("/buckets/")).collect();
    assert!(!buckets.is_empty());
    assert!(buckets.iter().all(|path| path.starts_with("Update/")), "{buckets:?}");
}
