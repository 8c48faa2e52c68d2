//! The hasher that all hashes of state go through.

use std::fmt;
use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::words::float_bits;

/// The [`Hasher`] that users add their own state to. It gives the same result on every platform:
/// a `usize` counts as 64 bits, and [`write_f32`](Self::write_f32) takes all NaNs as one.
pub struct StateHasher(Xxh3);

impl StateHasher {
    /// Adds a float by its bits. Unlike hashing `to_bits()`, this takes all NaNs as one.
    #[inline]
    pub fn write_f32(&mut self, value: f32) {
        self.write_u32(float_bits(value));
    }

    /// As [`write_f32`](Self::write_f32), for an `f64`.
    #[inline]
    pub fn write_f64(&mut self, value: f64) {
        self.write_u64(if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() });
    }

    pub(crate) fn new() -> Self {
        Self(Xxh3::new())
    }

    pub(crate) fn digest(value: impl Hash) -> u64 {
        let mut hasher = Self::new();
        value.hash(&mut hasher);
        hasher.finish()
    }

    /// Adds `value` to a running `hash`, for a list that must count as 0 while it is empty.
    pub(crate) fn mix(hash: u64, value: u64) -> u64 {
        xxh3_64_with_seed(&value.to_le_bytes(), hash)
    }

    /// A hash of `values` that does not depend on their order.
    pub(crate) fn digest_unordered(values: impl Iterator<Item = impl Hash>) -> u64 {
        values.map(Self::digest).fold(0, u64::wrapping_add)
    }
}

impl Hasher for StateHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    #[inline]
    fn write_isize(&mut self, value: isize) {
        self.write_i64(value as i64);
    }

    fn finish(&self) -> u64 {
        self.0.digest()
    }
}

impl fmt::Debug for StateHasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateHasher").finish_non_exhaustive()
    }
}
