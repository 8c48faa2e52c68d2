//! Working memory that outlives the chunks that use it.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Reusable values, each lent to one running chunk at a time.
///
/// A value is leased rather than picked by thread, since a chunk can start inside another on the
/// same thread, as in a nested pass. Which one a chunk gets is not deterministic: reset it before
/// use.
#[derive(Debug, Default)]
pub struct Scratch<T> {
    free: Mutex<Vec<T>>,
}

impl<T: Default> Scratch<T> {
    /// Lends a value to `work`, making a new one only if all are in use.
    pub fn lease<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.lock().pop().unwrap_or_default();
        let result = work(&mut value);
        self.lock().push(value);
        result
    }

    /// Makes values until there are `count`, and returns them all, so that they can be sized
    /// before the work or read after it.
    pub fn reserve(&mut self, count: usize) -> &mut [T] {
        let free = self.free.get_mut().unwrap_or_else(PoisonError::into_inner);
        free.resize_with(count.max(free.len()), T::default);
        free
    }

    fn lock(&self) -> MutexGuard<'_, Vec<T>> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
