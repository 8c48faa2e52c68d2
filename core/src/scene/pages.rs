//! Dense storage by slot, in pages of 64, so that one word holds a flag for a whole page.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::NONE;

pub(crate) const PAGE: usize = 64;

/// A slot's page, and its bit in that page's words.
#[inline]
pub(crate) fn page_and_bit(slot: u32) -> (usize, u64) {
    (slot as usize / PAGE, 1 << (slot as usize % PAGE))
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize % PAGE);
        word &= word.wrapping_sub(1);
        position
    })
}

/// Words are passed over this many at a time, where all are 0.
const STRIDE: usize = 16;

/// The places of the words that are not 0.
#[inline]
pub(super) fn nonzero(words: &[u64]) -> impl Iterator<Item = usize> {
    let strides = (0..).step_by(STRIDE).zip(words.chunks(STRIDE));
    let strides = strides.filter(|(_, words)| words.iter().fold(0, |bits, word| bits | word) != 0);
    strides.flat_map(|(first, words)| (first..).zip(words).filter(|it| *it.1 != 0).map(|it| it.0))
}

/// One node column: a value for each slot, and a dirty bit that is set if the value was written
/// since the last transform update.
#[derive(Debug, Default)]
pub struct ColumnData<T> {
    pub(crate) values: Vec<T>,
    pub(crate) dirty: Vec<u64>,
    /// If this is false, no bit of `dirty` is set.
    pub(crate) may_be_dirty: bool,
    pub(super) unsaved: UnsavedPages,
}

impl<T: Clone + Default> ColumnData<T> {
    pub(super) fn save_page(&self, page: usize) -> Arc<[T]> {
        self.values[page * PAGE..][..PAGE].into()
    }

    pub(super) fn restore_page(&mut self, page: usize, saved: &[T], live: u64) {
        self.values[page * PAGE..][..PAGE].clone_from_slice(saved);
        self.dirty[page] |= live;
        self.may_be_dirty = true;
    }

    pub(super) fn add_page(&mut self) {
        self.values.resize(self.values.len() + PAGE, T::default());
        self.dirty.push(0);
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        pages.move_rows(&mut self.values, T::default());
        pages.move_pages(&mut self.dirty, || 0);
    }

    #[inline]
    pub(crate) fn edit(&mut self, slot: u32) -> &mut T {
        let (page, bit) = page_and_bit(slot);
        self.dirty[page] |= bit;
        self.may_be_dirty = true;
        &mut self.values[slot as usize]
    }
}

/// A bit for each page that has changed since the last snapshot or restore. Before the first it is
/// empty, and marks nothing.
#[derive(Debug, Default)]
pub(super) struct UnsavedPages(Vec<u64>);

impl UnsavedPages {
    #[inline]
    pub(super) fn mark(&mut self, page: usize) {
        if let Some(pages) = self.0.get_mut(page / PAGE) {
            *pages |= 1 << (page % PAGE);
        }
    }

    /// Marks the pages whose words are not 0.
    #[inline]
    pub(super) fn mark_nonzero(&mut self, words: &[u64]) {
        if !self.0.is_empty() {
            nonzero(words).for_each(|page| self.mark(page));
        }
    }

    /// Those of the first `count` pages that are marked, or that it has no bit for.
    pub(super) fn among(&self, count: usize) -> impl Iterator<Item = usize> {
        pages_in(&self.0).chain(self.0.len() * PAGE..count)
    }

    pub(super) fn restart(&mut self, count: usize) {
        self.0.clear();
        self.0.resize(count.div_ceil(PAGE), 0);
    }
}

/// The pages that have their bit set.
pub(super) fn pages_in(groups: &[u64]) -> impl Iterator<Item = usize> {
    nonzero(groups).flat_map(|group| ones(groups[group]).map(move |page| group * PAGE + page))
}

/// A set of slots.
#[derive(Debug, Default)]
pub(crate) struct NodeSet {
    /// A word for each page.
    pub(super) words: Vec<u64>,
    /// A bit for each page whose word is not 0, so that a search can pass 64 empty pages at once.
    pub(super) occupied: Vec<u64>,
}

impl NodeSet {
    pub(super) const EMPTY: Self = Self { words: Vec::new(), occupied: Vec::new() };

