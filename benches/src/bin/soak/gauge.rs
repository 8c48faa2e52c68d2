//! Checks that the process's memory and thread count do not grow.

use std::alloc::System;
use std::time::{Duration, Instant};
use std::{fs, thread};

use cap::Cap;
use frameweave_benches::Result;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const READINGS: u64 = 10;
/// The number of readings that set the baseline. Buffers and the allocator's arenas may grow until
/// then.
const SETTLED: u64 = 3;
/// The growth that is allowed, because staging blocks of 1 MB come and go. Over a whole run it
/// comes to 6 bytes a frame.
pub(crate) const SLACK: usize = 4 << 20;

#[derive(Clone, Copy, Default)]
struct Reading {
    /// The bytes that are allocated and not yet freed.
    heap: usize,
    /// The resident bytes, which include freed memory that the allocator keeps.
    resident: usize,
    /// `None` where the system has no `/proc`.
    threads: Option<usize>,
}

impl Reading {
    fn take() -> Result<Self> {
        // A thread is still listed for a moment after it has been joined.
        thread::sleep(Duration::from_millis(50));
        let memory = memory_stats::memory_stats().ok_or("this system does not report memory")?;
        let threads = fs::read_dir("/proc/self/task").ok().map(Iterator::count);
        Ok(Self { heap: HEAP.allocated(), resident: memory.physical_mem, threads })
    }
}

/// Calls `round` `rounds` times, with a reading after each tenth. Fails if the threads grow, the
/// heap grows by more than [`SLACK`], or resident memory by more than `resident_slack`.
pub(crate) fn watch(
    what: &str,
    rounds: u64,
    resident_slack: usize,
    mut round: impl FnMut(u64) -> Result,
) -> Result {
    println!(
        "\n{what:>10}{:>10}{:>10}{:>14}{:>10}",
        "seconds", "heap kB", "resident kB", "threads"
    );
    let (start, mut settled) = (Instant::now(), Reading::default());
    for number in 1..=READINGS {
        let [first, end] = [number - 1, number].map(|number| rounds * number / READINGS);
        (first..end).try_for_each(&mut round)?;

        let (now, seconds) = (Reading::take()?, start.elapsed().as_secs_f64());
        let threads = now.threads.map_or("unknown".to_owned(), |count| count.to_string());
        let (heap, resident) = (now.heap >> 10, now.resident >> 10);
        println!("{end:>10}{seconds:>10.1}{heap:>10}{resident:>14}{threads:>10}");
        if number <= SETTLED {
            let (heap, resident) = (now.heap.max(settled.heap), now.resident.max(settled.resident));
            settled = Reading { heap, resident, ..now };
        }
        if now.threads > settled.threads {
            return Err(format!("after {end} {what}, the threads have grown to {threads}").into());
        }
        for (kind, now, settled, slack) in [
            ("the heap", now.heap, settled.heap, SLACK),
            ("resident memory", now.resident, settled.resident, resident_slack),
        ] {
            if now > settled + slack {
                let (growth, slack) = ((now - settled) >> 10, slack >> 10);
                return Err(
                    format!("after {end} {what}, {kind} is up {growth} kB, over {slack}").into()
                );
            }
        }
    }
    Ok(())
}
