//! Named orders, repeats and timings.

use std::time::Duration;

use frameweave_jobs::{Access, Condition, Graph, Group, Job, Place, Workers};

use crate::fixtures::{A, B, CalledJobs, in_every_mode, logging, plan_of, times};

#[test]
fn named_orders_hold_into_and_out_of_groups() {
    let mut plan = plan_of([
        Group::new("if").run_if(Condition::new(|_| true)).with(logging("2")),
        Group::new("loop").repeat_while(times(2)).with(logging("3").after("if")),
        Group::new("plain").with(logging("4").after("loop/3")),
    ]);
    plan.insert(Place::Start(""), logging("1").before("if")).unwrap();
    plan.insert(Place::End(""), logging("off").after("plain")).unwrap();
    plan.insert(Place::End(""), logging("5").after("off").pinned()).unwrap();
    plan.set_enabled("off", false).unwrap();
    let mut graph = Graph::new(&plan);
    graph.set_jitter(Some(Duration::from_micros(300)));
    in_every_mode(|workers| {
        for _ in 0..10 {
            let log = CalledJobs::default();
            graph.run(workers, &log).unwrap();
            assert_eq!(*log.lock().unwrap(), ["1", "2", "3", "3", "4", "5"]);
        }
    });
}

#[test]
fn clones_of_a_job_share_its_state_and_never_overlap() {
    let mut count = 0;
    let job = Job::new("count", move |seen: &std::sync::Mutex<Vec<u32>>, _| {
        count += 1;
        std::thread::yield_now();
        seen.lock().unwrap().push(count);
    });
    let plan = plan_of((0..8).map(|number| Group::new(number.to_string()).with(job.clone())));
    let seen = Default::default();
    in_every_mode(|workers| Graph::new(&plan).run(workers, &seen).unwrap());
    assert!(seen.into_inner().unwrap().into_iter().eq(1..=48));
}

#[test]
fn timings_count_the_calls_of_the_last_run() {
    let mut graph = Graph::new(&plan_of([
        Group::new("thrice").repeat_while(times(3)).with(logging("job")),
        Group::new("never").run_if(Condition::new(|_| false)).with(logging("job")),
    ]));
    (0..2).for_each(|_| graph.run(Workers::SERIAL, &CalledJobs::default()).unwrap());
    let calls: Vec<_> = graph.timings().map(|timing| (timing.path, timing.calls)).collect();
    assert_eq!(calls, [("thrice/job", 3), ("never/job", 0)]);
}

#[test]
fn reading_and_appending_together_count_as_writing() {
    let (mut reader, mut appender, mut both) = (Access::new(), Access::new(), Access::new());
    reader.read(A).read(B);
    appender.append(A);
    both.read(A).append(A);
    assert_eq!((reader.conflict(&reader), appender.conflict(&appender)), (None, None));
    assert_eq!((reader.conflict(&appender), both.conflict(&both)), (Some(A), Some(A)));
    assert!(both.covers(&appender) && !both.covers(&reader) && !reader.covers(&appender));
}
