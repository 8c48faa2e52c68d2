//! Lanes on real threads, and traces.

use frameweave_jobs::{Detail, Entry, Graph, Group, Job, Lane, Pool, Profiler, Timeline, Trace};
use frameweave_jobs::{MAX_SPANS, Plan, Workers};
use serde_json::Value;

use crate::fixtures::{Meeting, in_every_mode, plan_of, times, wakeful};

const AWKWARD: &str = "\"a\\\" <b>&amp;\n世界";

fn timeline_of<C: Sync>(plan: &Plan<C>, workers: Workers<'_>, data: &C) -> Timeline {
    let (mut graph, mut timeline) = (wakeful(plan), Timeline::default());
    graph.set_detail(Detail::Chunks);
    graph.run(workers, data).unwrap();
    graph.read_timeline(&mut timeline);
    timeline
}

#[test]
fn overlapping_jobs_are_on_lanes_of_their_own() {
    let meet = |name| Job::new(name, |meeting: &Meeting, _| meeting.attend(3));
    let plan = plan_of([meet("main").pinned(), meet("one"), meet("other")]);
    let timeline = timeline_of(&plan, Pool::new(2).unwrap().workers(), &Meeting::default());
    let mut lanes: Vec<_> = timeline.calls().map(|span| span.lane).collect();
    assert_eq!(lanes[0], Lane::MAIN);
    lanes.sort();
    assert!(timeline.lanes().eq(lanes));
}

#[test]
fn a_trace_has_every_call_and_chunk_on_a_named_lane_with_names_as_text() {
    let wide = Job::new(AWKWARD, |(), run| run.workers().for_each(0..50, 10, |_, _| {}));
    let inner = Group::new("inner").repeat_while(times(2)).with(wide);
    let plan = plan_of([Entry::from(Group::new("outer").repeat_while(times(3)).with(inner))]);
    let path = format!("outer/inner/{AWKWARD}");
    in_every_mode(|workers| {
        let mut trace = Trace::new(Vec::new()).unwrap();
        (0..2).for_each(|_| trace.add(&timeline_of(&plan, workers, &())).unwrap());
        let json: Value = serde_json::from_slice(&trace.finish().unwrap()).unwrap();
        let events = json["traceEvents"].as_array().unwrap();
        let count = |category, name: &str| {
            events.iter().filter(|it| it["cat"] == category && it["name"] == name).count()
        };
        assert_eq!([count("frame", "frame"), count("condition", "outer")], [2, 2 * 4]);
        assert_eq!([count("job", &path), count("chunk", &path)], [2 * 6, 2 * 6 * 5]);
        let lanes: Vec<_> = events.iter().filter(|it| it["name"] == "thread_name").collect();
        for slice in events.iter().filter(|it| it["ph"] == "X") {
            assert_eq!(lanes.iter().filter(|lane| lane["tid"] == slice["tid"]).count(), 1);
        }
    });
}

#[test]
fn names_stay_text_in_the_graph_and_the_report() {
    let plan = plan_of([Job::new(AWKWARD, |(), _| {})]);
    assert!(Graph::new(&plan).to_dot().contains(r#"[label="\"a\\\" <b>&amp;amp;\n世界"]"#));
    let mut profiler = Profiler::new();
    profiler.add(&timeline_of(&plan, Workers::SERIAL, &()));
    assert!(profiler.report().unwrap().verdict().starts_with(r#"`"a\" <b>&amp;\n世界` limits"#));
}

#[test]
fn a_timeline_stops_growing_at_its_limit() {
    let many = Job::new("many", |(), run| run.workers().for_each(0..MAX_SPANS + 5, 1, |_, _| {}));
    assert_eq!(timeline_of(&plan_of([many]), Workers::SERIAL, &()).chunks().count(), MAX_SPANS);
}

/// The pieces meet, so each is on a thread of its own, and then nap.
#[test]
fn a_real_par_iter_is_marked_on_workers_and_in_serial_mode() {
    use rayon::prelude::*;

    let pool = Pool::new(2).unwrap();
    for (workers, threads) in [(pool.workers(), 2), (Workers::SERIAL, 1)] {
        let par_iter = Job::new("par_iter", move |meeting: &Meeting, _| {
            let owner = std::thread::current().id();
            (0..2).into_par_iter().with_max_len(1).for_each(|_| {
                meeting.attend(threads);
                let is_owner = std::thread::current().id() == owner;
                std::thread::sleep(std::time::Duration::from_millis(if is_owner {
                    30
                } else {
                    20
                }));
            });
        });
        let (plan, mut profiler) = (plan_of([par_iter]), Profiler::new());
        profiler.add(&timeline_of(&plan, workers, &Meeting::default()));
        let is_marked = profiler.report().unwrap().jobs[0].is_width_unknown;
        assert!(is_marked || (cfg!(not(unix)) && threads == 1));
    }
}
