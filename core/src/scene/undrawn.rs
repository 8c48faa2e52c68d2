//! Which nodes have changed since their scene was last drawn.

use std::mem::take;

/// Each word has a bit for each node of one page.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PageChanges {
    pub(crate) moved: u64,
    /// The shape or the inherited style is new.
    pub(crate) restyled: u64,
    /// The global z is new.
    pub(crate) reordered: u64,
}

/// Each transform update adds to it, and the visit empties it.
#[derive(Default)]
pub(crate) struct Undrawn {
    pages: Vec<PageChanges>,
    /// The pages that have any bit set, so that emptying a quiet scene costs nothing.
    changed: Vec<u32>,
}

impl Undrawn {
    /// The number of pages at the last transform update. Later ones are not ready to be drawn.
    pub(crate) fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (usize, PageChanges)> {
        self.changed.drain(..).map(|page| (page as usize, take(&mut self.pages[page as usize])))
    }

    pub(super) fn grow_to(&mut self, pages: usize) {
        self.pages.resize(pages, PageChanges::default());
        self.changed.reserve(pages - self.changed.len());
    }

    /// Moves the bits of `dirty` into the word that `word` picks of each page.
    #[inline]
    pub(super) fn take_from(
        &mut self,
        dirty: &mut [u64],
        word: impl Fn(&mut PageChanges) -> &mut u64,
    ) {
        for (number, (dirty, page)) in dirty.iter_mut().zip(&mut self.pages).enumerate() {
            if *dirty != 0 {
                if *page == PageChanges::default() {
                    self.changed.push(number as u32);
                }
                *word(page) |= take(dirty);
            }
        }
    }
}
