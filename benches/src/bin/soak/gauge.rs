//! Whether the process stays the same size.

use std::ops::Range;
use std::time::{Duration, Instant};
use std::{fs, thread};

use frameweave_benches::Result;
use memory_stats::memory_stats;

const READINGS: u64 = 10;
/// A reading is the least of this many. The allocator keeps up to 20 MB of a dropped app for a
/// while, but only a leak lifts the floor.
const SAMPLES: usize = 100;
/// Buffers and the allocator's arenas have until this reading to reach their size.
const SETTLED: u64 = 3;
/// Staging blocks of 1 MB come and go. Over a whole run, this is 6 bytes a frame.
const SLACK: usize = 4 << 20;

#[derive(Clone, Copy, Default)]
struct Reading {
    bytes: usize,
    /// `None` where the system has no `/proc`.
    threads: Option<usize>,
}

impl Reading {
    fn over(rounds: Range<u64>, round: &mut impl FnMut(u64) -> Result) -> Result<Self> {
        let (stride, mut bytes) = (rounds.clone().count().div_ceil(SAMPLES), usize::MAX);
        for (index, number) in rounds.enumerate() {
            round(number)?;
            if index % stride == 0 {
                let memory = memory_stats().ok_or("this system does not report memory")?;
                bytes = bytes.min(memory.physical_mem);
            }
        }
        // A thread is still listed for a moment after it has been joined.
        thread::sleep(Duration::from_millis(50));
        let threads = fs::read_dir("/proc/self/task").ok().map(Iterator::count);
        Ok(Self { bytes, threads })
    }
}

/// Makes `rounds` calls, with a reading for each tenth of them.
pub(crate) fn watch(what: &str, rounds: u64, mut round: impl FnMut(u64) -> Result) -> Result {
    println!("\n{what:>10}{:>10}{:>14}{:>10}", "seconds", "resident kB", "threads");
    let (start, mut settled) = (Instant::now(), Reading::default());
    for number in 1..=READINGS {
        let [first, end] = [number - 1, number].map(|number| rounds * number / READINGS);
        let now = Reading::over(first..end, &mut round)?;
        let seconds = start.elapsed().as_secs_f64();
        let threads = now.threads.map_or("unknown".to_owned(), |count| count.to_string());
        println!("{end:>10}{seconds:>10.1}{:>14}{threads:>10}", now.bytes >> 10);
        if number <= SETTLED {
            settled = Reading { bytes: now.bytes.max(settled.bytes), ..now };
        } else if now.threads > settled.threads {
            return Err(format!("after {end} {what}, the threads have grown to {threads}").into());
        } else if now.bytes > settled.bytes + SLACK {
            let (growth, slack) = ((now.bytes - settled.bytes) >> 10, SLACK >> 10);
            return Err(
                format!("after {end} {what}, memory is up {growth} kB, over {slack}").into()
            );
        }
    }
    Ok(())
}
