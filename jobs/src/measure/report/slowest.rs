//! Says what made a frame slower than the median one.

use std::time::Duration;

use super::sample::Frame;
use super::summary::JobSamples;
use super::totals::Total;
use super::{SlowFrame, percentile};
use crate::measure::clock::{self, Nanos};

pub(super) fn explain<'a>(
    slow: impl Iterator<Item = &'a Frame>,
    sample: &[&Frame],
    jobs: &JobSamples<'_>,
) -> Vec<SlowFrame> {
    let usual_gaps = percentile(sample.iter().map(|frame| gaps(frame)), 50).unwrap_or(0);
    let explain = |frame: &Frame| {
        let compared = frame.totals().into_iter().map(|(path, total)| {
            let usual = jobs.usual(path);
            (total.elapsed.saturating_sub(usual.elapsed), path, total, usual)
        });
        let in_gaps = gaps(frame).saturating_sub(usual_gaps);
        let (path, excess, cause) = match compared.max_by_key(|job| job.0) {
            Some((excess, path, total, usual)) if excess >= in_gaps => {
                (Some(path.to_owned()), excess, cause(total, usual, excess))
            }
            _ => (None, in_gaps, "a thread was slow to wake, or had lost its core".into()),
        };
        let [elapsed, excess] = [frame.summary.elapsed, excess].map(Duration::from_nanos);
        SlowFrame { number: frame.number, elapsed, path, excess, cause }
    };
    slow.map(explain).collect()
}

/// The first reason that accounts for half of a job's `excess` over its usual time.
fn cause(total: Total, usual: Total, excess: Nanos) -> String {
    let explains = |of: fn(Total) -> Nanos| 2 * of(total).saturating_sub(of(usual)) >= excess;
    let more_calls = total.calls.saturating_sub(usual.calls);
    if explains(|it| it.cost.waited) {
        "it waited".into()
    } else if usual.calls == 0 {
        "it does not run in most frames".into()
    } else if 2 * more_calls * (usual.elapsed / usual.calls) >= excess {
        format!("it ran {} times, and in most frames {}", total.calls, usual.calls)
    } else if explains(|it| it.cost.absent) {
        "its thread was not running".into()
    } else if explains(|it| it.cost.serial) {
        "its serial part took longer".into()
    } else if explains(|it| it.cost.longest) {
        "one chunk took longer".into()
    } else if explains(|it| it.cost.wide) {
        "its chunks took longer, or were more".into()
    } else {
        "fewer workers helped it, or it shares a pass with slower buckets".into()
    }
}

/// The time in which no job ran on any thread.
fn gaps(frame: &Frame) -> Nanos {
    let intervals = frame.calls().map(|(_, call)| {
        (clock::between(frame.summary.start, call.interval.start), call.interval.elapsed)
    });
    let mut intervals: Vec<_> = intervals.collect();
    intervals.sort_unstable();
    let (mut covered, mut reached) = (0, 0);
    for (start, elapsed) in intervals {
        covered += (start + elapsed).saturating_sub(reached.max(start));
        reached = reached.max(start + elapsed);
    }
    frame.summary.elapsed.saturating_sub(covered)
}
