//! Things that can be cut into chunks.

use std::ops::Range;

/// A sequence that wide work can cut in two: a slice, a range, or a tuple of them, zipped.
pub trait Split: Send + Sized {
    /// The number of items.
    fn count(&self) -> usize;

    /// The first `index` items, and the rest.
    fn split(self, index: usize) -> (Self, Self);
}

impl<T: Sync> Split for &[T] {
    fn count(&self) -> usize {
        self.len()
    }

    fn split(self, index: usize) -> (Self, Self) {
        self.split_at(index)
    }
}

impl<T: Send> Split for &mut [T] {
    fn count(&self) -> usize {
        self.len()
    }

    fn split(self, index: usize) -> (Self, Self) {
        self.split_at_mut(index)
    }
}

impl Split for Range<usize> {
    fn count(&self) -> usize {
        self.len()
    }

    fn split(self, index: usize) -> (Self, Self) {
        (self.start..self.start + index, self.start + index..self.end)
    }
}

macro_rules! zipped {
    ($($part:ident $field:tt),+) => {
        /// # Panics
        ///
        /// If the parts differ in length.
        impl<$($part: Split),+> Split for ($($part,)+) {
            fn count(&self) -> usize {
                let counts = [$(Split::count(&self.$field)),+];
                assert!(
                    counts.iter().all(|&count| count == counts[0]),
                    "zipped slices must be of one length, but theirs are {counts:?}",
                );
                counts[0]
            }

            fn split(self, index: usize) -> (Self, Self) {
                let halves = ($(Split::split(self.$field, index),)+);
                (($(halves.$field.0,)+), ($(halves.$field.1,)+))
            }
        }
    };
}

zipped!(A 0, B 1);
zipped!(A 0, B 1, C 2);
zipped!(A 0, B 1, C 2, D 3);
zipped!(A 0, B 1, C 2, D 3, E 4);
zipped!(A 0, B 1, C 2, D 3, E 4, F 5);
