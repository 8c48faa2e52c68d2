//! A queue of values of any types, none of them boxed.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::{Moved, ValueType};

const HEADER: usize = size_of::<&ValueType>();

/// Each entry is a `&'static ValueType` followed by a value of that type, with no padding.
#[derive(Default)]
pub(crate) struct AnyQueue {
    bytes: Vec<MaybeUninit<u8>>,
    /// Where the oldest entry starts.
    front: usize,
}

impl AnyQueue {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), front: 0 }
    }

    pub(crate) fn push(&mut self, value: Moved<'_>) {
        if self.front == self.bytes.len() {
            self.bytes.clear();
            self.front = 0;
        }
        let (start, size) = (self.bytes.len(), HEADER + value.value_type.layout.size());
        self.bytes.resize(start + size, MaybeUninit::uninit());
        let entry = self.bytes[start..].as_mut_ptr().cast::<u8>();
        // SAFETY: room for the header and the value has just been made.
        unsafe {
            entry.cast::<&'static ValueType>().write_unaligned(value.value_type);
            value.write_to(entry.add(HEADER));
        }
    }

    pub(crate) fn pop(&mut self) -> Option<Moved<'_>> {
        let entry = Some(&mut self.bytes[self.front..]).filter(|rest| !rest.is_empty())?;
        let entry = entry.as_mut_ptr().cast::<u8>();
        // SAFETY: `push` wrote an entry here.
        let value_type = unsafe { entry.cast::<&'static ValueType>().read_unaligned() };
        // The queue gives the value up by moving past it.
        self.front += HEADER + value_type.layout.size();
        Some(Moved { value: entry.wrapping_add(HEADER), value_type, place: PhantomData })
    }
}

impl Drop for AnyQueue {
    fn drop(&mut self) {
        while self.pop().is_some() {}
    }
}
