//! Which nodes have changed since their scene was last drawn.

use std::mem::take;

use super::pages::{Renumbering, nonzero};

/// What has changed on one page. Each word has one bit for each node.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PageChanges {
    pub(crate) moved: u64,
    /// The shape or the inherited style is new.
    pub(crate) restyled: u64,
    /// The global z is new.
    pub(crate) reordered: u64,
}

/// The changes that the visit has not seen yet. Each transform update adds to them, and the visit
/// takes them.
#[derive(Default)]
pub(crate) struct Undrawn {
    pages: Vec<PageChanges>,
    /// The pages that have any bit set. With this list, a scene where nothing changed is not
    /// scanned.
    changed: Vec<u32>,
}

impl Undrawn {
    /// The number of pages at the last transform update. Pages added since are not ready to be
    /// drawn.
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

    /// Clears a column's dirty bits, and adds them to the field of each page that `word` selects.
    #[inline]
    pub(super) fn take_from(
        &mut self,
        dirty: &mut [u64],
        word: impl Fn(&mut PageChanges) -> &mut u64,
    ) {
        for number in nonzero(dirty) {
            let page = &mut self.pages[number];
            if *page == PageChanges::default() {
                self.changed.push(number as u32);
            }
            *word(page) |= dirty[number];
        }
        dirty.fill(0);
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        pages.move_pages(&mut self.pages, PageChanges::default);
        let changed = (0..).zip(&self.pages).filter(|(_, page)| **page != PageChanges::default());
        self.changed = changed.map(|(number, _)| number).collect();
    }
}
