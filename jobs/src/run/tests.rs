//! Runs under a clock that jumps.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::measure::clock::Nanos;
use crate::measure::clock::planted::{jump_to, spend};
use crate::{Detail, Graph, Job, Place, Plan, Pool, Profiler, Timeline, Trace, Workers};

const HOUR: Nanos = 3_600_000_000_000;

/// Back to where a counter is reset, and far forward.
const JUMPS: [Nanos; 2] = [0, Nanos::MAX - HOUR];

fn graph_of<C: Sync>(job: Job<C>) -> Graph<C> {
    let mut plan = Plan::new();
    plan.insert(Place::End(""), job).unwrap();
    Graph::new(&plan)
}

#[test]
fn a_jump_spoils_the_timings_of_one_run_and_no_others() {
    for reading in JUMPS {
        let mut graph = graph_of(Job::new("wide", |jump: &Option<Nanos>, run| {
            run.workers().for_each(0..3, 1, |first, _| {
                spend(1);
                jump.iter().filter(|_| first == 1).for_each(|&reading| jump_to(reading));
            });
        }));
        graph.set_detail(Detail::Chunks);
        let (mut timeline, mut profiler) = (Timeline::default(), Profiler::new());
        let mut trace = Trace::new(Vec::new()).unwrap();
        jump_to(HOUR);
        for jump in [None, Some(reading), None, None] {
            graph.run(Workers::SERIAL, &jump).unwrap();
            graph.read_timeline(&mut timeline);
            profiler.add(&timeline);
            trace.add(&timeline).unwrap();
            if jump.is_none() {
                assert_eq!([timeline.elapsed(), graph.work()], [Duration::from_millis(3); 2]);
            }
        }
        assert_eq!(profiler.report().unwrap().p50, Duration::from_millis(3));

        let json: serde_json::Value = serde_json::from_slice(&trace.finish().unwrap()).unwrap();
        let frames = json["traceEvents"].as_array().unwrap().iter();
        let starts: Vec<_> =
            frames.filter(|it| it["cat"] == "frame").map(|it| it["ts"].as_f64().unwrap()).collect();
        assert!(starts.is_sorted() && starts[3] - starts[2] == 3000.0, "{starts:?}");
    }
}

#[test]
fn resting_workers_still_wake_after_a_jump() {
    for reading in JUMPS {
        let mut graph =
            graph_of(Job::new("probe", |(length, on_worker): &(u64, AtomicBool), _| {
                on_worker.store(rayon::current_thread_index().is_some(), Relaxed);
                // A worker keeps the real clock.
                if !on_worker.load(Relaxed) {
                    spend(*length);
                }
            }));
        let pool = Pool::new(2).unwrap();
        let mut used_worker = |milliseconds| {
            let probe = (milliseconds, AtomicBool::new(false));
            graph.run(pool.workers(), &probe).unwrap();
            probe.1.into_inner()
        };
        jump_to(HOUR);
        assert!((0..10_000).any(|_| !used_worker(0)));
        jump_to(reading);
        assert_eq!([used_worker(0), used_worker(2), used_worker(2)], [false, false, true]);
    }
}
