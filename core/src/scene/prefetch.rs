//! Asking the processor for memory ahead of its use, so that several cache misses overlap.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "it is an intrinsic"))]

use std::ops::Range;

const CACHE_LINE: usize = 64;

/// Any address is allowed. It does nothing where stable Rust has no such instruction.
#[inline(always)]
pub(super) fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which neither reads nor faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Prefetches both ends of a value, which may lie across two cache lines.
#[inline(always)]
pub(super) fn prefetch_value<T>(value: *const T) {
    prefetch(value.cast());
    if size_of::<T>() > align_of::<T>() {
        prefetch(value.cast::<u8>().wrapping_add(size_of::<T>() - 1));
    }
}

/// Prefetches one row of a column, whether or not it is in bounds.
#[inline(always)]
pub(super) fn prefetch_row<T>(rows: &[T], row: u32) {
    prefetch_value(rows.as_ptr().wrapping_add(row as usize));
}

/// As [`prefetch_row`], for several.
#[inline(always)]
pub(super) fn prefetch_rows<T>(rows: &[T], range: Range<usize>) {
    let start = rows.as_ptr().wrapping_add(range.start).cast::<u8>();
    let offsets = (0..=range.len() * size_of::<T>()).step_by(CACHE_LINE);
    offsets.for_each(|offset| prefetch(start.wrapping_add(offset)));
}
