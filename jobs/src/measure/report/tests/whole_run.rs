//! Frames that differ from each other: bursts, stalls, the slowest ones, and very many.

use super::*;
use crate::measure::clock::planted::{jump_to, sleep};
use crate::measure::report::totals::MOST_DEPARTED;

/// A group that runs `job` as many times in each frame as `rounds` says.
fn repeated(job: Job<()>, rounds: fn(u64) -> u64) -> Entry<()> {
    let (mut frame, mut round) = (0, 0);
    let is_due = Condition::new(move |()| {
        let is_due = round < rounds(frame);
        (frame, round) = if is_due { (frame, round + 1) } else { (frame + 1, 0) };
        is_due
    });
    Group::new("fixed").repeat_while(is_due).with(job).into()
}

#[test]
fn a_serial_step_that_most_frames_lack_is_the_limit() {
    // The times are 64 times those of a step of 10 ms and of 1 ms of wide work.
    for period in [3, 30] {
        let step =
            varying("step", move |frame, _| spend(if frame % period == 0 { 640 } else { 0 }));
        let report = report_over([step.writes(A), wide("draw", 0, vec![1; 64]).reads(A)], 300);
        let step = 640.0 / period as f64;
        assert_at_best(&report, |cores| (step + 64.0) / (step + 64.0 / cores));
        assert_eq!((&*report.bottleneck().unwrap().path, &report.stalls[..]), ("step", &[][..]));
    }

    let step = repeated(serial("step", 640).writes(A), |frame| u64::from(frame % 3 == 0));
    let report = report_over([step, wide("draw", 0, vec![1; 64]).reads(A).into()], 300);
    assert_eq!((report.work, report.critical_time), (ms(64), ms(1)), "these stay medians");
    let verdict = report.verdict();
    assert!(verdict.starts_with("`fixed/step` limits scaling: it takes 213.333 ms"), "{verdict}");
    assert!(verdict.contains("share it out") && verdict.contains("Next is `draw`"), "{verdict}");
    let gain = format!("from 1.3x to {:.1}x on 16 cores", report.gain[3].speedup);
    assert!(verdict.contains(&gain), "{verdict}");
    report.gain.iter().for_each(|gain| assert_near(gain.high, gain.cores as f64));
}

#[test]
fn a_steady_job_is_the_limit_beside_wide_jobs_that_stall_in_turns() {
    let stalls: [(fn(), bool, &str); 3] = [
        (|| spend(40), true, "one chunk"),
        (|| sleep(40), true, "one chunk"),
        (|| sleep(40), false, "not running"),
    ];
    for (count, (stall, is_in_chunk, cause)) in
        [2, 5].into_iter().flat_map(|n| stalls.map(|it| (n, it)))
    {
        let stalling = (0..count).map(|index| {
            varying(&format!("wide {index}"), move |frame, workers| {
                let stall_if = |here: bool| (here && frame % count == index).then(stall);
                stall_if(!is_in_chunk);
                workers.for_each(0..16, 1, |first, _| {
                    spend(1);
                    stall_if(is_in_chunk && first == 7);
                });
            })
        });
        let report = report_over(stalling.chain([serial("steady", 3)]).map(|it| it.writes(A)), 100);
        assert!(report.verdict().starts_with("`steady` limits"), "{report}");
        assert!(
            report.verdict().contains("stalls, which cost the mean frame 40.000 ms"),
            "{report}"
        );
        let wide = 16.0 * count as f64;
        assert_at_best(&report, |cores| (3.0 + wide) / (3.0 + wide / cores.min(16.0)));
        assert_eq!(report.stalls.len() as u64, count);
        for stall in &report.stalls {
            assert_eq!((stall.frames as u64, stall.lost), (100 / count, ms(40)));
            assert!(stall.path.starts_with("wide") && stall.cause.contains(cause), "{report}");
        }
    }
}

#[test]
fn a_slow_start_is_a_stall_and_the_slowest_frame() {
    let load = varying("load", |frame, _| spend(if frame == 0 { 900 } else { 1 }));
    let report = report_over([load.writes(A), serial("steady", 3).reads(A)], 60);
    assert_eq!(report.bottleneck().unwrap().path, "steady");
    assert_eq!((report.stalls[0].frames, report.stalls[0].lost), (1, ms(899)));
    assert!(report.slowest.iter().map(|it| (it.number, it.excess)).eq([(1, ms(899))]));
}

