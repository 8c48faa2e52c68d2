//! Values as rows of 32-bit words, which are the same on every platform and hash in bulk.

use bytemuck::{Pod, cast, cast_slice};
use frameweave_render::Color;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::scene::{PAGE, ones};

/// A value that the hashes cover. An implementation takes its value apart field by field, so that
/// a new field does not compile until it is covered too.
pub(crate) trait Words {
    /// An array of `u32`.
    type Row: Pod;

    fn words(&self) -> Self::Row;
}

/// The bits of a float, with one pattern for every NaN. Platforms differ in the NaNs they make.
#[inline(always)]
pub(crate) fn float_bits(value: f32) -> u32 {
    if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() }
}

#[inline(always)]
pub(crate) fn color_words(color: Color) -> [u32; 2] {
    cast(color)
}

/// Hashes `row(offset)` for each set bit of `nodes`. A page without any counts as 0.
#[inline]
pub(crate) fn hash_rows<R: Pod>(page: usize, nodes: u64, row: impl Fn(usize) -> R) -> u64 {
    if nodes == 0 {
        return 0;
    }
    let mut rows = [R::zeroed(); PAGE];
    rows.iter_mut().zip(ones(nodes)).for_each(|(place, offset)| *place = row(offset));
    let seed = xxh3_64_with_seed(&nodes.to_le_bytes(), page as u64);
    xxh3_64_with_seed(cast_slice(&rows[..nodes.count_ones() as usize]), seed)
}

/// Hashes the `values` of one page's `nodes`. The values are by slot.
#[inline]
pub(crate) fn hash_page<T: Words>(values: &[T], page: usize, nodes: u64) -> u64 {
    let values = &values.as_chunks::<PAGE>().0[page];
    hash_rows(page, nodes, |offset| values[offset].words())
}

impl Words for f32 {
    type Row = [u32; 1];

    #[inline]
    fn words(&self) -> Self::Row {
        [float_bits(*self)]
    }
}
