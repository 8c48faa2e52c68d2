//! A `Vec` whose type of value is known only at run time.

use std::alloc::{self, Layout};

use std::ops::Range;
use std::ptr;

use super::{IdOf, Moved, ValueType};

/// Invariant: `values` is aligned, and has room for `capacity` values, of which the first `len` are
/// there. It is an allocation unless that room is 0 bytes.
pub(crate) struct AnyVec {
    values: *mut u8,
    len: u32,
    capacity: u32,
    value_type: &'static ValueType,
}

// SAFETY: it owns its values, and every `ValueType` is of a type that is `Send`.
unsafe impl Send for AnyVec {}
// SAFETY: `new` refuses a type that is not `Sync`.
unsafe impl Sync for AnyVec {}

impl AnyVec {
    pub(crate) fn new(value_type: &'static ValueType) -> Self {
        assert!(value_type.is_sync);
        let values = ptr::without_provenance_mut(value_type.layout.align());
        Self { values, len: 0, capacity: 0, value_type }
    }

    pub(crate) fn with_capacity(value_type: &'static ValueType, capacity: u32) -> Self {
        let mut vec = Self::new(value_type);
        vec.reserve(capacity);
        vec
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    pub(crate) fn value_type(&self) -> &'static ValueType {
        self.value_type
    }

    #[inline]
    pub(crate) fn as_slice<T>(&self, id: &IdOf<T>) -> &[T] {
        // SAFETY: by the invariant. The type has been checked.
        unsafe { &*self.as_ptr(id) }
    }

    #[inline]
    pub(crate) fn as_mut_slice<T>(&mut self, id: &IdOf<T>) -> &mut [T] {
        // SAFETY: as in `as_slice`, and the borrow is exclusive.
        unsafe { &mut *self.as_ptr(id) }
    }

    /// The first value, whose type the caller must check. Whoever has borrowed the vector
    /// exclusively may let threads write through this.
    #[inline]
    pub(crate) fn start(&self) -> *mut u8 {
        self.values
    }

    #[inline]
    fn as_ptr<T>(&self, id: &IdOf<T>) -> *mut [T] {
        self.value_type.expect(id.0);
        ptr::slice_from_raw_parts_mut(self.values.cast(), self.len())
    }

    pub(crate) fn push(&mut self, value: Moved<'_>) {
        self.insert(self.len(), value);
    }

    pub(crate) fn insert(&mut self, index: usize, value: Moved<'_>) {
        self.value_type.expect(value.value_type.id);
        assert!(index <= self.len());
        self.reserve(1);
        // SAFETY: there is room for one more, and the shift frees the place at `index`.
        unsafe {
            self.at(index + 1).copy_from(self.at(index), self.bytes_of(self.len() - index));
            value.write_to(self.at(index));
        }
        self.len += 1;
    }

    /// Moves all values of `other` to the end.
    pub(crate) fn append(&mut self, other: &mut Self) {
        self.value_type.expect(other.value_type.id);
        self.reserve(other.len);
        // SAFETY: there is room for them, and `other` forgets them below.
        unsafe { self.at(self.len()).copy_from(other.values, self.bytes_of(other.len())) };
        self.len += std::mem::take(&mut other.len);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        let mut old = std::mem::replace(self, Self::new(self.value_type));
        self.append(&mut old);
    }

    /// Drops the values in `range`. If one panics, the frame fails at its end.
    pub(crate) fn remove(&mut self, range: Range<usize>) {
        assert!(range.start <= range.end && range.end <= self.len());
        let later = self.len() - range.end;
        // If anything below unwinds, the later values leak, and none is dropped twice.
        self.len = range.start as u32;
        if self.value_type.drop.is_some() {
            // SAFETY: each of these is there, and is now past the end.
            range.clone().for_each(|index| unsafe { self.value_type.discard(self.at(index)) });
        }
        // SAFETY: both ranges lie within the old length.
        unsafe { self.at(range.start).copy_from(self.at(range.end), self.bytes_of(later)) };
        self.len += later as u32;
    }

    fn reserve(&mut self, more: u32) {
        let needed = self.len.checked_add(more).expect("a vector holds under 2^32 values");
        if needed <= self.capacity {
            return;
        }
        let capacity = needed.max(self.capacity.saturating_mul(2)).max(4);
        let (old, new) = (self.layout_for(self.capacity), self.layout_for(capacity));
        if new.size() > 0 {
            // SAFETY: the new size is not 0, and `old` is the layout of the allocation, if any.
            let values = unsafe {
                match old.size() {
                    0 => alloc::alloc(new),
                    _ => alloc::realloc(self.values, old, new.size()),
                }
            };
            if values.is_null() {
                alloc::handle_alloc_error(new);
            }
            self.values = values;
        }
        self.capacity = capacity;
    }

    fn layout_for(&self, count: u32) -> Layout {
        let of_one = self.value_type.layout;
        let size = of_one.size().checked_mul(count as usize);
        let layout = size.and_then(|size| Layout::from_size_align(size, of_one.align()).ok());
        layout.expect("a vector fits in memory")
    }

    #[inline]
    fn bytes_of(&self, count: usize) -> usize {
        self.value_type.layout.size() * count
    }

    /// As [`start`](Self::start), for any value.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> *mut u8 {
        self.values.wrapping_add(self.bytes_of(index))
    }
}

impl Drop for AnyVec {
    fn drop(&mut self) {
        self.remove(0..self.len());
        let layout = self.layout_for(self.capacity);
        if layout.size() > 0 {
            // SAFETY: by the invariant, this is the allocation and its layout.
            unsafe { alloc::dealloc(self.values, layout) };
        }
    }
}