#[test]
fn each_of_the_slowest_frames_has_its_own_cause() {
    let step = repeated(serial("step", 10), |frame| if frame == 10 { 10 } else { 1 });
    let mixed = varying("mixed", |frame, workers| {
        match frame {
            20 => spend(80),
            30 => sleep(70),
            40 => drop((crate::profile::wait("disk"), sleep(60))),
            // The sixth slowest.
            60 => spend(40),
            _ => {}
        }
        workers.for_each(0..4, 1, |first, _| spend(if (frame, first) == (50, 2) { 51 } else { 1 }));
    });
    // Most of these frames are not in the sample.
    let report = report_over([step, mixed.into()], 10_000);
    let found = report.slowest.iter();
    let found = found.map(|it| (it.number, it.path.as_deref().unwrap(), it.excess, &*it.cause));
    let expected = [
        (11, "fixed/step", ms(90), "it ran 10 times, and in most frames 1"),
        (21, "mixed", ms(80), "its serial part took longer"),
        (31, "mixed", ms(70), "its thread was not running"),
        (41, "mixed", ms(60), "it waited"),
        (51, "mixed", ms(50), "one chunk took longer"),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn time_between_jobs_is_blamed_on_none() {
    let mut profiler = Profiler::new();
    timelines([serial("steady", 3)], 9, |timeline| profiler.add(timeline));
    timelines([serial("steady", 3)], 1, |timeline| {
        let mut late = timeline.clone();
        late.summary.elapsed += 5_000_000;
        profiler.add(&late);
    });
    let slowest = profiler.report_on(Machine::IDEAL, 0).slowest;
    assert!(slowest.iter().map(|it| (it.number, &it.path, it.excess)).eq([(10, &None, ms(5))]));
}

#[test]
fn a_long_run_is_covered_whole_by_a_sample_of_bounded_size() {
    const FRAMES: u64 = 20_000;
    let profiler = profile([varying("slowing", |frame, _| spend(frame + 1))], FRAMES as usize);
    assert_eq!(profiler.sampled_frames(), Profiler::FRAMES);
    let Report { frames, total_time, jobs, .. } = profiler.report_on(Machine::IDEAL, 0);
    assert_eq!((frames as u64, jobs[0].frames as u64), (FRAMES, FRAMES));
    assert_eq!([total_time, jobs[0].total_work], [ms(FRAMES * (FRAMES + 1) / 2); 2]);
    // Three standard errors of these ranks in a sample of 2,000.
    assert!(jobs[0].p50.abs_diff(ms(FRAMES / 2)) < ms(FRAMES * 34 / 1000));
    assert!(jobs[0].p99.abs_diff(ms(FRAMES * 99 / 100)) < ms(FRAMES * 7 / 1000));
}

#[test]
fn frames_of_very_many_steps_make_the_sample_smaller() {
    let profiler = profile([repeated(serial("step", 1), |_| 9000)], 30);
    assert!((1..30).contains(&profiler.sampled_frames()));
}

#[test]
fn of_endless_new_names_the_costliest_are_remembered() {
    let mut profiler = Profiler::new();
    for index in 0..MOST_DEPARTED + 50 {
        let job = serial(&index.to_string(), if index == 3 { 9 } else { 1 });
        timelines([job], 1, |timeline| profiler.add(timeline));
    }
    let jobs = profiler.report_on(Machine::IDEAL, 0).jobs;
    assert!(jobs.len() <= MOST_DEPARTED + 1 && jobs.iter().any(|job| job.path == "3"));
}

#[test]
fn clearing_forgets_the_frames_but_not_their_count() {
    jump_to(0);
    let mut profiler = profile([serial("old", 50)], 4);
    profiler.clear();
    assert!(matches!(profiler.report(), Err(Error::NoFrames)));
    timelines([varying("new", |frame, _| spend(1 + frame / 2))], 3, |it| profiler.add(it));
    let Report { frames, jobs, slowest, .. } = profiler.report_on(Machine::IDEAL, 0);
    assert_eq!((frames, jobs.len(), slowest[0].number), (3, 1, 7));
}
