//! Time that is not plain work: waits and rayon's tasks. And Tracy's view of it all.

use super::*;
use crate::measure::clock::planted::sleep;
use crate::measure::profile::viewer::capture;
use crate::{Trace, profile};

fn wait(length: u64) {
    let _wait = profile::wait("wait for the GPU");
    sleep(length);
}

/// Works for 2 ms and waits for 12 ms, and has four chunks that each work 1 ms and wait 5 ms.
fn submit() -> Job<()> {
    Job::new("submit", |(), run| {
        spend(2);
        wait(4);
        let outer = profile::wait("wait for the swap chain");
        wait(3);
        sleep(5);
        drop(outer);
        run.workers().for_each(0..4, 1, |_, _| {
            spend(1);
            wait(5);
        });
    })
}

#[test]
fn a_wait_inside_a_job_or_a_chunk_is_no_work() {
    let report = report([submit().writes(A), serial("think", 4).reads(A)]);
    let job = &report.jobs[0];
    assert_eq!((job.p50, job.work, job.span, job.total_wait), (ms(38), ms(6), ms(3), ms(3 * 32)));
    assert_eq!((report.work, report.critical_time, job.is_width_unknown), (ms(10), ms(7), false));
    assert_at_best(&report, |cores| 10.0 / (6.0 + 4.0 / cores.min(4.0)));
    let verdict = report.verdict();
    assert!(verdict.starts_with("`think` limits"), "{verdict}");
    assert!(verdict.contains("waits for 32.000 ms, most in `submit`"), "{verdict}");
}

#[test]
fn the_time_for_which_a_driver_blocks_is_a_wait() {
    let submit = Job::new("submit", |(), _| {
        let _driver = profile::may_block();
        spend(2);
        wait(4);
        sleep(9);
    });
    let job = report([submit]).jobs.remove(0);
    assert_eq!((job.work, job.total_wait, job.is_width_unknown), (ms(2), ms(3 * 13), false));
}

#[test]
fn a_job_that_only_waits_has_no_work_in_its_row() {
    let job = report([serial("present", 14).waits()]).jobs.remove(0);
    assert_eq!((job.work, job.total_work, job.total_wait), (ms(0), ms(0), ms(3 * 14)));
}

#[test]
fn a_trace_says_how_long_a_job_waited() {
    let mut trace = Trace::new(Vec::new()).unwrap();
    timelines([submit()], 1, |timeline| trace.add(timeline).unwrap());
    let json: serde_json::Value = serde_json::from_slice(&trace.finish().unwrap()).unwrap();
    let job = json["traceEvents"].as_array().unwrap().iter().find(|it| it["cat"] == "job");
    assert_eq!(job.unwrap()["args"]["waited_ms"], 32.0);
}

#[track_caller]
fn assert_unknown_for_8_ms_of_10(report: &Report) {
    assert!(report.jobs[0].is_width_unknown && !report.jobs[1].is_width_unknown);
    assert!(report.stalls.is_empty() && report.verdict().contains("unknown"), "{report}");
    assert!(report.to_string().contains("width unknown"));
    assert_at_best(report, |cores| 10.0 / (2.0 + 8.0 / cores));
    report.prediction.iter().for_each(|prediction| assert_near(prediction.low, 1.0));
}

#[test]
fn a_job_whose_thread_stops_for_rayons_global_pool_has_an_unknown_width() {
    let par_iter = Job::new("par_iter", |(), _| {
        spend(1);
        sleep(8);
    });
    assert_unknown_for_8_ms_of_10(&report([par_iter.writes(A), serial("plain", 1).reads(A)]));
}

#[test]
fn a_job_during_which_workers_run_rayons_tasks_has_an_unknown_width() {
    let mut profiler = Profiler::new();
    timelines([serial("par_iter", 9).writes(A), serial("plain", 1).reads(A)], 3, |timeline| {
        let mut timeline = timeline.clone();
        timeline.run.steps[0].call.as_mut().unwrap().cost.helped = 8_000_000;
        profiler.add(&timeline);
    });
    assert_unknown_for_8_ms_of_10(&profiler.report_on(Machine::IDEAL, 0));
}

#[test]
fn tracys_self_time_under_a_jobs_path_is_its_work() {
    let group = |name| Group::new(name).with(wide("move", 1, vec![2, 3, 4]));
    let entries = [Entry::from(group("early")), group("late").into(), submit().into()];
    let mut jobs = Vec::new();
    let zones = capture(|| jobs = report(entries).jobs);
    for (job, (path, work)) in
        jobs.iter().zip([("early/move", 10), ("late/move", 10), ("submit", 6)])
    {
        assert_eq!((&*job.path, job.total_work), (path, ms(3 * work)));
        assert_eq!(Duration::from_nanos(zones[path]), job.total_work);
    }
}
