//! Measures what sharing work costs on this machine, with the executor and passes that frames use.
//!
//! Each figure is a median, and what is compared is measured in turns, so that a slow spell of the
//! machine does not fall on one side.

use std::hint::black_box;
use std::num::NonZero;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Graph, Job, MAX_WORKERS, Machine, Place, Plan, Pool, Run, Workers};

/// Long enough for idle workers to have stopped spinning.
const NAP: Duration = Duration::from_micros(300);

/// The memory that is swept has to outgrow the caches, which are larger where there are more cores.
const BYTES_FOR_EACH_CORE: usize = 16 << 20;
const LEAST_BYTES: usize = 96 << 20;
const MOST_BYTES: usize = 512 << 20;

/// A debug build sweeps slowly, and its times are not worth the wait.
const ROUNDS_OF_SWEEPS: usize = if cfg!(debug_assertions) { 1 } else { 9 };

/// The machine's costs. The first call takes a fraction of a second.
pub(super) fn machine() -> Machine {
    static MACHINE: LazyLock<Machine> = LazyLock::new(|| {
        // The caller may be inside a job, where a graph runs differently.
        let thread = thread::Builder::new().name("calibration".into()).spawn(measure);
        thread.ok().and_then(|thread| thread.join().ok()?).unwrap_or(Machine::IDEAL)
    });
    *MACHINE
}

fn measure() -> Option<Machine> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS);
    let pool = Pool::new(cores).ok()?;
    let wake = wake(&pool)?;
    let (pass, claim) = on_a_worker(&pool, pass_and_claim)?;
    let (bandwidth_of_one, bandwidth_of_all) = on_a_worker(&pool, bandwidths)??;
    Some(Machine { cores, wake, pass, claim, bandwidth_of_one, bandwidth_of_all })
}

/// A run of one empty job wakes a worker, which then wakes the caller.
fn wake(pool: &Pool) -> Option<Duration> {
    let mut graph = graph_of(|(): &(), _| {})?;
    let runs = (0..31).map(|_| {
        thread::sleep(NAP);
        time(|| _ = graph.run(pool.workers(), &()))
    });
    Some(Duration::from_secs_f64(median(runs.collect()) / 2.0))
}

/// Times a pass of few chunks and one of many, each shared and on one thread. What sharing adds is
/// a part for the pass, and a part for each chunk that a thread claims.
fn pass_and_claim(workers: Workers<'_>) -> (Duration, Duration) {
    const FEW: usize = 4;
    const MANY: usize = 64;
    let overhead = |chunks_each: usize| {
        let pass = |workers: Workers<'_>| {
            // Empty chunks would all be gone before a helper came.
            let chunk = |_, _| (0..2000_u32).for_each(|count| _ = black_box(count));
            time(|| workers.for_each(0..chunks_each * workers.count(), 1, chunk))
        };
        let turn = |_| {
            let alone = pass(Workers::SERIAL);
            // The first pass wakes the workers that have fallen asleep meanwhile.
            pass(workers);
            pass(workers) - alone
        };
        median((0..41).map(turn).collect()).max(0.0)
    };
    let (few, many) = (overhead(FEW), overhead(MANY));
    let claim = (many - few).max(0.0) / (MANY - FEW) as f64;
    let pass = (few - claim * FEW as f64).max(0.0);
    (Duration::from_secs_f64(pass), Duration::from_secs_f64(claim))
}

/// The bytes swept in a second by one thread, and by all.
///
/// A frame's data lies at every level from the cores' caches to main memory, and threads contend
/// at each. So the same number of bytes is swept in working sets of several sizes.
fn bandwidths(workers: Workers<'_>) -> Option<(f64, f64)> {
    const CHUNK: usize = 1 << 13;
    const SHRINKINGS: [usize; 4] = [1, 4, 16, 64];
    let bytes = (BYTES_FOR_EACH_CORE * workers.count()).clamp(LEAST_BYTES, MOST_BYTES);
    let (mut words, count) = (Vec::<u64>::new(), bytes / size_of::<u64>());
    words.try_reserve_exact(count).ok()?;
    words.resize(count, 1);
    let mut sweep = |workers: Workers<'_>| {
        let add = |_, chunk: &mut [u64]| {
            chunk.iter_mut().for_each(|word| *word = word.wrapping_add(1));
            black_box(chunk);
        };
        let passes = SHRINKINGS.into_iter().flat_map(|by| std::iter::repeat_n(count / by, by));
        time(|| passes.for_each(|length| workers.for_each(&mut words[..length], CHUNK, add)))
    };
    let (one, all) =
        (0..ROUNDS_OF_SWEEPS).map(|_| (sweep(Workers::SERIAL), sweep(workers))).unzip();
    let rate = |seconds| (bytes * SHRINKINGS.len()) as f64 / median(seconds).max(1e-9);
    Some((rate(one), rate(all)))
}

/// Runs `work` as a job, since the thread of a job takes part in its passes.
fn on_a_worker<T: Send + 'static>(pool: &Pool, work: fn(Workers<'_>) -> T) -> Option<T> {
    let mut graph = graph_of(move |result: &Mutex<Option<T>>, run| {
        *result.lock().unwrap_or_else(PoisonError::into_inner) = Some(work(run.workers()));
    })?;
    let result = Mutex::new(None);
    graph.run(pool.workers(), &result).ok()?;
    result.into_inner().ok()?
}

fn graph_of<C: Sync>(work: impl FnMut(&C, &Run<'_>) + Send + 'static) -> Option<Graph<C>> {
    let mut plan = Plan::new();
    plan.insert(Place::End(""), Job::new("calibration", work)).ok()?;
    let mut graph = Graph::new(&plan);
    // With jitter, even of no length, small runs still go to the workers.
    graph.set_jitter(Some(Duration::ZERO));
    Some(graph)
}

/// In seconds.
fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