    #[inline]
    pub(crate) fn on(&self, page: usize) -> u64 {
        self.words.get(page).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn contains(&self, slot: u32) -> bool {
        let (page, bit) = page_and_bit(slot);
        self.on(page) & bit != 0
    }

    /// How many of the set lie before `slot` on its page.
    #[inline]
    pub(super) fn rank(&self, slot: u32) -> usize {
        let (page, bit) = page_and_bit(slot);
        (self.on(page) & (bit - 1)).count_ones() as usize
    }

    /// How many pages have any of the set.
    pub(crate) fn page_count(&self) -> usize {
        self.occupied.iter().map(|pages| pages.count_ones() as usize).sum()
    }

    /// The slots on one page, in order.
    pub(crate) fn slots_on(&self, page: usize) -> impl Iterator<Item = u32> + use<> {
        ones(self.on(page)).map(move |offset| (page * PAGE + offset) as u32)
    }

    pub(super) fn insert(&mut self, slot: u32) {
        let (page, bit) = page_and_bit(slot);
        if page >= self.words.len() {
            self.resize(page + 1);
        }
        self.words[page] |= bit;
        self.occupied[page / PAGE] |= 1 << (page % PAGE);
    }

    pub(super) fn set_page(&mut self, page: usize, nodes: u64) {
        if page >= self.words.len() {
            self.resize(page + 1);
        }
        let (group, bit) = (&mut self.occupied[page / PAGE], 1 << (page % PAGE));
        (self.words[page], *group) = (nodes, if nodes == 0 { *group & !bit } else { *group | bit });
    }

    /// The set must contain `slot`.
    pub(super) fn remove(&mut self, slot: u32) {
        let (page, bit) = page_and_bit(slot);
        self.words[page] &= !bit;
        self.occupied[page / PAGE] &= !(u64::from(self.words[page] == 0) << (page % PAGE));
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        pages.move_pages(&mut self.words, || 0);
        let occupied =
            |words: &[u64]| words.iter().rfold(0, |all, &it| all << 1 | u64::from(it != 0));
        self.occupied = self.words.chunks(PAGE).map(occupied).collect();
    }

    pub(super) fn resize(&mut self, pages: usize) {
        self.words.resize(pages, 0);
        self.occupied.resize(pages.div_ceil(PAGE), 0);
    }
}

/// New numbers for a scene's pages. They keep their order, but some may go and others may come
/// between them.
pub(crate) struct Renumbering {
    /// For each page, its new number, or `NONE` if it goes.
    pub(super) new_numbers: Vec<u32>,
    pub(super) count: usize,
}

impl Renumbering {
    /// A slot's new number. It is `NONE` for `NONE`, and for a slot whose page goes.
    pub(super) fn slot(&self, slot: u32) -> u32 {
        let page = self.new_numbers.get(slot as usize / PAGE).filter(|&&page| page != NONE);
        page.map_or(NONE, |page| page * PAGE as u32 + slot % PAGE as u32)
    }

    /// Moves values that are stored by page into new memory. An empty `Vec` stays empty.
    pub(super) fn move_pages<T>(&self, values: &mut Vec<T>, mut blank: impl FnMut() -> T) {
        let count = if values.is_empty() { 0 } else { self.count };
        let old = std::mem::replace(values, Vec::with_capacity(count));
        for (value, &page) in old.into_iter().zip(&self.new_numbers).filter(|it| *it.1 != NONE) {
            values.resize_with(page as usize, &mut blank);
            values.push(value);
        }
        values.resize_with(count, blank);
    }

    /// As [`move_pages`](Self::move_pages), for values that are stored by slot.
    pub(super) fn move_rows<T: Clone>(&self, values: &mut Vec<T>, blank: T) {
        let count = if values.is_empty() { 0 } else { self.count * PAGE };
        let old = std::mem::replace(values, Vec::with_capacity(count));
        for (rows, &page) in old.chunks(PAGE).zip(&self.new_numbers).filter(|it| *it.1 != NONE) {
            values.resize(page as usize * PAGE, blank.clone());
            values.extend_from_slice(rows);
        }
        values.resize(count, blank);
    }

    /// Moves values that are stored under their slots.
    pub(super) fn move_entries<T>(&self, entries: &mut BTreeMap<u32, T>) {
        let old = std::mem::take(entries).into_iter();
        *entries = old.map(|(slot, value)| (self.slot(slot), value)).collect();
    }
}
