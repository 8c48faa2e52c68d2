//! Graphs whose durations are planted: their jobs move the clock, and take no real time.

mod prediction;
mod waits;
mod whole_run;

use std::time::Duration;

use crate::Machine;
use crate::measure::clock::planted::spend;
use crate::{
    Condition, Detail, Entry, Error, Graph, Group, Job, Key, Place, Plan, Profiler, Report, Sorter,
    Timeline, Workers,
};

const A: Key = Key::named("a");
const B: Key = Key::named("b");

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn serial(name: &str, length: u64) -> Job<()> {
    Job::new(name, move |(), _| spend(length))
}

/// Spends `alone` by itself, and then has a pass over chunks of these lengths.
fn wide(name: &str, alone: u64, chunks: Vec<u64>) -> Job<()> {
    Job::new(name, move |(), run| {
        spend(alone);
        run.workers().for_each(&chunks[..], 1, |_, chunk| spend(chunk[0]));
    })
}

fn timelines(
    entries: impl IntoIterator<Item = impl Into<Entry<()>>>,
    frames: usize,
    mut each: impl FnMut(&Timeline),
) {
    spend(1);
    let mut plan = Plan::new();
    entries.into_iter().for_each(|entry| plan.insert(Place::End(""), entry).unwrap());
    let (mut graph, mut timeline) = (Graph::new(&plan), Timeline::new(Detail::Chunks));
    graph.set_detail(timeline.detail());
    for _ in 0..frames {
        graph.run(Workers::SERIAL, &()).unwrap();
        graph.read_timeline(&mut timeline);
        each(&timeline);
    }
}

/// A job whose closure gets the frame's index, if it runs once in each.
fn varying(name: &str, mut work: impl FnMut(u64, Workers<'_>) + Send + 'static) -> Job<()> {
    let mut frames = 0..;
    Job::new(name, move |(), run| work(frames.next().unwrap(), run.workers()))
}

fn profile(entries: impl IntoIterator<Item = impl Into<Entry<()>>>, frames: usize) -> Profiler {
    let mut profiler = Profiler::new();
    timelines(entries, frames, |timeline| profiler.add(timeline));
    profiler
}

/// On a machine where sharing is free.
fn report_over(entries: impl IntoIterator<Item = impl Into<Entry<()>>>, frames: usize) -> Report {
    profile(entries, frames).report_on(Machine::IDEAL, 0)
}

fn report(entries: impl IntoIterator<Item = impl Into<Entry<()>>>) -> Report {
    report_over(entries, 3)
}

fn path(report: &Report) -> Vec<(&str, u128, &str)> {
    let steps = report.critical_path.iter();
    steps.map(|step| (&*step.path, step.span.as_millis(), &*step.waits_for)).collect()
}

/// Checks the best case for 2, 4 and so on up to 64 cores.
#[track_caller]
fn assert_at_best(report: &Report, speedup: impl Fn(f64) -> f64) {
    report.prediction.iter().for_each(|it| assert_near(it.high, speedup(it.cores as f64)));
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 1e-4, "{found} is not {expected}");
}

/// The longest job is wide, and the second longest is off the critical path.
fn bottlenecked() -> [Job<()>; 4] {
    [
        wide("move", 0, vec![1; 64]).writes(A),
        serial("audio", 7),
        serial("collide", 6).reads(A).writes(B),
        wide("draw", 1, vec![2; 32]).reads(B),
    ]
}

#[test]
fn the_bottleneck_is_the_serial_job_on_the_path_and_not_the_longest() {
    let report = report(bottlenecked());
    assert_eq!(path(&report), [("move", 1, "nothing"), ("collide", 6, "a"), ("draw", 3, "b")]);
    assert_eq!((report.work, report.critical_time), (ms(142), ms(10)));
    assert_eq!((report.serial_share(), report.worker_use), (10.0 / 142.0, 1.0));
    assert!(report.verdict().starts_with("`collide` limits scaling: it takes 6.000 ms of the 10"));
    assert!(report.verdict().ends_with("The most work, 46% of all, is in `draw`."), "{report}");
    // `audio` takes one core from `move` for as long as both run. The rest follows in a row.
    assert_at_best(&report, |cores| {
        let moving = (71.0 / cores).min(64.0 / (cores - 1.0));
        142.0 / (moving + 6.0 + 1.0 + (64.0 / cores).max(2.0))
    });
    assert!(report.to_string().contains("Predicted speed-up"));
}

