//! How finely a bucket is cut, going by what its behaviours cost.
//!
//! A bucket takes as long as its slowest chunk, so costly ones want many chunks. But each chunk
//! costs some 100 ns, so cheap ones want few. No result of a bucket depends on its cuts.
//!
//! The cost is measured only when the number of nodes has doubled or halved. So the cuts of a steady
//! scene stay as they are, and its command buffers stop growing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const CHUNK_TIME: Duration = Duration::from_micros(10);
const MOST_CHUNKS: usize = 256;
/// The quickest of this many calls counts, since noise and cold caches only add time.
const CALLS_MEASURED: u32 = 4;

#[derive(Default)]
pub(super) struct Cost {
    /// The number of nodes when measuring began.
    nodes: usize,
    calls_left: u32,
    quickest: Duration,
    /// The running call's time in all chunks. It is `Relaxed`, as it is read after the pass.
    nanos: AtomicU64,
}

impl Cost {
    pub(super) fn begin_call(&mut self, nodes: usize) {
        if !(self.nodes / 2..=self.nodes * 2).contains(&nodes) {
            (self.nodes, self.calls_left, self.quickest) = (nodes, CALLS_MEASURED, Duration::MAX);
        }
        *self.nanos.get_mut() = 0;
    }

    pub(super) fn measure(&self, chunk: impl FnOnce()) {
        let start = (self.calls_left > 0).then(Instant::now);
        chunk();
        if let Some(start) = start {
            self.nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
    }

    /// Returns the number of chunks to use from now on, if this call has settled that.
    pub(super) fn end_call(&mut self) -> Option<usize> {
        self.calls_left = self.calls_left.checked_sub(1)?;
        self.quickest = self.quickest.min(Duration::from_nanos(*self.nanos.get_mut()));
        let chunks = self.quickest.div_duration_f64(CHUNK_TIME) as usize;
        (self.calls_left == 0).then_some(chunks.min(MOST_CHUNKS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(cost: &mut Cost, nodes: usize, micros: u64) -> Option<usize> {
        cost.begin_call(nodes);
        *cost.nanos.get_mut() = micros * 1000;
        cost.end_call()
    }

    #[test]
    fn the_quickest_call_decides_until_the_nodes_double_or_halve() {
        let cost = &mut Cost::default();
        let first = [9000, 1005, 7000, 1200].map(|micros| call(cost, 100, micros));
        assert_eq!(first, [None, None, None, Some(100)]);
        assert!([50, 200, 100, 100, 100].iter().all(|&nodes| call(cost, nodes, 1).is_none()));
        assert_eq!([0; 4].map(|_| call(cost, 201, 1_000_000))[3], Some(MOST_CHUNKS));
    }
}
