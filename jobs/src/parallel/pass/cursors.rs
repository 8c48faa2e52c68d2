//! How threads claim the blocks of a pass. `tests/loom.rs` checks this very file.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::sync::AtomicUsize;

/// Hands out each number of a range once, in rising order.
///
/// It is `Relaxed`, since it only divides up blocks that were published before the first claim.
#[repr(align(128))] // Avoids false sharing: each cursor is mostly used by one thread.
pub(super) struct Cursor {
    next: AtomicUsize,
    end: usize,
}

impl Cursor {
    pub(super) fn new(range: Range<usize>) -> Self {
        Self { next: AtomicUsize::new(range.start), end: range.end }
    }

    fn unclaimed(&self) -> usize {
        self.end.saturating_sub(self.next.load(Relaxed))
    }

    fn claim(&self) -> Option<usize> {
        let claimed = (self.unclaimed() > 0).then(|| self.next.fetch_add(1, Relaxed));
        claimed.filter(|&number| number < self.end)
    }
}

/// Claims blocks until none is left: those of cursor `first`, and then those of the others.
///
/// Each thread starts at a cursor of its own. It thus works on neighbouring blocks, and tends to
/// get the same ones in the next pass, while they are still in its cache.
pub(super) fn claim_all(cursors: &[Cursor], first: usize, mut each: impl FnMut(usize)) {
    let (before, after) = cursors.split_at(first % cursors.len());
    for cursor in after.iter().chain(before) {
        while let Some(block) = cursor.claim() {
            each(block);
        }
    }
}

pub(super) fn unclaimed(cursors: &[Cursor]) -> usize {
    cursors.iter().map(Cursor::unclaimed).sum()
}
