//! Merges sorted lists. Any range of the output can be made on its own, so ranges run in parallel.

use std::hint::select_unpredictable;
use std::mem;

use super::radix::{Item, SortKey, SortList};

#[derive(Debug, Default)]
pub(super) struct Merger {
    starts: Vec<usize>,
    ends: Vec<usize>,
    /// Where each sorted run of `items` ends.
    runs: Vec<usize>,
    items: Vec<Item>,
    spare: Vec<Item>,
}

impl Merger {
    /// Reserves memory, so that `merge` does not allocate whichever ranges this merger gets.
    pub(super) fn reserve(&mut self, lists: usize, items: usize) {
        for bounds in [&mut self.starts, &mut self.ends, &mut self.runs] {
            bounds.clear();
            bounds.reserve(lists);
        }
        for buffer in [&mut self.items, &mut self.spare] {
            buffer.reserve(items.saturating_sub(buffer.len()));
        }
    }

    /// Writes the merged indices from position `first` on. Ties go to the earlier list.
    pub(super) fn merge(&mut self, lists: &[SortList], first: usize, out: &mut [u32]) {
        cut(lists, first, &mut self.starts);
        cut(lists, first + out.len(), &mut self.ends);

        self.items.clear();
        self.runs.clear();
        for ((list, &start), &end) in lists.iter().zip(&self.starts).zip(&self.ends) {
            let piece = &list.items[start..end];
            // A piece that is already in order after the previous one extends its run.
            if self.items.last().zip(piece.first()).is_some_and(|(a, b)| a.key() > b.key()) {
                self.runs.push(self.items.len());
            }
            self.items.extend_from_slice(piece);
        }
        self.runs.push(self.items.len());

        while self.runs.len() > 1 {
            self.halve_runs();
        }
        out.iter_mut().zip(&self.items).for_each(|(index, item)| *index = item.index());
    }

    fn halve_runs(&mut self) {
        self.spare.resize(self.items.len(), Item::default());
        let pairs = self.runs.len().div_ceil(2);
        let mut start = 0;
        for pair in 0..pairs {
            let middle = self.runs[2 * pair];
            let end = self.runs.get(2 * pair + 1).copied().unwrap_or(middle);
            let (left, right) = self.items[start..end].split_at(middle - start);
            merge_two(left, right, &mut self.spare[start..end]);
            (self.runs[pair], start) = (end, end);
        }
        self.runs.truncate(pairs);
        mem::swap(&mut self.items, &mut self.spare);
    }
}

/// Counts how many items of each list are among the first `rank` of the merged order.
fn cut(lists: &[SortList], rank: usize, counts: &mut Vec<usize>) {
    let up_to = |list: &SortList, key| list.items.partition_point(|item| item.key() <= key);
    let (mut low, mut high) = (0, SortKey::MAX);
    while low < high {
        let key = low.midpoint(high);
        if lists.iter().map(|list| up_to(list, key)).sum::<usize>() < rank {
            low = key + 1;
        } else {
            high = key;
        }
    }
    counts.clear();
    counts.extend(lists.iter().map(|list| list.items.partition_point(|item| item.key() < low)));
    let mut missing = rank - counts.iter().sum::<usize>();
    for (count, list) in counts.iter_mut().zip(lists) {
        let ties = missing.min(up_to(list, low) - *count);
        *count += ties;
        missing -= ties;
    }
}

/// Merges two runs, from both ends at once while it can. Each comparison depends on the one
/// before, so two independent chains keep the processor twice as busy.
fn merge_two(left: &[Item], right: &[Item], out: &mut [Item]) {
    let (mut l, mut r, mut left_end, mut right_end) = (0, 0, left.len(), right.len());
    for _ in 0..left.len().min(right.len()) {
        let take_right = right[r].key() < left[l].key();
        out[l + r] = select_unpredictable(take_right, right[r], left[l]);
        l += usize::from(!take_right);
        r += usize::from(take_right);

        let (last_left, last_right) = (left[left_end - 1], right[right_end - 1]);
        let take_left = last_right.key() < last_left.key();
        out[left_end + right_end - 1] = select_unpredictable(take_left, last_left, last_right);
        left_end -= usize::from(take_left);
        right_end -= usize::from(!take_left);
    }
    for place in &mut out[l + r..left_end + right_end] {
        let take_right = l == left_end || (r < right_end && right[r].key() < left[l].key());
        *place = if take_right { right[r] } else { left[l] };
        l += usize::from(!take_right);
        r += usize::from(take_right);
    }
}
