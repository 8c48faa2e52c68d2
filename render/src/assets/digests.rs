//! The hashes of assets' contents, each worked out when it is first asked for.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// Hashes by asset number. A program that never hashes its state pays nothing for them.
#[derive(Debug, Default)]
pub(super) struct Digests(Mutex<BTreeMap<u32, u64>>);

impl Digests {
    pub(super) fn get(&self, number: u32, compute: impl FnOnce() -> u64) -> u64 {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(number).or_insert_with(compute)
    }

    /// Called when an asset is replaced or freed.
    pub(super) fn forget(&mut self, number: u32) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).remove(&number);
    }
}
