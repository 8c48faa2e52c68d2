//! A group's entries, by name and in order.
//!
//! Each entry has a number, its rank. Ranks have gaps between them, so most insertions renumber
//! nothing. When a gap is used up, the smallest sparse range of ranks around it is renumbered
//! evenly. An insertion takes logarithmic time on average.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::ops::Range;

use super::group::{Entry, EntryKind};

/// An entry's position in its group. It stays valid until the next [`Children::make_room`].
pub(crate) type Rank = u64;

/// Every rank lies strictly between these two.
const START: Rank = 0;
const END: Rank = 1 << 63;

/// An insertion uses up only its gap divided by this, at one end, so that repeated insertions at
/// one place rarely force renumbering.
const GAP_DIVISOR: Rank = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) enum InsertAt {
    Before(Rank),
    After(Rank),
}

impl InsertAt {
    pub(crate) const FIRST: Self = Self::After(START);
    pub(crate) const LAST: Self = Self::Before(END);
}

pub(crate) struct Children<C> {
    /// Entries are boxed, since the map allocates room for a dozen and many groups hold only one.
    by_rank: BTreeMap<Rank, Box<Entry<C>>>,
    ranks: HashMap<String, Rank>,
}

impl<C> Children<C> {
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

    /// Puts `new` at `rank`, and returns what was there. No other entry may have the name of `new`.
    pub(crate) fn swap(&mut self, rank: Rank, new: Option<Entry<C>>) -> Option<Entry<C>> {
        let old = self.by_rank.remove(&rank).inspect(|old| _ = self.ranks.remove(old.name()));
        if let Some(new) = new {
            self.ranks.insert(new.name().to_owned(), rank);
            self.by_rank.insert(rank, Box::new(new));
        }
        old.map(|old| *old)
    }

    /// Returns a free rank for an insertion.
    pub(crate) fn make_room(&mut self, at: InsertAt) -> Rank {
        let ranks = |span| self.by_rank.range(span).map(|(&rank, _)| rank);
        let (low, high) = match at {
            InsertAt::Before(high) => (ranks(START..high).next_back().unwrap_or(START), high),
            InsertAt::After(low) => (low, ranks(low + 1..END).next().unwrap_or(END)),
        };
        let share = (high - low).div_ceil(GAP_DIVISOR);
        match at {
            _ if high - low == 1 => self.spread_around(low),
            InsertAt::Before(_) => low + share,
            InsertAt::After(_) => high - share,
        }
    }

    /// Renumbers the entries around `low`, and returns a free rank just after the one that had it.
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

    /// Whether `span` is empty enough to renumber. A wider span must be emptier, so that many
    /// insertions fit anywhere in it before it is renumbered again.
    fn is_sparse(&self, span: &Range<Rank>) -> bool {
        let places = self.by_rank.range(span.clone()).count() as Rank + 2;
        places * places <= span.end - span.start
    }
}

impl<C> Clone for Children<C> {
    fn clone(&self) -> Self {
        Self { by_rank: self.by_rank.clone(), ranks: self.ranks.clone() }
    }
}

/// Drops without recursion, since a group that a plan refuses may nest deeper than the stack.
impl<C> Drop for Children<C> {
    fn drop(&mut self) {
        let mut pending = Vec::from_iter(mem::take(&mut self.by_rank).into_values());
        while let Some(entry) = pending.pop() {
            if let EntryKind::Group(mut group) = entry.0 {
                pending.extend(mem::take(&mut group.children.by_rank).into_values());
            }
        }
    }
}
