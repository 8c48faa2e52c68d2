//! Dense storage by slot, in pages of 64, so that one word holds a flag for a whole page.

use frameweave_jobs::Split;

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

/// One node column: a value for each slot, and a dirty bit that is set if the value was written
/// since the last transform update.
#[derive(Debug, Default)]
pub struct ColumnData<T> {
    pub(crate) values: Vec<T>,
    pub(crate) dirty: Vec<u64>,
    /// If this is false, no bit of `dirty` is set.
    pub(crate) may_be_dirty: bool,
}

impl<T: Clone + Default> ColumnData<T> {
    pub(super) fn add_page(&mut self) {
        self.values.resize(self.values.len() + PAGE, T::default());
        self.dirty.push(0);
    }

    #[inline]
    pub(crate) fn edit(&mut self, slot: u32) -> &mut T {
        let (page, bit) = page_and_bit(slot);
        self.dirty[page] |= bit;
        self.may_be_dirty = true;
        &mut self.values[slot as usize]
    }

    pub(crate) fn pages_mut(&mut self, count: usize) -> PagesMut<'_, T> {
        self.may_be_dirty = true;
        PagesMut(Some((&mut self.values.as_chunks_mut().0[..count], &mut self.dirty[..count])))
    }
}

/// Some pages of a column, or `None` for a column that was not asked for.
pub(crate) struct PagesMut<'a, T>(pub(crate) Option<(&'a mut [[T; PAGE]], &'a mut [u64])>);

pub(crate) type PageMut<'a, T> = Option<(&'a mut [T; PAGE], &'a mut u64)>;

impl<T: Send> PagesMut<'_, T> {
    pub(crate) fn split(self, page: usize) -> (Self, Self) {
        let (left, right) = self.0.map(|pages| pages.split(page)).unzip();
        (Self(left), Self(right))
    }

    #[inline]
    pub(crate) fn page(&mut self, page: usize) -> PageMut<'_, T> {
        self.0.as_mut().map(|(values, dirty)| (&mut values[page], &mut dirty[page]))
    }
}
