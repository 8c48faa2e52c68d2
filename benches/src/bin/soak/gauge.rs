//! Whether the process stays the same size.

use std::time::{Duration, Instant};
use std::{fs, thread};

use frameweave_benches::Result;

const READINGS: u64 = 10;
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
    fn take() -> Result<Self> {
        // A thread is still listed for a moment after it has been joined.
        thread::sleep(Duration::from_millis(50));
        let memory = memory_stats::memory_stats().ok_or("this system does not report memory")?;
        let threads = fs::read_dir("/proc/self/task").ok().map(Iterator::count);
        Ok(Self { bytes: memory.physical_mem, threads })
    }
}

/// Makes `rounds` calls, with a reading after each tenth of them.
pub(crate) fn watch(what: &str, rounds: u64, mut round: impl FnMut(u64) -> Result) -> Result {
    println!("\n{what:>10}{:>10}{:>14}{:>10}", "seconds", "resident kB", "threads");
    let (start, mut settled) = (Instant::now(), Reading::default());
    for number in 1..=READINGS {
        let [first, end] = [number - 1, number].map(|number| rounds * number / READINGS);
        (first..end).try_for_each(&mut round)?;

        let (now, seconds) = (Reading::take()?, start.elapsed().as_secs_f64());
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
