//! A group's entries, by name and in order.
//!
//! Each has a rank, with gaps between ranks, so that an edit anywhere moves none of the others.
//! Where a gap is used up, the smallest sparse span around it is spread out again. That costs a
//! logarithm for each insertion, on average.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::ops::Range;

use super::group::{Entry, Kind};

/// Rises along a group. It holds until the next [`Entries::make_room`].
pub(crate) type Rank = u64;

/// Entries stand strictly between these two.
const START: Rank = 0;
const END: Rank = 1 << 63;

/// A newcomer takes only this part of its gap, since the next one is likely to want the same spot.
const SHARE_OF_GAP: Rank = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Spot {
    Before(Rank),
    After(Rank),
}

impl Spot {
    pub(crate) const FIRST: Self = Self::After(START);
    pub(crate) const LAST: Self = Self::Before(END);
}

pub(crate) struct Entries<C> {
    /// Boxed, since the map makes room for a dozen at a time and many groups have one.
    by_rank: BTreeMap<Rank, Box<Entry<C>>>,
    ranks: HashMap<String, Rank>,
}

impl<C> Entries<C> {
    pub(super) fn new() -> Self {
        Self { by_rank: BTreeMap::new(), ranks: HashMap::new() }
    }

    pub(crate) fn rank_of(&self, name: &str) -> Option<Rank> {
        self.ranks.get(name).copied()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Entry<C>> {
        Some(self.by_rank.get(self.ranks.get(name)?)?)
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Entry<C>> {
        Some(self.by_rank.get_mut(self.ranks.get(name)?)?)
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Entry<C>> {
        self.by_rank.values().map(Box::as_ref)
    }

    /// Exchanges what stands at `rank`. No other entry may have the name of `new`.
    pub(crate) fn swap(&mut self, rank: Rank, new: Option<Entry<C>>) -> Option<Entry<C>> {
        let old = self.by_rank.remove(&rank).inspect(|old| _ = self.ranks.remove(old.name()));
        if let Some(new) = new {
            self.ranks.insert(new.name().to_owned(), rank);
            self.by_rank.insert(rank, Box::new(new));
        }
        old.map(|old| *old)
    }

    /// Returns a free rank at `spot`.
    pub(crate) fn make_room(&mut self, spot: Spot) -> Rank {
        let ranks = |span| self.by_rank.range(span).map(|(&rank, _)| rank);
        let (low, high) = match spot {
            Spot::Before(high) => (ranks(START..high).next_back().unwrap_or(START), high),
            Spot::After(low) => (low, ranks(low + 1..END).next().unwrap_or(END)),
        };
        let share = (high - low).div_ceil(SHARE_OF_GAP);
        match spot {
            _ if high - low == 1 => self.spread_around(low),
            Spot::Before(_) => low + share,
            Spot::After(_) => high - share,
        }
    }

    /// Returns a free rank just after the entry that had the rank `low`.
    fn spread_around(&mut self, low: Rank) -> Rank {
        let around = |bits| (low >> bits << bits)..((low >> bits) + 1) << bits;
        let span =
            (1..END.ilog2()).map(around).find(|span| self.is_sparse(span)).unwrap_or(START..END);
        let moved: Vec<_> = self.by_rank.extract_if(span.clone(), |_, _| true).collect();
        let step = (span.end - span.start) / (moved.len() as Rank + 2);
        let free = moved.partition_point(|&(rank, _)| rank <= low) as Rank + 1;
        for (place, (_, entry)) in (1..).filter(|&place| place != free).zip(moved) {
            self.swap(span.start + step * place, Some(*entry));
        }
        span.start + step * free
    }

    /// The wider a span, the emptier it must be, so that spreading it buys time for all within.
    fn is_sparse(&self, span: &Range<Rank>) -> bool {
        let places = self.by_rank.range(span.clone()).count() as Rank + 2;
        places * places <= span.end - span.start
    }
}

impl<C> Clone for Entries<C> {
    fn clone(&self) -> Self {
        Self { by_rank: self.by_rank.clone(), ranks: self.ranks.clone() }
    }
}

/// Without recursion: a group that a plan refuses may nest to any depth.
impl<C> Drop for Entries<C> {
    fn drop(&mut self) {
        let mut pending = Vec::from_iter(mem::take(&mut self.by_rank).into_values());
        while let Some(entry) = pending.pop() {
            if let Kind::Group(mut group) = entry.0 {
                pending.extend(mem::take(&mut group.entries.by_rank).into_values());
            }
        }
    }
}
