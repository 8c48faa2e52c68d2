//! The commands that show where a frame's time goes.

use serde_json::Value;

use crate::command::{finish, json};
use crate::frameweave;

const RUN: &str = "run swarm --backend noop --nodes 9000 --frames 5";

#[test]
fn a_report_names_a_job_of_its_critical_path_and_can_leave_it_out() {
    let report = &json(&format!("{RUN} --report"))["report"];
    let is_critical = |report: &Value, job: &Value| {
        report["limits"].as_array().unwrap().iter().any(|step| step["path"] == *job)
    };
    assert!(is_critical(report, &report["bottleneck"]));
    assert_eq!((&report["frames"], &report["predicted"][5]["cores"]), (&4.into(), &64.into()));

    let at_64 = ["low", "speedup", "high"].map(|key| report["predicted"][5][key].as_f64().unwrap());
    assert!(at_64.is_sorted() && report["machine"]["bandwidth_of_all"].as_f64() > Some(0.0));

    let job = report["bottleneck"].as_str().unwrap();
    let (out, _) = finish(frameweave(RUN).args(["--report", "--json", "--without", job]), 0);
    assert!(!is_critical(&serde_json::from_str::<Value>(&out).unwrap()["report"], &job.into()));
    assert!(finish(frameweave(RUN).arg("--report"), 0).0.contains("limits scaling"));
}

#[test]
fn a_trace_has_each_frame_and_a_lane_for_each_worker() {
    let folder = tempfile::tempdir().unwrap();
    finish(frameweave(&format!("{RUN} --workers 3 --trace t.json")).current_dir(&folder), 0);
    let text = std::fs::read_to_string(folder.path().join("t.json")).unwrap();
    let trace: Value = serde_json::from_str(&text).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let named = |name| events.iter().filter(move |event| event["name"] == name);
    let lanes = named("thread_name").map(|event| &event["args"]["name"]);
    assert!(lanes.eq(&["main", "worker 0", "worker 1", "worker 2"]));
    assert_eq!(named("PostLateUpdate/visit").filter(|event| event["cat"] == "job").count(), 5);
    assert!(events.iter().any(|event| event["cat"] == "chunk"));
}

#[test]
fn tune_recommends_one_of_the_counts_that_it_tried() {
    let tuning = json("tune empty --workers 3,2");
    assert!(tuning["recommended"] == 2 || tuning["recommended"] == 3);
    assert!(tuning["trials"].as_array().unwrap().iter().map(|it| &it["workers"]).eq(&[0, 2, 3]));
}

#[test]
fn bench_labels_its_prediction_in_the_table_and_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = frameweave("bench empty --workers 2 --frames 2 --plot p.svg");
    let (table, _) = finish(bench.current_dir(&folder), 0);
    let plot = std::fs::read_to_string(folder.path().join("p.svg")).unwrap();
    assert!(table.contains("predicted") && table.contains("64 cores"), "{table}");
    assert!(plot.contains("predicted") && plot.contains(">empty<"), "{plot}");
}

#[test]
fn a_bench_that_fails_leaves_the_old_plot() {
    let folder = tempfile::tempdir().unwrap();
    let plot = folder.path().join("p.svg");
    std::fs::write(&plot, "old").unwrap();
    finish(
        frameweave("bench empty --frames 1 --without nobody --plot p.svg").current_dir(&folder),
        1,
    );
    assert_eq!(std::fs::read_to_string(plot).unwrap(), "old");
}

#[test]
fn a_bad_file_or_job_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, code, cause) in [
        ("run --trace t.txt", 2, ".json"),
        ("run --without job", 2, "--report"),
        ("bench --plot p.png", 2, ".svg"),
        ("run empty --backend noop --trace nowhere/t.json", 1, "nowhere"),
        ("bench --plot nowhere/p.svg", 1, "nowhere"),
        ("bench empty --frames 1 --without nobody", 1, "`nobody`"),
    ] {
        let (_, err) = finish(frameweave(arguments).current_dir(&folder), code);
        assert!(err.contains(cause), "{arguments}: {err}");
    }
}
