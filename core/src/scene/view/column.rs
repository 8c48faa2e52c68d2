//! A borrow of one node column, of any type, that chunks can share.

use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use atomic_refcell::{AtomicRef, AtomicRefCell, AtomicRefMut};

use super::{Mode, Run};
use crate::scene::pages::ColumnData;
use crate::scene::prefetch::prefetch;

/// Pointers into a column that is borrowed for as long as they are used.
#[derive(Clone, Copy)]
pub(super) struct RawColumn {
    /// The values, or null if the column is not borrowed.
    pub(super) read: *const u8,
    /// The values, or null if the borrow is not exclusive. So is `dirty`.
    pub(super) write: *mut u8,
    dirty: *mut u64,
    pub(super) pages: usize,
    row_bytes: usize,
}

// SAFETY: columns hold plain data, and each use of a pointer gives its own reason.
unsafe impl Send for RawColumn {}
// SAFETY: as for `Send`.
unsafe impl Sync for RawColumn {}

impl RawColumn {
    const NONE: Self = Self {
        read: ptr::null(),
        write: ptr::null_mut(),
        dirty: ptr::null_mut(),
        pages: 0,
        row_bytes: 0,
    };

    #[inline]
    pub(super) fn prefetch(self, slot: u32) {
        let row = self.read.wrapping_add(slot as usize * self.row_bytes);
        prefetch(row);
        prefetch(row.wrapping_add(self.row_bytes).wrapping_sub(1));
    }

    /// Sets the dirty bits of `nodes`, which are some of those of `run`.
    #[inline]
    pub(super) fn mark_dirty(self, run: Run, nodes: u64) {
        assert!(!self.dirty.is_null() && run.page() < self.pages);
        // SAFETY: the word is in bounds, and while the borrow lasts, only this function uses it.
        let word = unsafe { AtomicU64::from_ptr(self.dirty.add(run.page())) };
        // `Relaxed`, since the bits are read only after the pass has ended.
        if run.shares_page() {
            word.fetch_or(nodes, Relaxed);
        } else {
            word.store(word.load(Relaxed) | nodes, Relaxed);
        }
    }
}

pub(in crate::scene) struct BorrowedColumn<'a> {
    pub(super) raw: RawColumn,
    /// Either guard holds the whole cell. They point at one flag so that all columns' have one type.
    _shared: Option<AtomicRef<'a, bool>>,
    _exclusive: Option<AtomicRefMut<'a, bool>>,
}

impl<'a> BorrowedColumn<'a> {
    pub(in crate::scene) fn new<T: Copy + Send + Sync>(
        cell: &'a AtomicRefCell<ColumnData<T>>,
        mode: Option<Mode>,
    ) -> Self {
        let mut this = Self { raw: RawColumn::NONE, _shared: None, _exclusive: None };
        match mode {
            Some(Mode::Shared) => {
                let column = cell.borrow();
                (this.raw.read, this.raw.pages) =
                    (column.values.as_ptr().cast(), column.dirty.len());
                this._shared = Some(AtomicRef::map(column, |column| &column.may_be_dirty));
            }
            Some(Mode::Exclusive) => {
                let mut column = cell.borrow_mut();
                column.may_be_dirty = true;
                let (write, dirty) = (column.values.as_mut_ptr().cast(), column.dirty.as_mut_ptr());
                this.raw = RawColumn {
                    read: write,
                    write,
                    dirty,
                    pages: column.dirty.len(),
                    row_bytes: size_of::<T>(),
                };
                this._exclusive = Some(AtomicRefMut::map(column, |it| &mut it.may_be_dirty));
            }
            None => {}
        }
        this
    }

    /// A copy that allows no more than `mode` does. It must not outlive this borrow.
    pub(super) fn lend(&self, mode: Option<Mode>) -> Self {
        let raw = match mode {
            Some(Mode::Exclusive) => self.raw,
            Some(Mode::Shared) => {
                RawColumn { write: ptr::null_mut(), dirty: ptr::null_mut(), ..self.raw }
            }
            None => RawColumn::NONE,
        };
        Self { raw, _shared: None, _exclusive: None }
    }
}
