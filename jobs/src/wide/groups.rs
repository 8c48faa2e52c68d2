//! Group-by-key, as for the cells of a neighbour grid.

use std::ops::Range;

use super::{Sorter, Workers};

const CHUNK: usize = 4096;

/// Indices sorted into numbered groups, in parallel. Each group is in rising order.
///
/// ```
/// # use frameweave_jobs::{Groups, Workers};
/// let cells = [2, 0, 2, 1];
/// let mut groups = Groups::default();
/// groups.rebuild(Workers::SERIAL, 4, 3, |index| cells[index]);
/// assert_eq!(groups.get(2), [0, 2]);
/// ```
#[derive(Debug, Default)]
pub struct Groups {
    sorter: Sorter,
    group_of: Vec<u32>,
    /// Where each group starts in the order, and where the last one ends.
    starts: Vec<u32>,
}

impl Groups {
    /// Puts each index below `count` in group `group_of(index)`, or in none if that is not below
    /// `groups`.
    pub fn rebuild(
        &mut self,
        workers: Workers<'_>,
        count: usize,
        groups: u32,
        group_of: impl Fn(usize) -> u32 + Sync,
    ) {
        self.group_of.resize(count, 0);
        workers.for_each(&mut self.group_of[..], CHUNK, |first, chunk| {
            chunk.iter_mut().zip(first..).for_each(|(group, index)| *group = group_of(index));
        });
        let order = self.sorter.sort_by_key(workers, count, |index| self.group_of[index]);

        self.starts.resize(groups as usize + 1, 0);
        workers.for_each(&mut self.starts[..], CHUNK, |first, starts| {
            let group_at = |&index: &u32| self.group_of[index as usize] as usize;
            let mut start = order.partition_point(|index| group_at(index) < first);
            for (slot, group) in starts.iter_mut().zip(first..) {
                start += order[start..].iter().take_while(|index| group_at(index) < group).count();
                *slot = start as u32;
            }
        });
    }

    /// The indices in `group`.
    #[inline]
    pub fn get(&self, group: u32) -> &[u32] {
        &self.order()[self.span(group..group.saturating_add(1))]
    }

    /// All indices, group after group. Those in no group come last.
    #[inline]
    pub fn order(&self) -> &[u32] {
        self.sorter.order()
    }

    /// Where some consecutive groups lie in [`order`](Self::order).
    #[inline]
    pub fn span(&self, groups: Range<u32>) -> Range<usize> {
        let start = |group: u32| self.starts.get(group as usize).or(self.starts.last());
        let position = |group| start(group).map_or(0, |&start| start as usize);
        position(groups.start)..position(groups.end)
    }
}