#[test]
fn a_job_that_is_left_out_shows_the_next_limit() {
    let mut profilers = ["collide", "colide"].map(|path| Profiler::new().without(path));
    assert!(matches!(profilers[0].report(), Err(Error::NoFrames)));
    timelines(bottlenecked(), 1, |timeline| profilers.iter_mut().for_each(|it| it.add(timeline)));
    let report = profilers[0].report_on(Machine::IDEAL, 0);
    assert_eq!((report.work, path(&report)), (ms(136), vec![("audio", 7, "nothing")]));
    assert!(profilers[1].report().unwrap_err().to_string().contains("`colide`"));
}

#[test]
fn one_long_chunk_is_blamed_as_such() {
    let report = report([wide("uneven", 1, vec![1, 9, 1])]);
    assert_eq!((report.jobs[0].work, report.jobs[0].span), (ms(12), ms(10)));
    assert!(report.verdict().contains("longest chunks"));
}

#[test]
fn a_pass_inside_a_chunk_is_part_of_that_chunk() {
    let nested = Job::new("nested", |(), run| {
        let workers = run.workers();
        workers.for_each(0..4, 1, |_, _| workers.for_each(0..3, 1, |_, _| spend(1)));
    });
    let report = report([nested]);
    assert_eq!((report.work, report.critical_time), (ms(12), ms(3)));
}

#[test]
fn a_sort_counts_as_the_lists_that_more_workers_would_get() {
    let sort = Job::new("sort", |(), run| {
        Sorter::default().fill(run.workers(), 8 * 2048, |_, _| spend(16));
    });
    assert_eq!(report([sort]).critical_time, ms(2));
}

#[test]
fn main_thread_jobs_share_one_thread_in_the_order_they_are_ready() {
    let report = report([
        serial("pool", 2).writes(A),
        serial("late", 4).reads(A).pinned(),
        serial("early", 3).pinned(),
    ]);
    assert_eq!(path(&report), [("early", 3, "nothing"), ("late", 4, "the main thread")]);
    assert_at_best(&report, |_| 9.0 / 7.0);
}

#[test]
fn a_wait_is_no_work() {
    let report = report([serial("draw", 2).writes(A), serial("vsync", 14).reads(A).waits()]);
    assert_eq!((report.p50, report.work, report.worker_use), (ms(16), ms(2), 0.125));
    assert_eq!(path(&report), [("draw", 2, "nothing")]);
}

#[test]
fn each_round_has_its_own_longest_branch() {
    let (mut asked, mut round) = (0, 0);
    let twice = Condition::new(move |()| {
        asked += 1;
        asked % 3 != 0
    });
    let first_round = Condition::new(move |()| {
        round += 1;
        round % 2 == 1
    });
    let rare = Group::new("if").run_if(first_round).with(serial("rare", 5));
    let steps =
        Group::new("steps").repeat_while(twice).with(rare).with(serial("each", 3).writes(A));
    let report = report([Entry::from(steps), serial("after", 1).reads(A).into()]);
    let calls: Vec<_> = path(&report).into_iter().filter(|step| step.1 > 0).collect();
    let expected =
        [("steps/if/rare", 5, "its group"), ("steps/each", 3, "its group"), ("after", 1, "a")];
    assert_eq!((calls, report.work), (expected.to_vec(), ms(12)));
}

#[test]
fn a_timeline_has_the_start_and_end_of_each_call_and_chunk() {
    timelines([serial("short", 2), wide("long", 1, vec![3, 4])], 2, |timeline| {
        let spans = timeline.calls().chain(timeline.chunks());
        let spans: Vec<_> = spans.map(|it| (it.path, it.start, it.end, it.is_critical)).collect();
        let expected = [
            ("short", ms(0), ms(2), false),
            ("long", ms(2), ms(10), true),
            ("long", ms(3), ms(6), false),
            ("long", ms(6), ms(10), false),
        ];
        assert_eq!((spans, timeline.elapsed()), (expected.to_vec(), ms(10)));
    });
}
