//! A stable parallel sort. Each thread fills and sorts a list of its own, and then each chunk of
//! the output is merged from all the lists.

mod merge;
mod radix;

use std::ops::Range;

use super::{Scratch, Threads, Workers};
use merge::Merger;
pub use radix::{SortKey, SortList};

/// Fewer inputs than this are not worth a list of their own.
const LEAST_PER_LIST: usize = 2048;
const MERGE_CHUNK: usize = 8192;

/// Sorts indices by key, in parallel, and keeps its memory for the next time.
///
/// The sort is stable, so its result is the same however the work was divided.
///
/// ```
/// # use frameweave_jobs::{Sorter, Workers};
/// let depths = [2.5_f32, -1.0, 2.5, 0.0];
/// let mut sorter = Sorter::default();
/// assert_eq!(sorter.sort_by_key(Workers::SERIAL, 4, |index| depths[index]), [1, 3, 0, 2]);
/// ```
#[derive(Debug, Default)]
pub struct Sorter {
    lists: Vec<SortList>,
    lists_in_use: usize,
    /// How many lists the input would fill if there were enough threads.
    most_lists: usize,
    mergers: Scratch<Merger>,
    order: Vec<u32>,
}

impl Sorter {
    /// The indices below `count`, in the order of their keys.
    pub fn sort_by_key<K: Into<SortKey>>(
        &mut self,
        workers: Workers<'_>,
        count: usize,
        key: impl Fn(usize) -> K + Sync,
    ) -> &[u32] {
        self.fill(workers, count, |range, list| {
            range.for_each(|index| list.push(key(index), index as u32));
        });
        self.sort(workers)
    }

    /// Replaces the input. Cuts `0..count` into a range for each thread, and has `emit` write each
    /// range's items to its own list. What it writes must not depend on where the cuts fall.
    #[doc(hidden)]
    pub fn fill(
        &mut self,
        workers: Workers<'_>,
        count: usize,
        emit: impl Fn(Range<usize>, &mut SortList) + Sync,
    ) {
        self.most_lists = (count / LEAST_PER_LIST).max(1);
        let lists = workers.awake().min(self.most_lists);
        self.lists.resize_with(lists.max(self.lists.len()), SortList::default);
        self.lists_in_use = lists;
        if lists > 1 && workers.threads().is_some_and(Threads::is_limited) {
            // Each list keeps room for its range on the fewest threads, so a lower limit allocates
            // nothing.
            (1..)
                .zip(&mut self.lists[..lists])
                .for_each(|(sharers, list)| list.make_room(count.div_ceil(sharers)));
        }
        workers.for_each_share(&mut self.lists[..lists], self.most_lists, |number, list| {
            let range = count * number / lists..count * (number + 1) / lists;
            list[0].items.clear();
            list[0].items.reserve(range.len());
            emit(range, &mut list[0]);
        });
    }

    /// Sorts and merges what [`fill`](Self::fill) wrote. Equal keys stay in the order written.
    #[doc(hidden)]
    pub fn sort(&mut self, workers: Workers<'_>) -> &[u32] {
        let lists = &mut self.lists[..self.lists_in_use];
        workers.for_each_share(&mut *lists, self.most_lists, |_, list| list[0].sort());

        let room: usize = lists.iter().map(|list| list.items.capacity()).sum();
        self.order.reserve(room.saturating_sub(self.order.len()));
        self.order.resize(lists.iter().map(|list| list.items.len()).sum(), 0);
        if let [only] = lists {
            let pairs = (&mut self.order[..], &only.items[..]);
            workers.for_each(pairs, MERGE_CHUNK, |_, (order, items)| {
                order.iter_mut().zip(items).for_each(|(index, item)| *index = item.index());
            });
        } else {
            for merger in self.mergers.reserve(workers.count()) {
                merger.reserve(lists.len(), MERGE_CHUNK);
            }
            workers.for_each(&mut self.order[..], MERGE_CHUNK, |first, out| {
                self.mergers.lease(|merger| merger.merge(lists, first, out));
            });
        }
        &self.order
    }

    /// The result of the last sort.
    pub fn order(&self) -> &[u32] {
        &self.order
    }
}
