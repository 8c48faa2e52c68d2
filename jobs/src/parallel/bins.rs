//! Groups indices by key, as for the cells of a neighbour grid.

use std::ops::Range;

use super::{Sorter, Workers};

/// About 64 chunks, so that a grid of some thousands spreads too. The cuts change no result.
fn chunk_len(count: usize) -> usize {
    (count / 64).clamp(256, 4096)
}

/// Indices sorted into numbered bins, in parallel. Each bin is in rising order.
///
/// ```
/// # use frameweave_jobs::{Bins, Workers};
/// let cells = [2, 0, 2, 1];
/// let mut bins = Bins::default();
/// bins.rebuild(Workers::SERIAL, 4, 3, |index| cells[index]);
/// assert_eq!(bins.get(2), [0, 2]);
/// ```
#[derive(Debug, Default)]
pub struct Bins {
    sorter: Sorter,
    bin_of: Vec<u32>,
    /// Where each bin starts in the order, and where the last one ends.
    starts: Vec<u32>,
}

impl Bins {
    /// Puts each index below `count` in bin `bin_of(index)`, or in none if that is not below
    /// `bins`.
    pub fn rebuild(
        &mut self,
        workers: Workers<'_>,
        count: usize,
        bins: u32,
        bin_of: impl Fn(usize) -> u32 + Sync,
    ) {
        self.bin_of.resize(count, 0);
        workers.for_each(&mut self.bin_of[..], chunk_len(count), |first, chunk| {
            chunk.iter_mut().zip(first..).for_each(|(bin, index)| *bin = bin_of(index));
        });
        let order = self.sorter.sort_by_key(workers, count, |index| self.bin_of[index]);

        self.starts.resize(bins as usize + 1, 0);
        workers.for_each(&mut self.starts[..], chunk_len(bins as usize), |first, starts| {
            let bin_at = |&index: &u32| self.bin_of[index as usize] as usize;
            let mut start = order.partition_point(|index| bin_at(index) < first);
            for (slot, bin) in starts.iter_mut().zip(first..) {
                start += order[start..].iter().take_while(|index| bin_at(index) < bin).count();
                *slot = start as u32;
            }
        });
    }

    /// The indices in `bin`.
    #[inline]
    pub fn get(&self, bin: u32) -> &[u32] {
        &self.order()[self.span(bin..bin.saturating_add(1))]
    }

    /// All indices, bin after bin. Those in no bin come last.
    #[inline]
    pub fn order(&self) -> &[u32] {
        self.sorter.order()
    }

    /// Where some consecutive bins lie in [`order`](Self::order).
    #[inline]
    pub fn span(&self, bins: Range<u32>) -> Range<usize> {
        let start = |bin: u32| self.starts.get(bin as usize).or(self.starts.last());
        let position = |bin| start(bin).map_or(0, |&start| start as usize);
        position(bins.start)..position(bins.end)
    }
}
