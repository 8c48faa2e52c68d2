//! Measures what the engine's always-on timings add to a frame of `swarm`.
//!
//! They cannot be switched off, so their cost is estimated: the whole time of an empty job and of
//! an empty chunk, multiplied by the numbers of job calls and chunks in a frame. Those times and
//! the frames are measured in turns.
//!
//! The estimate assumes warm caches, so a second measurement checks it. Serial mode times chunks
//! only on request, and here runs every other frame with them timed.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use frameweave::{App, Backend};
use frameweave_benches::{Result, percentiles, run, sample, warm_up};
use frameweave_jobs::{Detail, Graph, Job, Place, Plan, Timeline, Workers};
use frameweave_samples::FRAME;

const FRAMES: usize = 600;
/// The number of job calls or chunks that are timed together.
const BATCH: u32 = 1000;

fn main() -> ExitCode {
    run(|| {
        let mut app = sample("swarm", Backend::Noop)?;
        let (calls, chunks) = count_spans(&mut sample("swarm", Backend::Noop)?)?;
        let (mut empty_jobs, mut empty_chunks) = (empty_jobs()?, empty_chunks()?);
        warm_up(&mut app)?;
        let [frame, call, chunk] = medians_in_turns(|turn| match turn {
            0 => time(|| app.step(FRAME)),
            // These calls run back to back and share clock readings, one each. A lone call reads
            // the clock twice, so the time is doubled.
            1 => Ok(time(|| empty_jobs.run(Workers::SERIAL, &()))? * 2 / BATCH),
            _ => Ok(time(|| empty_chunks.run(Workers::SERIAL, &()))? / BATCH),
        })?;
        let cost = call * calls + chunk * chunks;
        println!("swarm, noop backend, {} workers, medians of {FRAMES} turns", app.workers()?);
        println!("{calls} calls at {call:?} and {chunks} chunks at {chunk:?}: {cost:.1?}");
        let percent = cost.div_duration_f64(frame) * 100.0;
        println!("{percent:.2}% of a frame of {frame:.3?} (target: under 1%)");

        app.set_serial();
        warm_up(&mut app)?;
        app.insert(Timeline::default());
        let [untimed, timed] = medians_in_turns(|turn| {
            app.get_mut::<Timeline>()?.set_detail([Detail::Calls, Detail::Passes][turn]);
            time(|| app.step(FRAME))
        })?;
        let ratio = timed.div_duration_f64(untimed);
        println!("serial mode: chunks untimed {untimed:.3?}, timed {timed:.3?}, ratio {ratio:.3}");
        Ok(())
    })
}

/// The largest numbers of job calls and of chunks in a frame after warm-up.
fn count_spans(app: &mut App) -> Result<(u32, u32)> {
    app.insert(Timeline::new(Detail::Chunks));
    warm_up(app)?;
    let (mut calls, mut chunks) = (0, 0);
    for _ in 0..60 {
        app.step(FRAME)?;
        let timeline = app.get::<Timeline>()?;
        calls = calls.max(timeline.calls().count());
        chunks = chunks.max(timeline.chunks().count());
    }
    Ok((calls.try_into()?, chunks.try_into()?))
}

fn empty_jobs() -> Result<Graph<()>> {
    let mut plan = Plan::new();
    for index in 0..BATCH {
        plan.insert(Place::End(""), Job::new(index.to_string(), |(): &(), _| {}))?;
    }
    Ok(Graph::new(&plan))
}

/// A graph of empty chunks. Each pass has only two, so that a chunk bears the largest possible
/// share of the cost of timing its pass.
fn empty_chunks() -> Result<Graph<()>> {
    let passes = Job::new("passes", |(): &(), run| {
        for _ in 0..BATCH / 2 {
            run.workers().for_each(0..black_box(2), 1, |first, _| _ = black_box(first));
        }
    });
    let mut plan = Plan::new();
    plan.insert(Place::End(""), passes)?;
    let mut graph = Graph::new(&plan);
    graph.set_detail(Detail::Passes);
    Ok(graph)
}

fn medians_in_turns<const N: usize>(
    mut measure: impl FnMut(usize) -> Result<Duration>,
) -> Result<[Duration; N]> {
    let mut times = [const { Vec::new() }; N];
    for turn in (0..N).cycle().take(N * FRAMES) {
        times[turn].push(measure(turn)?);
    }
    Ok(times.map(|times| percentiles(times)[0]))
}

fn time<T, E: std::error::Error + 'static>(
    work: impl FnOnce() -> std::result::Result<T, E>,
) -> Result<Duration> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}
