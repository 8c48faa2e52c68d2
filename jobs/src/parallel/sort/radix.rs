//! One thread's list of keyed indices, and its stable radix sort.

use std::mem;

const INDEX_BITS: u32 = 28;
const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

/// Shorter lists use a comparison sort, which is quicker than clearing the radix counters.
const RADIX_FROM: usize = 256;

/// What a [`Sorter`](crate::Sorter) orders by: a number of up to 36 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey(u64);

impl SortKey {
    pub(super) const MAX: u64 = u64::MAX >> INDEX_BITS;

    /// A key of 36 bits. Higher bits are dropped.
    #[inline]
    #[doc(hidden)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits & Self::MAX)
    }
}

impl From<u32> for SortKey {
    #[inline]
    fn from(value: u32) -> Self {
        Self(value.into())
    }
}

impl From<i32> for SortKey {
    #[inline]
    fn from(value: i32) -> Self {
        (value.cast_unsigned() ^ 1 << 31).into()
    }
}

/// In the order of [`f32::total_cmp`].
impl From<f32> for SortKey {
    #[inline]
    fn from(value: f32) -> Self {
        let bits = value.to_bits();
        if value.is_sign_negative() { !bits } else { bits | 1 << 31 }.into()
    }
}

/// A key in the high bits of a word, and an index in the low bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Item(u64);

impl Item {
    #[inline]
    pub(super) fn key(self) -> u64 {
        self.0 >> INDEX_BITS
    }

    #[inline]
    fn digit(self, shift: u32) -> usize {
        (self.0 >> shift) as usize % DIGITS
    }

    #[inline]
    pub(super) fn index(self) -> u32 {
        self.0 as u32 & (SortList::MAX_INDEX)
    }
}

/// The list that one task of [`Sorter::fill`](crate::Sorter::fill) writes to.
#[derive(Debug, Default)]
#[repr(align(128))] // Avoids false sharing: neighbouring lists grow on different threads.
pub struct SortList {
    pub(super) items: Vec<Item>,
    spare: Vec<Item>,
}

impl SortList {
    /// The highest index that can be sorted.
    pub const MAX_INDEX: u32 = (1 << INDEX_BITS) - 1;

    /// Adds an index. Equal keys keep the order in which they were added.
    ///
    /// # Panics
    ///
    /// If `index` is above [`MAX_INDEX`](Self::MAX_INDEX).
    #[inline]
    pub fn push(&mut self, key: impl Into<SortKey>, index: u32) {
        assert!(index <= Self::MAX_INDEX, "an index to sort must be below 2^28");
        self.items.push(Item(key.into().0 << INDEX_BITS | u64::from(index)));
    }

    /// Empties the list, and makes room for `count` items.
    pub(super) fn make_room(&mut self, count: usize) {
        self.items.clear();
        self.items.reserve(count);
    }

    pub(super) fn sort(&mut self) {
        if self.items.is_sorted_by_key(|item| item.key()) {
            return;
        }
        if self.items.len() < RADIX_FROM {
            // This does not allocate: for so few items, the stable sort uses a stack buffer.
            return self.items.sort_by_key(|item| item.key());
        }
        // Bits that all keys share are skipped, so keys with few distinct bits sort in one round.
        let first = self.items[0].0;
        let varying = self.items.iter().fold(0, |varying, item| varying | (item.0 ^ first));
        let mut varying = varying >> INDEX_BITS << INDEX_BITS;
        self.spare.reserve(self.items.capacity().saturating_sub(self.spare.len()));
        self.spare.resize(self.items.len(), Item::default());

        let mut counts = [0; DIGITS];
        self.items.iter().for_each(|item| counts[item.digit(varying.trailing_zeros())] += 1);
        while varying != 0 {
            let shift = varying.trailing_zeros();
            varying &= !((DIGITS as u64 - 1) << shift);
            let (from, to) = (&self.items[..], &mut self.spare[..]);
            // Each round also counts the next round's digits, which saves reading the items again.
            let mut places = mem::replace(&mut counts, [0; DIGITS]);
            match varying.trailing_zeros() {
                u64::BITS => scatter(from, to, shift, &mut places, |_| {}),
                next => scatter(from, to, shift, &mut places, |it| counts[it.digit(next)] += 1),
            }
            mem::swap(&mut self.items, &mut self.spare);
        }
    }
}

/// A stable counting sort by the digit at `shift`. `places` starts as the count of each digit.
#[inline]
fn scatter(
    from: &[Item],
    to: &mut [Item],
    shift: u32,
    places: &mut [u32; DIGITS],
    mut each: impl FnMut(Item),
) {
    places.iter_mut().fold(0, |start, count| start + mem::replace(count, start));
    for &item in from {
        let place = &mut places[item.digit(shift)];
        to[*place as usize] = item;
        *place += 1;
        each(item);
    }
}
